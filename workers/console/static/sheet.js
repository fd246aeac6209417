// Many documents at a glance, each accepted as its likely class.
import { all, api, complain, one, onKeys, toast } from "./common.js";
import { Hand } from "./hand.js";

const hand = new Hand("tile", 24, count);
const ticked = () => hand.pieces.filter((tile) => one(":checked", tile));
let undoable = [];

function count() {
  one("#accept").disabled = !ticked().length;
  one("#accept span").textContent = `Accept ${ticked().length || ""}`;
}

function tickAll() {
  // One that carries a warning is only ever selected by hand.
  const boxes = all(".tile:not(:has(.warning)) input:enabled");
  const tick = boxes.some((box) => !box.checked);
  for (const box of boxes) box.checked = tick;
  count();
}

async function accept() {
  const tiles = ticked();
  if (!tiles.length) return;
  const acts = tiles.map(({ dataset: { id, seen, label } }) => ({ id, seen, label }));
  for (const tile of tiles) {
    hand.sending.add(tile.dataset.id);
    tile.remove();
  }
  count();
  try {
    const results = await api("/api/labels", acts);
    const failed = results.filter(({ error }) => error);
    undoable = results.filter(({ decided }) => decided);
    toast(`${undoable.length} accepted`, { undo });
    if (failed.length) complain(new Error(`${failed.length} of ${acts.length} were not accepted. ${failed[0].error}`));
  } catch (error) {
    complain(error);
  }
  for (const { id } of acts) hand.sending.delete(id);
  hand.fill().catch(() => {});
}

async function undo() {
  const accepted = undoable.splice(0);
  for (const { id, decided } of accepted) await api(`/api/documents/${id}/undo`, { seen: decided.decision }).catch(complain);
  await hand.fill(...accepted.map(({ id }) => id)).catch(complain);
  toast(accepted.length ? "Undone" : "There is nothing to undo.");
}

one("#hand").onchange = count;
one("#all").onclick = tickAll;
one("#accept").onclick = accept;
onKeys({ a: tickAll, Enter: accept, u: undo });
hand.keepFilled();
