// The wasm module, with the site's files that it reads. `wasm/src` is the other side.
//
// The module cannot wait for bytes. So a question is asked, what it found lacking is fetched, and it
// is asked again, until it lacks nothing.

import { Refusal } from "./refusal.js";
import { RemoteFile } from "./remote-file.js";

/** @import { Edition } from "./edition.js" */

/** @typedef {{status: number, body: any}} Reply As the server would give it. */
/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} add_word
 * @property {() => void} ask
 */

/** A slow link receives about so many bytes in the time that one more round of fetches takes. */
const BYTES_A_ROUND = 32 << 10;

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

export class Engine {
  /** @type {Promise<Exports> | null} */
  #started = null;
  #module;
  #files;
  /** @type {{file: RemoteFile, at: number, count: number}[]} */
  #lacking = [];
  /** @type {Reply} */
  #reply = { status: 0, body: null };

  /** @param {Edition} edition */
  constructor({ module, files }) {
    this.#module = module;
    this.#files = new Map(files.map((file) => [file.name, new RemoteFile(file)]));
  }

  /**
   * @param {string} route
   * @param {Record<string, string>} query
   * @param {AbortSignal} [signal]
   * @returns {Promise<Reply>} Any failure is a reply too, and is not remembered.
   */
  async answer(route, query, signal) {
    try {
      return await this.#answer([route, ...Object.entries(query).flat()], signal);
    } catch (error) {
      if (error instanceof Refusal) return error.reply;
      console.error(error);
      // A module that has trapped may be in any state.
      this.#started = null;
      return new Refusal(500, "bug").reply;
    }
  }

  /**
   * @param {string[]} words
   * @param {AbortSignal} [signal]
   */
  async #answer(words, signal) {
    const fetchedAnew = new Set();
    /** @type {Map<RemoteFile, number>} */
    const waited = new Map();
    while (!signal?.aborted) {
      this.#started ??= this.#start();
      const { reply, lacking } = this.#ask(await this.#started, words);
      if (lacking.length > 0) {
        // A line or a puzzle reads all over a table, and soon has waited for as long as it all takes.
        for (const file of new Set(lacking.map(({ file }) => file))) {
          const bytes = waited.get(file) ?? 0;
          if (bytes >= file.length) lacking.unshift({ file, at: 0, count: file.length });
          waited.set(file, bytes + BYTES_A_ROUND);
        }
        await Promise.all(lacking.map(({ file, at, count }) => file.fetch(at, count)));
        continue;
      }
      if (reply.body.code !== "damaged") return reply;
      // The fault may be in our copy alone.
      const name = reply.body.fields.path.split("/").at(-1);
      await this.#files.get(name)?.forget();
      if (fetchedAnew.has(name)) return reply;
      fetchedAnew.add(name);
    }
    throw new Refusal(500, "interrupted");
  }

  /**
   * @param {Exports} exports
   * @param {string[]} words
   */
  #ask({ memory, add_word, ask }, words) {
    for (const word of words.map((word) => encoder.encode(word))) {
      const place = add_word(word.length) >>> 0;
      new Uint8Array(memory.buffer).set(word, place);
    }
    this.#lacking = [];
    ask();
    return { reply: this.#reply, lacking: this.#lacking };
  }

  async #start() {
    const browser = this.#imports(() => exports.memory);
    const instance = await WebAssembly.instantiate(this.#module, { browser });
    const exports = /** @type {Exports} */ (/** @type {unknown} */ (instance.exports));
    return exports;
  }

  /**
   * @param {() => WebAssembly.Memory} memory
   * @returns {Record<string, (...numbers: number[]) => unknown>}
   */
  #imports(memory) {
    /** @type {(place: number, length: number) => Uint8Array} */
    const bytes = (place, length) => new Uint8Array(memory().buffer, place >>> 0, length);
    /** @type {(place: number, length: number) => RemoteFile | undefined} */
    const named = (place, length) => this.#files.get(decoder.decode(bytes(place, length)));
    return {
      file_length: (name, length) => named(name, length)?.length ?? -1,
      file_read: (name, length, at, into, count) => {
        const file = /** @type {RemoteFile} */ (named(name, length));
        const isThere = file.read(at, bytes(into, count));
        if (!isThere) this.#lacking.push({ file, at, count });
        return isThere;
      },
      take_reply: (status, json, length) => {
        this.#reply = { status, body: JSON.parse(decoder.decode(bytes(json, length))) };
      },
      milliseconds: () => performance.now(),
    };
  }
}
