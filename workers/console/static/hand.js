// The documents that this tab holds. No other tab is given them while it keeps asking.
import { all, api, fetchHtml, one, pause, refresh } from "./common.js";

const RENEW_SECONDS = 20;
const IDLE_SECONDS = 2;

export class Hand {
  #desk = crypto.getRandomValues(new Uint32Array(3)).join("-");
  #pile = Object.fromEntries(new URLSearchParams(location.search));
  #turn = Promise.resolve();
  // Decided on this side, and not yet confirmed by the server.
  sending = new Set();
  skipped = new Set();

  constructor(piece, size, changed) {
    Object.assign(this, { piece, size, changed });
    addEventListener("pagehide", () => api("/api/review/hand", { desk: this.#desk, count: 0 }));
  }

  get pieces() {
    return all("#hand > [data-id]");
  }

  async keepFilled() {
    for (let waited = 0; ; waited += IDLE_SECONDS) {
      if (this.pieces.length < this.size || waited % RENEW_SECONDS === 0) await this.fill().catch(() => {});
      await pause(IDLE_SECONDS);
    }
  }

  // One at a time, since each call gives up whatever it does not name. `first` go to the front.
  fill(...first) {
    const next = this.#turn.then(() => this.#fill(first));
    this.#turn = next.catch(() => {});
    return next;
  }

  async #fill(first) {
    for (const id of first) this.skipped.delete(id);
    const held = new Map(this.pieces.map((piece) => [piece.dataset.id, piece]));
    const sending = [...this.sending];
    const keep = [...new Set([...sending, ...first, ...held.keys()])].slice(0, 60);
    const count = Math.min(60, this.size + sending.length);
    const wish = { ...this.#pile, desk: this.#desk, count, keep, skip: [...this.skipped].slice(-1000) };
    const dealt = (await api("/api/review/hand", wish)).map(({ id }) => id).filter((id) => !sending.includes(id));
    const fetchPiece = (id) => fetchHtml(`/review/${this.piece}/${id}`).then((html) => html.firstElementChild, () => null);
    const added = new Map(await Promise.all(dealt.filter((id) => !held.has(id)).map(async (id) => [id, await fetchPiece(id)])));
    for (const [id, piece] of held) if (!dealt.includes(id)) piece.remove();
    one("#hand").append(...[...added.values()].filter(Boolean));
    one("#hand").prepend(...this.pieces.filter((piece) => first.includes(piece.dataset.id)));
    one("#done").hidden = this.pieces.length > 0;
    this.changed();
    refresh().then(this.changed, () => {});
    return dealt;
  }
}
