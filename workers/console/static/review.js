// One document at a time. The next is loaded already, and a decision is sent while the clerk reads on.
import { all, api, complain, one, onKeys, toast } from "./common.js";
import { Hand } from "./hand.js";
import { pick } from "./picker.js";

const hand = new Hand("card", 3, show);
let undoable = [];
const top = () => hand.pieces[0];

function show() {
  const arrived = top()?.hidden;
  for (const card of hand.pieces) card.hidden = card !== top();
  if (arrived) one(".pages", top()).focus({ preventScroll: true });
  for (const entry of all("#queue [data-id]")) {
    entry.ariaCurrent = entry.dataset.id === top()?.dataset.id ? "true" : null;
    entry.hidden = hand.sending.has(entry.dataset.id);
  }
  one("#elsewhere").hidden = !one("#queue [data-id]:not([hidden])");
}

function whereTo({ outcome, label }) {
  return { routed: `routed as ${label}`, rejected: "rejected", review: `${label}, which no route takes` }[outcome];
}

async function decide(card, act, body) {
  if (!card?.isConnected) return;
  const { id, seen, name } = card.dataset;
  hand.sending.add(id);
  card.remove();
  show();
  const sent = api(`/api/documents/${id}/${act}`, { seen, ...body });
  undoable.push({ id, name, sent });
  try {
    toast(`${name}: ${whereTo((await sent).documents[0])}`, { undo });
  } catch (error) {
    undoable = undoable.filter((entry) => entry.sent !== sent);
    complain(new Error(`${name} was not decided. ${error.message}`));
  }
  hand.sending.delete(id);
  hand.fill().catch(() => {});
}

async function undo() {
  if (!undoable.length) return toast("There is nothing to undo.");
  const { id, name, sent } = undoable.pop();
  try {
    await api(`/api/documents/${id}/undo`, { seen: (await sent).decision });
    await hand.fill(id);
    toast(`${name}: undone`);
  } catch (error) {
    complain(error);
  }
}

function accept(button) {
  // Nobody decides on a page that they have not been shown.
  const shown = button && one(".page img", top())?.complete !== false;
  if (shown) decide(top(), "label", { label: button.dataset.label });
}

const actions = {
  undo,
  pick: (card) => pick((label) => decide(card, "label", { label })),
  zoom: () => one("#hand").classList.toggle("zoomed"),
  split: (card) => location.assign(`/documents/${card.dataset.id}/split?back=review`),
  skip(card) {
    hand.skipped.add(card.dataset.id);
    card.remove();
    show();
    hand.fill().catch(complain);
  },
  reject(card) {
    const dialog = one("#rejecting");
    const form = one("form", dialog);
    form.reset();
    form.onsubmit = (event) => {
      event.preventDefault();
      dialog.close();
      if (event.submitter.value) decide(card, "reject", { reason: form.reason.value });
    };
    dialog.showModal();
  },
};

one("main").addEventListener("click", async (event) => {
  const button = event.target.closest(".card button");
  const entry = event.target.closest("#queue [data-id]");
  if (button) {
    one(".pages", top()).focus({ preventScroll: true });
    if (button.dataset.do) actions[button.dataset.do](top());
    else accept(button);
  } else if (entry && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    const dealt = await hand.fill(entry.dataset.id).catch(complain);
    if (dealt && !dealt.includes(entry.dataset.id)) toast("A colleague has that one.");
    if (top()) one(".pages", top()).focus();
  }
});

const press = (action) => () => top() && one(`[data-do=${action}]`, top())?.click();
const guess = (position) => () => top() && accept(all(".guess[data-label]", top())[position]);
onKeys({
  Enter: guess(0), 1: guess(0), 2: guess(1), 3: guess(2), 4: guess(3),
  c: press("pick"), r: press("reject"), s: press("split"), z: press("zoom"), ArrowRight: press("skip"),
  u: undo,
});
hand.keepFilled();
