// Behaviour that templates ask for with data attributes.
import { all, api, complain, element, one, pause, refresh, request, toast } from "./common.js";

function bodyOf(form) {
  const data = new FormData(form);
  const entry = (name) => (name.endsWith("[]") ? [name.slice(0, -2), data.getAll(name)] : [name, data.get(name)]);
  return Object.fromEntries([...data.keys()].map(entry));
}

addEventListener("submit", async (event) => {
  const { api: path, method, done, then, confirm: question } = event.target.dataset;
  if (!path) return;
  event.preventDefault();
  if (question && !confirm(question)) return;
  const buttons = all("button", event.target);
  for (const button of buttons) button.disabled = true;
  try {
    await api(path, bodyOf(event.target), method);
    if (done) toast(done);
    else return then ? location.assign(then) : location.reload();
  } catch (error) {
    complain(error);
  }
  for (const button of buttons) button.disabled = false;
});

addEventListener("change", ({ target }) => target.closest("[data-submit-on-change]")?.submit());
addEventListener("keydown", ({ key }) => key === "Escape" && one("#toast").replaceChildren());

async function explainMissing(picture) {
  const why = await request(picture.src).then(() => null, (error) => error.message);
  if (why || picture.dataset.retried) picture.replaceWith(element("p", why ?? "No picture.", { class: "missing" }));
  else Object.assign(picture, { src: picture.src }).dataset.retried = true;
}

addEventListener("error", ({ target }) => target.matches?.("img.paper") && explainMissing(target), true);
for (const picture of all("img.paper")) {
  if (picture.currentSrc && picture.complete && !picture.naturalWidth) explainMissing(picture);
}

const interval = () => one("[data-refresh]")?.dataset.refresh ?? (one("#banner p") && 2);
while (interval()) {
  await pause(interval());
  if (!document.hidden) await refresh().catch(() => {});
}
