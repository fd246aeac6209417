// The documents that this tab holds. No other tab is given them while it keeps asking.
import { isBusy, session } from "./acts.js";
import { all, api, fetchHtml, one, pause, recall, refresh, remember } from "./common.js";

export const RENEW_SECONDS = 3;
const AWAY_SECONDS = 600;
const PATH = "/api/review/hand";
let activeAt = Date.now();
export const isAway = () => Date.now() - activeAt > AWAY_SECONDS * 1000;
for (const kind of ["keydown", "pointerdown", "pointermove", "wheel"]) {
  addEventListener(kind, () => (activeAt = Date.now()), { passive: true, capture: true });
}

// Replaces this tab's leases, and gives the documents that it then holds.
export const lease = (asked) => api(PATH, { ...Object.fromEntries(new URLSearchParams(location.search)), desk: session, ...asked });

export class Leases {
  #turn = Promise.resolve();
  #summaries = new Map();
  #changes = 0;
  skipped = new Set();
  keepWhenLeaving = false;

  // `view` says how they are shown: `fragment` and `size`, which are `inUse`, and what to do when they
  // have `changed`, or when one is `lost`.
  constructor(view) {
    this.view = view;
    addEventListener("pagehide", () => {
      remember("shown", this.items.slice(0, 1).map(({ dataset }) => dataset.id));
      if (!this.keepWhenLeaving) lease({ count: 0 }).catch(() => {});
    });
  }

  get items() {
    return all("#leased > [data-id]");
  }

  async keepRenewing(first) {
    await this.renew(first.length ? first : (recall("shown") ?? [])).catch(() => {});
    for (let round = 1; ; round += 1) {
      await pause(RENEW_SECONDS);
      if (!isBusy()) await this.renew([], !this.items.length || round % 5 === 0).catch(() => {});
    }
  }

  // For a document that this tab has decided or skipped.
  drop(item) {
    this.#changes += 1;
    item.remove();
    this.view.changed();
  }

  // One at a time, since each call gives up whatever it does not name. `first` go to the front.
  renew(first = [], withLists = true) {
    const next = this.#turn.then(() => this.#renew(first, withLists));
    this.#turn = next.catch(() => {});
    return next;
  }

  fetch(id) {
    return fetchHtml(`/review/${this.view.fragment}/${id}`).then((html) => html.firstElementChild, () => null);
  }

  async #renew(first, withLists) {
    for (const id of first) this.skipped.delete(id);
    const away = isAway();
    const held = new Map(this.items.map((item) => [item.dataset.id, item]));
    const keep = [...new Set([...first, ...held.keys()])].slice(0, 60);
    const spare = keep.slice(1).filter((id) => held.has(id) && !first.includes(id) && !this.view.inUse(held.get(id)));
    const count = away ? 0 : Math.min(60, Math.max(this.view.size, first.length));
    const changes = this.#changes;
    const leased = await lease({ count, keep, spare, skip: [...this.skipped].slice(-1000) });
    const ids = leased.map(({ id }) => id);
    const outdated = leased.filter((summary) => !held.has(summary.id) || this.#summaries.get(summary.id) !== JSON.stringify(summary));
    const fetched = await Promise.all(outdated.map(async (summary) => [summary, await this.fetch(summary.id)]));
    // A decision has overtaken this answer, and the renewal that follows it will tell.
    if (isBusy() || changes !== this.#changes) return ids;
    for (const [id, item] of held) {
      if (ids.includes(id)) continue;
      if (!away && !first.length && this.view.inUse(item)) this.view.lost(item);
      item.remove();
      this.#summaries.delete(id);
    }
    for (const [summary, fresh] of fetched.filter(([, fresh]) => fresh)) {
      this.#summaries.set(summary.id, JSON.stringify(summary));
      if (held.has(summary.id)) this.view.update(held.get(summary.id), fresh);
      else one("#leased").append(fresh);
    }
    const front = first.map((id) => this.items.find(({ dataset }) => dataset.id === id)).filter(Boolean);
    if (front.some((item, position) => item !== this.items[position])) one("#leased").prepend(...front);
    one("#away").hidden = !away;
    one("#done").hidden = away || ids.length > 0;
    this.view.changed();
    if (withLists || fetched.length) refresh().then(this.view.changed, () => {});
    return ids;
  }
}
