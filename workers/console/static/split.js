// The person ticks each page that starts a document, and sees the page that has the focus at full size.
import { perform, session } from "./acts.js";
import { all, api, counted, one, onKeys, remember } from "./common.js";
import { draftOf, keepDraft } from "./form.js";
import { bringToMiddle, pan } from "./viewer.js";

const form = one("#cuts");
const { id, name, seen, back } = form.dataset;
const boxes = all("input", form);
const firstPages = () => boxes.filter(({ checked }) => checked).map(({ value }) => Number(value));
const count = () => (one("#save span").textContent = `Save as ${counted(firstPages().length, "document")}`);
const showPage = (number) => bringToMiddle(one(`.sheet[data-page="${number}"]`), 0.5, 0.25);

function move(by) {
  const next = boxes[boxes.indexOf(document.activeElement) + by];
  return Boolean(next) && document.activeElement.matches("#cuts input") && !next.focus();
}

form.onchange = count;
form.addEventListener("focusin", ({ target }) => target.matches("input") && showPage(target.value));
form.addEventListener("click", ({ target }) => {
  if (target.matches(".frame *")) one("input", target.closest(".tile")).focus();
});
boxes[0].onclick = (event) => event.preventDefault(); // the first page always starts one

form.onsubmit = async (event) => {
  event.preventDefault();
  const before = JSON.parse(form.dataset.firstPages);
  const cuts = firstPages().filter((page) => !before.includes(page));
  const joins = before.filter((page) => !firstPages().includes(page));
  // Values that were typed before are saved with the cuts. A class that was chosen is offered for the first part.
  const { fields, choice } = draftOf(id);
  const decided = await perform({ kind: "decide", id, name, body: { seen, cuts, joins, confirms_cuts: true, fields } });
  if (!decided) return;
  const parts = decided.documents;
  if (choice?.label && parts.length) keepDraft(parts[0].id, { choice: { label: choice.label, ask_first: true } });
  const total = counted(firstPages().length, "document");
  remember("message", cuts.length + joins.length ? `${name} is now ${total}. Those that changed need a class.` : `${name} stays ${total}.`);
  remember("shown", parts.map(({ id }) => id));
  location.assign(back ? `/${back}` : parts.length ? `/documents/${parts[0].id}` : "/documents");
};

onKeys({ ArrowRight: () => pan(1) || move(1), ArrowLeft: () => !one("[data-zoom=close]") && move(-1) });
// It is still this reviewer's while they cut it.
if (back) setInterval(() => api("/api/review/hand", { desk: session, count: 1, keep: [id] }).catch(() => {}), 20_000);
count();
showPage(one("[autofocus]", form).value);
