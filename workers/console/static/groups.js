// Like documents, named and accepted a group at a time.
import { isBusy, perform, resume } from "./acts.js";
import { all, complain, confirmed, counted, isOnScreen, one, onKeys, once, pause, refresh, remember, toast } from "./common.js";
import { isAway, lease, RENEW_SECONDS } from "./leases.js";

const MOST_AT_ONCE = 200;
// A second Enter must not accept the next group unseen.
const SETTLE_MILLISECONDS = 700;
const current = () => one(".group[aria-current]");
const ticked = (group) => all(".tile:has(:checked)", group).slice(0, MOST_AT_ONCE);
let acceptedAt = -Infinity;
let renewal = Promise.resolve();

function choose(group, scroll = true) {
  if (!group?.matches(".group")) return;
  current()?.removeAttribute("aria-current");
  group.setAttribute("aria-current", "true");
  if (scroll) group.scrollIntoView();
}

// A document is selected once most of its picture has been on the screen.
function watchPictures() {
  for (const picture of all(".tile:has(:disabled) img").filter(isOnScreen)) {
    Object.assign(one("input", picture.closest(".tile")), { disabled: false, checked: true });
  }
  for (const group of all(".group")) {
    const words = `Accept ${ticked(group).length} of ${all(".tile", group).length}`;
    if (one(".primary span", group).textContent !== words) one(".primary span", group).textContent = words;
  }
}

// The tab holds the chosen group. Its documents that a colleague has, or has decided, leave the page.
async function holdCurrent() {
  const group = current();
  const tiles = group && !isAway() ? [...new Set([...ticked(group), ...all(".tile", group)])].slice(0, MOST_AT_ONCE) : [];
  const ids = (some) => some.map(({ dataset }) => dataset.id);
  const spare = ids(tiles.filter((tile) => one(":disabled", tile)));
  const held = (await lease({ count: tiles.length, keep: ids(tiles), spare })).map(({ id }) => id);
  const lost = tiles.filter((tile) => tile.isConnected && !held.includes(tile.dataset.id));
  if (!lost.length || isBusy()) return;
  toast(`${counted(lost.length, "document")} of this group went to a colleague.`);
  remove(group, lost);
}

const renew = () => (renewal = renewal.catch(() => {}).then(holdCurrent));

function remove(group, tiles) {
  for (const tile of tiles) tile.remove();
  if (one(".tile", group)) return;
  if (group === current()) choose(neighbour(group), false);
  acceptedAt = performance.now();
  group.remove();
}

function isInView(node) {
  const { top, bottom } = node.getBoundingClientRect();
  return top >= -1 && bottom <= innerHeight;
}

async function accept(group) {
  const label = one("[name=class]", group).value.trim();
  if (!label || performance.now() - acceptedAt < SETTLE_MILLISECONDS) return;
  if (!isInView(one("form", group)) || !all(".tile img", group).some(isOnScreen)) {
    acceptedAt = performance.now();
    toast("The chosen group was not on the screen, so nothing was accepted. Here it is.");
    return choose(group);
  }
  const known = all("#labels option").some(({ value }) => value === label);
  if (!known && !(await confirmed(`Make a new class called “${label}”?`, "Make the class"))) return;
  await renew().catch(complain);
  const tiles = ticked(group);
  const body = tiles.map(({ dataset: { id, seen } }) => ({ id, seen, label }));
  const accepted = tiles.length ? (await perform({ kind: "bulk", body }, undo))?.accepted : null;
  if (!accepted?.length) return;
  acceptedAt = performance.now();
  document.activeElement.blur();
  // What was left out on purpose is for later; what was refused or not yet seen comes now.
  if (accepted.length === tiles.length && !one(":disabled", one(".tiles", group))) choose(neighbour(group), false);
  remove(group, tiles.filter(({ dataset }) => accepted.includes(dataset.id)));
  current()?.scrollIntoView();
  refresh().catch(() => {});
}

function neighbour(group) {
  return group.nextElementSibling.matches(".group") ? group.nextElementSibling : group.previousElementSibling;
}

function merge(group) {
  const above = group?.previousElementSibling;
  if (!above?.matches(".group")) return;
  one(".tiles", above).append(...all(".tile", group));
  choose(above);
  group.remove();
}

async function undo() {
  if (!(await perform({ kind: "undo" }))) return;
  remember("message", one("#failure span")?.textContent ?? "Undone. The groups were made again.");
  location.reload();
}

for (const group of all(".group")) {
  for (const kind of ["focusin", "pointerdown"]) group.addEventListener(kind, () => choose(group, false));
  one(".merge", group).onclick = () => merge(group);
  one("form", group).onsubmit = (event) => (event.preventDefault(), accept(group));
}
onKeys({
  j: () => choose(current()?.nextElementSibling),
  k: () => choose(current()?.previousElementSibling),
  n: () => one(".group[aria-current] [name=class]")?.select(),
  m: once(() => merge(current())),
  u: once(undo),
  Enter: once(() => one(".group[aria-current] form")?.requestSubmit()),
});
choose(one(".group"), false);
setInterval(watchPictures, 100);
addEventListener("pagehide", () => lease({ count: 0 }).catch(() => {}));
await resume(undo);
for (; ; await pause(RENEW_SECONDS)) if (!isBusy()) await renew().catch(() => {});
