// One document at a time. It stays on the screen until its decision is saved, and the next is loaded already.
import { isBusy, perform, resume } from "./acts.js";
import { all, complain, hasComplainedOf, LOOK_MILLISECONDS, one, onKeys, once, toast } from "./common.js";
import { editFirstField, onValuesEntered } from "./fields.js";
import { draftOf, firstOpen, hasValues, inputOf, keepDraft, nameOf, showDraft, showRefusal } from "./form.js";
import { Leases } from "./leases.js";
import { pick } from "./picker.js";
import { pan } from "./viewer.js";

const top = () => leases.items[0];
const waitingIn = (documents) => documents.filter((d) => d.outcome === "review" && !d.decided_by).map(({ id }) => id);
const leases = new Leases({ fragment: "card", size: 3, inUse: (card) => card === top(), changed: show, lost, update });
let shown = null;
let shownSince = Infinity;
let swapped = false;
// While values are saved by themselves. What is decided meanwhile waits for that.
let saving = null;

function show() {
  for (const card of leases.items) card.hidden = card !== top();
  if (top() !== shown) {
    shown = top();
    shownSince = Infinity;
    shown?.removeAttribute("data-ready");
    if (shown) showUnsaved(shown);
    if (shown && !one("dialog[open]")) one(".pages", shown).focus({ preventScroll: true });
  }
  for (const entry of all("#queue [data-id]")) entry.ariaCurrent = entry.dataset.id === top()?.dataset.id ? "true" : null;
}

// A choice that was not accepted yet stands first, so that Enter means that one.
function showUnsaved(card) {
  const { label, route, reject, cuts = [], joins = [] } = draftOf(card.dataset.id).choice ?? {};
  const words = [
    route ? `Send along ${route}` : label,
    reject !== undefined && "Reject",
    cuts.length && `cut before page ${cuts.join(", ")}`,
    joins.length && "join",
  ].filter(Boolean).join(", ");
  one(".chosen b", card).textContent = words;
  one(".chosen", card).hidden = !words || words === one(".primary:not(.chosen)", card)?.dataset.label;
  showDraft(card);
}

// A card is `ready` once its page has been in view for a moment, or is known to be impossible to draw.
function watchPicture() {
  const picture = shown && one(".sheet img", shown);
  const drawn = picture?.naturalWidth > 0;
  const settled = shown && !document.hidden && (drawn || !picture || picture.hasAttribute("data-unavailable"));
  shownSince = settled ? Math.min(shownSince, performance.now()) : Infinity;
  if (performance.now() - shownSince >= LOOK_MILLISECONDS) shown.dataset.ready = drawn ? "seen" : "no-picture";
  else shown?.removeAttribute("data-ready");
}

function lost(card) {
  swapped = true;
  // A refused decision has said so already, and more exactly.
  if (hasComplainedOf(card.dataset.id)) return;
  const unsaved = hasValues(card) ? " What you typed is not saved, and waits on the document's own page." : "";
  complain(new Error(`${card.dataset.name} was decided elsewhere, or went to a colleague while this tab was cut off.${unsaved}`));
}

// Under a person's hands a card stays. If it has changed, saving it is refused, and it is replaced then.
function update(card, fresh) {
  const inUse = card === top() && (saving || card.contains(document.activeElement.closest(".field")));
  if (!inUse && Number(fresh.dataset.seen) >= Number(card.dataset.seen)) replace(card, fresh);
}

function replace(card, fresh) {
  if (card === top() && card.dataset.verdict === fresh.dataset.verdict) return takeOver(card, fresh);
  if (card === top()) toast(`${card.dataset.name} has changed, and is shown as it is now.`);
  swapped ||= card === top();
  card.replaceWith(fresh);
  show();
}

// Shows what is new about a document, and leaves its pages and the cursor where the person has them.
function takeOver(card, fresh) {
  const typing = all(".field input", card).find((input) => input === document.activeElement);
  const cursor = typing && [typing.selectionStart, typing.selectionEnd];
  if (one(".decision", card).contains(document.activeElement)) one(".pages", card).focus({ preventScroll: true });
  Object.assign(card.dataset, fresh.dataset);
  const parts = all(".decision, .outlines", fresh);
  all(".decision, .outlines", card).forEach((part, position) => part.replaceWith(parts[position]));
  showUnsaved(card);
  const input = typing && inputOf(card, nameOf(typing));
  input?.focus();
  input?.setSelectionRange(...cursor);
}

// Sends what is `said` of the document together with the values on the screen.
function send(card, said) {
  const { id, seen, name } = card.dataset;
  return perform({ kind: "decide", id, name, body: { seen, ...said, fields: draftOf(id).fields } }, undo, async (error) => {
    // The console may have read the values only now, or a colleague may have changed them.
    const fresh = await leases.fetch(id);
    if (fresh && card.isConnected) replace(card, fresh);
    return card.isConnected && showRefusal(card, error);
  });
}

