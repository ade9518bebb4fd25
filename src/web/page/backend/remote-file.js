// A file of the site, fetched in pieces as they are needed, and kept for use offline.
//
// Its address has the hash of its content, so no piece can be stale. Its reader checks what it gets.

import { download } from "./download.js";
import { Refusal } from "./refusal.js";

const PIECE_BYTES = 16 << 10;

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */
/** @typedef {{name: string, url: string, length: number}} Listed The URL also names its cache. */

export class RemoteFile {
  /** @type {Map<number, Bytes>} */
  #pieces = new Map();
  /** @type {Map<number, Promise<void>>} */
  #coming = new Map();

  /** @param {Listed} listed */
  constructor({ name, url, length }) {
    this.name = name;
    this.url = url;
    this.length = length;
  }

  /**
   * Fills `into` from this offset, and tells whether all those bytes are here.
   * @param {number} at
   * @param {Uint8Array} into
   */
  read(at, into) {
    if (at + into.length > this.length) throw this.damaged();
    for (let done = 0; done < into.length; ) {
      const piece = this.#pieces.get(Math.floor((at + done) / PIECE_BYTES));
      if (!piece) return false;
      const start = (at + done) % PIECE_BYTES;
      const part = piece.subarray(start, start + into.length - done);
      into.set(part, done);
      done += part.length;
    }
    return true;
  }

  /**
   * Brings these bytes here.
   * @param {number} at
   * @param {number} count
   */
  async fetch(at, count) {
    const end = at + count;
    const wanted = [];
    for (let nth = Math.floor(at / PIECE_BYTES); nth * PIECE_BYTES < end; nth++) wanted.push(nth);
    const fresh = wanted.filter((nth) => !this.#pieces.has(nth) && !this.#coming.has(nth));
    if (fresh.length > 0) {
      const coming = this.#bring(fresh).finally(() => {
        for (const nth of fresh) this.#coming.delete(nth);
      });
      for (const nth of fresh) this.#coming.set(nth, coming);
    }
    await Promise.all(wanted.map((nth) => this.#coming.get(nth)));
  }

  async whole() {
    const bytes = new Uint8Array(this.length);
    while (!this.read(0, bytes)) await this.fetch(0, this.length);
    return bytes;
  }

  /** Drops every copy of its bytes. */
  async forget() {
    this.#pieces.clear();
    await globalThis.caches?.delete(this.url).catch(() => {});
  }

  damaged() {
    return new Refusal(500, "damaged", { path: this.name });
  }

  /** @param {number[]} wanted Rising. */
  async #bring(wanted) {
    // A browser may have no cache for us, or a full one. Then nothing is kept.
    const cache = await globalThis.caches?.open(this.url).catch(() => undefined);
    /** @type {(key: string, first: number, length: number) => Promise<void>} */
    const recall = async (key, first, length) => {
      const kept = await cache
        ?.match(key)
        .then((it) => it?.arrayBuffer())
        .catch(() => undefined);
      if (kept?.byteLength === length) this.#take(first, new Uint8Array(kept));
    };
    /** @type {(key: string, bytes: Bytes) => Promise<void> | undefined} */
    const keep = (key, bytes) => cache?.put(key, new Response(bytes)).catch(() => {});
    const missing = () => wanted.filter((nth) => !this.#pieces.has(nth));

    await recall(this.url, 0, this.length);
    await Promise.all(missing().map((nth) => recall(`${this.url}/${nth}`, nth, this.#span(nth))));
    const run = async (/** @type {Run} */ { first, count }) => {
      const [start, length] = [first * PIECE_BYTES, this.#span(first, count)];
      const range = length < this.length ? `${start}-${start + length - 1}` : null;
      const { bytes, isWhole } = await download(this.url, range);
      if (bytes.length !== (isWhole ? this.length : length)) throw this.damaged();
      const taken = this.#take(isWhole ? 0 : first, bytes);
      if (isWhole) await keep(this.url, bytes);
      else await Promise.all(taken.map(([nth, piece]) => keep(`${this.url}/${nth}`, piece)));
    };
    await Promise.all(runsOf(missing()).map(run));
  }

  /**
   * The bytes of so many pieces.
   * @param {number} first
   */
  #span(first, count = 1) {
    return Math.min(count * PIECE_BYTES, this.length - first * PIECE_BYTES);
  }

  /**
   * @param {number} first
   * @param {Bytes} bytes
   */
  #take(first, bytes) {
    /** @type {[number, Bytes][]} */
    const taken = Array.from({ length: Math.ceil(bytes.length / PIECE_BYTES) }, (_, nth) => [
      first + nth,
      bytes.subarray(nth * PIECE_BYTES, (nth + 1) * PIECE_BYTES),
    ]);
    for (const [nth, piece] of taken) this.#pieces.set(nth, piece);
    return taken;
  }
}

/** @typedef {{first: number, count: number}} Run */

/** @param {number[]} numbers Rising. */
function runsOf(numbers) {
  /** @type {Run[]} */
  const runs = [];
  for (const number of numbers) {
    const last = runs.at(-1);
    if (last && last.first + last.count === number) last.count++;
    else runs.push({ first: number, count: 1 });
  }
  return runs;
}
