// The one form on a document's own page: its class, its route and its values.
import { all, complain, confirmed, one, refresh, remember, send } from "./common.js";
import { onValuesEntered } from "./fields.js";
import { draftOf, forgetSaved, hasValues, keepDraft, showDraft, showRefusal } from "./form.js";

const form = one("#decide");
const { id } = form.dataset;
const { label, route } = form.elements;
const choice = () => ({ label: label.value.trim(), route: route?.value ?? "" });
// The decision whose values the form shows.
let { seen } = one("#standing").dataset;
let busy = false;

function nameButton() {
  one("#save").textContent = choice().route ? "Send" : choice().label ? form.dataset.verb : "Save";
}

async function save(said = choice()) {
  if (busy) return;
  if (!hasValues(form) && !said.label && !said.route && !("reject" in said)) return complain(new Error("Nothing is changed yet. Give a class, a route or a value."));
  busy = true;
  try {
    const body = { seen, ...said, fields: draftOf(id).fields, ask_first: true, open: "ask" };
    const decided = await send(`/api/documents/${id}/decide`, body);
    if (decided) {
      forgetSaved(id, body.fields);
      remember("message", decided.documents.length ? "Saved." : "Saved. The document is now in a queue that is closed to you.");
      return location.assign(decided.documents.length ? location.pathname : "/documents");
    }
  } catch (error) {
    if (error.status === 409) document.activeElement.blur(); // so that the newer values can be shown
    if (!showRefusal(form, error)) complain(new Error(`Nothing was saved. ${error.message}`));
    refresh().catch(() => {});
  }
  busy = false;
}

form.onsubmit = (event) => (event.preventDefault(), save());
form.oninput = () => (keepDraft(id, { choice: choice() }), nameButton());
addEventListener("click", async ({ target }) => {
  if (target.matches("#reject") && (await confirmed(target.dataset.question, "Reject"))) save({ reject: "" });
  if (target.matches("[data-says]")) save(JSON.parse(target.dataset.says));
});
addEventListener("refreshed", ({ detail: fresh }) => {
  const [now, fields] = [one("#standing").dataset.seen, one(".fields")];
  if (now === seen || fields?.contains(document.activeElement)) return;
  seen = now;
  fields?.replaceWith(one(".fields", fresh));
  showDraft(form);
});
onValuesEntered(() => save());

const kept = draftOf(id).choice ?? {};
for (const control of all("[name=label], [name=route]", form)) control.value ||= kept[control.name] ?? "";
if (kept.route) route.closest("details").open = true;
showDraft(form);
nameButton();