async function decide(said) {
  const card = top();
  await saving;
  if (!card || card !== top() || isBusy()) return;
  keepDraft(card.dataset.id, { choice: said });
  showUnsaved(card);
  const open = !said.route && !said.cuts && !said.joins && said.label === card.dataset.guess && firstOpen(card);
  if (open) return open.focus();
  const decided = await send(card, said);
  if (decided && hasValues(card)) complain(new Error(`${card.dataset.name} was decided before your last change. That waits on its own page.`));
  if (decided) leases.drop(card);
  else if (!one(".field .problem:not(:empty)", card)) {
    keepDraft(card.dataset.id, { choice: null }); // it was cancelled, or cannot be done
    showUnsaved(card);
  }
  // The parts of a cut come next. The first is the one that was decided, if any was.
  const parts = decided?.documents.slice(said.label || said.route || "reject" in said ? 1 : 0) ?? [];
  await leases.renew(waitingIn(parts)).catch(() => {});
}

async function saveValues(card) {
  const decided = await send(card, {});
  const fresh = decided && (await leases.fetch(card.dataset.id));
  if (fresh) takeOver(card, fresh);
}

function valuesEntered(card) {
  const { choice } = draftOf(card.dataset.id);
  one(".pages", card).focus({ preventScroll: true });
  if (choice) decide(choice);
  else if (hasValues(card) && !isBusy()) saving ??= saveValues(card).finally(() => (saving = null));
}

// A document is not left while it has values that are not saved.
function mayLeave() {
  if (saving || isBusy()) return false;
  if (!top() || !hasValues(top())) return true;
  one(".given input", top())?.focus();
  toast("A value is not saved yet. Enter saves it, and Esc takes it back.");
  return false;
}

// For what is chosen in a dialog, behind which the document may have changed.
function decideChosen(said) {
  if (!swapped && top()?.dataset.ready && (saving || !isBusy())) decide(said);
  else complain(new Error("Nothing was decided, since this document has not been on the screen yet."));
}

async function undo() {
  await saving;
  const restored = (await perform({ kind: "undo" }))?.documents;
  if (!restored) return;
  // The cards of what it has replaced, such as the parts of a split, are out of date.
  const uploads = restored.map(({ id }) => id.split("-")[0]);
  for (const card of leases.items) if (uploads.includes(card.dataset.id.split("-")[0])) leases.drop(card);
  await leases.renew(restored.map(({ id }) => id)).catch(complain);
}

const pickClass = (then) => pick("#labels", "Type a class, or name a new one", then, { orNew: true });
const actions = {
  undo,
  zoom() {},
  fields: editFirstField,
  pick: () => pickClass(({ value }) => decideChosen({ label: value, ask_first: true })),
  route: () =>
    pick("#routes", "Type a route", ({ value: route, needsLabel }) => {
      if (needsLabel) pickClass(({ value }) => decideChosen({ route, label: value, ask_first: true }));
      else decideChosen({ route });
    }),
  split() {
    if (isBusy()) return;
    leases.keepWhenLeaving = true;
    location.assign(`/documents/${top().dataset.id}/split?back=${encodeURIComponent(`review${location.search}`)}`);
  },
  skip() {
    if (!mayLeave()) return;
    keepDraft(top().dataset.id, { choice: null });
    leases.skipped.add(top().dataset.id);
    leases.drop(top());
    leases.renew().catch(complain);
  },
  reject() {
    const dialog = one("#rejecting");
    const form = one("form", dialog);
    form.reset();
    form.onsubmit = (event) => {
      event.preventDefault();
      dialog.close();
      if (event.submitter.value) decideChosen({ reject: form.reason.value });
    };
    dialog.showModal();
  },
};

function saidBy({ classList, dataset: { label, says } }) {
  const { choice } = draftOf(top().dataset.id);
  if (classList.contains("chosen")) return choice;
  return label ? { label } : { label: choice?.label, ...JSON.parse(says) };
}

function press(button) {
  if (!button) return;
  one(".pages", top()).focus({ preventScroll: true });
  swapped = false;
  if (button.dataset.do) actions[button.dataset.do]();
  else if (top().dataset.ready === "seen") decide(saidBy(button));
  else if (top().dataset.ready || one(".missing", top())) toast("Its page is not shown, so one key does not decide it.");
}

one("main").addEventListener("click", async (event) => {
  const button = event.target.closest(".card button:not(.fields *)");
  const entry = event.target.closest("#queue [data-id]");
  if (button && event.detail < 2) press(button);
  else if (entry && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    if (!mayLeave()) return;
    const leased = await leases.renew([entry.dataset.id]).catch(complain);
    if (leased && !leased.includes(entry.dataset.id)) toast("A colleague has that one.");
  }
});

const pressing = (selector) => once(() => press(top() && one(selector, top())));
const guess = (position) => once(() => press(top() && all("[data-label]", top())[position]));
const skip = pressing("[data-do=skip]");
onKeys({
  Enter: pressing(".primary:not([hidden])"), 1: guess(0), 2: guess(1), 3: guess(2), 4: guess(3),
  c: pressing("[data-do=pick]"), t: pressing("[data-do=route]"), r: pressing("[data-do=reject]"),
  s: pressing("[data-do=split]"), j: pressing(".join"), u: once(undo),
  ArrowRight: (repeated) => pan(1) || skip(repeated),
});
onValuesEntered(valuesEntered);
setInterval(watchPicture, 50);
leases.keepRenewing(waitingIn(await resume(undo)));
