// Behaviour that templates ask for with data attributes.
import { all, complain, confirmed, element, one, pause, recall, refresh, remember, request, send, toast, withdrawComplaint } from "./common.js";

addEventListener("submit", async (event) => {
  const form = event.target;
  const { api: path, done, confirm: question, previews, stay } = form.dataset;
  if (form.matches(".who")) sessionStorage.clear();
  if (!path) return;
  event.preventDefault();
  // The decision that the page shows now, unless the form names another.
  const body = { seen: one("[data-seen]")?.dataset.seen, ...Object.fromEntries(new FormData(form)) };
  const buttons = all("button", form);
  for (const button of buttons) button.disabled = true;
  try {
    // With `previews`, the console words the question, since it knows what would happen.
    const asked = previews === undefined ? question : (await send(path, { ...body, dry_run: true })).question;
    const answer = (!asked || (await confirmed(asked, buttons[0].textContent))) && (await send(path, body));
    withdrawComplaint(path);
    if (answer?.failures?.length) throw new Error(`${answer.failures.length} could not be changed. ${answer.failures[0]}`);
    if (answer !== false && stay !== undefined) toast(done);
    else if (answer !== false) {
      const gone = answer?.documents?.length === 0;
      remember("message", gone ? "Done. The document is now in a queue that is closed to you." : done);
      return gone ? location.assign("/documents") : location.reload();
    }
  } catch (error) {
    complain(error, path);
    refresh().catch(() => {});
  }
  for (const button of buttons) button.disabled = false;
});

addEventListener("change", ({ target }) => target.closest("[data-submit-on-change]")?.submit());
addEventListener("keydown", ({ key }) => key === "Escape" && one("#failure").replaceChildren());
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

// A picture that fails says why, and is asked for again for as long as that may help.
async function explainMissing(picture) {
  const failure = await request(picture.src).then(() => null, (error) => error);
  const lasting = failure && !failure.passing;
  one(".missing", picture.parentNode)?.remove();
  if (failure) picture.after(element("p", lasting ? failure.message : `${failure.message} Trying again…`, { class: "missing" }));
  picture.toggleAttribute("data-unavailable", Boolean(lasting));
  if (lasting) return;
  await pause(failure ? 2 : 0.5);
  if (picture.isConnected) picture.src = picture.getAttribute("src");
}

document.addEventListener("error", ({ target }) => target.matches?.("img.paper") && explainMissing(target), true);
document.addEventListener("load", ({ target }) => target.matches?.("img.paper") && one(".missing", target.parentNode)?.remove(), true);
for (const picture of all("img.paper")) {
  if (picture.currentSrc && picture.complete && !picture.naturalWidth) explainMissing(picture);
}

if (recall("message")) toast(recall("message"));
if (recall("failure")) complain({ message: recall("failure") });
for (const name of ["message", "failure"]) remember(name, null);

const interval = () => one("[data-refresh]")?.dataset.refresh ?? (one("#banner p") && 3);
while (interval()) {
  await pause(interval());
  if (!document.hidden) await refresh().catch(() => {});
}
