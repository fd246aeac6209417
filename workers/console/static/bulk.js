// Many documents at a glance, each accepted as its likely class.
import { perform, resume } from "./acts.js";
import { all, complain, isOnScreen, one, onKeys, once, toast } from "./common.js";
import { Leases } from "./leases.js";

const isTicked = (tile) => Boolean(one(":checked", tile));
const ticked = () => leases.items.filter(isTicked);
const lost = (tile) => complain(new Error(`${tile.dataset.name} was decided elsewhere, or went to a colleague.`));
const leases = new Leases({ fragment: "tile", size: 24, inUse: isTicked, changed: count, lost, update });

function update(tile, fresh) {
  if (tile.dataset.verdict !== fresh.dataset.verdict) tile.replaceWith(fresh);
}

function count() {
  one("#accept").disabled = !ticked().length;
  one("#accept span").textContent = `Accept ${ticked().length || ""}`;
}

// A tile can be selected once most of its picture has been on the screen.
function watchPictures() {
  for (const picture of all(".tile:not([data-ready]) img").filter(isOnScreen)) {
    const tile = picture.closest(".tile");
    tile.dataset.ready = "seen";
    for (const box of all("input", tile)) box.disabled = false;
  }
}

function tickAll() {
  // One that carries a warning is only ever selected by hand.
  const boxes = all(".tile:not(:has(.warning)) input");
  const seen = boxes.filter((box) => !box.disabled);
  const tick = seen.some((box) => !box.checked);
  for (const box of seen) box.checked = tick;
  if (tick && seen.length < boxes.length) toast(`${boxes.length - seen.length} more can be selected once they have been on the screen.`);
  one("#all").blur(); // or Enter would press it again
  count();
}

async function accept() {
  const tiles = ticked();
  const body = tiles.map(({ dataset: { id, seen, label } }) => ({ id, seen, label }));
  if (!tiles.length || !(await perform({ kind: "bulk", body }, undo))) return;
  for (const tile of tiles) leases.drop(tile);
  await leases.renew().catch(() => {});
}

async function undo() {
  const restored = await perform({ kind: "undo" });
  if (restored) await leases.renew(restored.documents.map(({ id }) => id)).catch(complain);
}

one("#leased").onchange = count;
one("#all").onclick = tickAll;
one("#accept").onclick = accept;
onKeys({ a: once(tickAll), Enter: once(accept), u: once(undo) });
setInterval(watchPictures, 100);
await resume(undo);
leases.keepRenewing([]);
