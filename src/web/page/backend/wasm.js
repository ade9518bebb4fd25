// The back end of a static site: the server's own code, compiled to wasm, in two workers.

import { loadEdition } from "./edition.js";
import { Refusal } from "./refusal.js";

/** @import { Edition } from "./edition.js" */
/** @import { Reply } from "./engine.js" */

/** @typedef {{id: number, route: string, query: Record<string, string>}} Question */

/** A worker, started when it is first asked, and the questions that it has yet to answer. */
class Answerer {
  /** @type {Worker | null} */
  #worker = null;
  /** @type {Map<number, {question: Question, settle: (reply: Reply) => void}>} */
  #open = new Map();
  #asked = 0;

  /**
   * @param {Edition} edition
   * @param {boolean} isSlow Whether its work is long, and so must be cut off when nobody waits for it.
   */
  constructor(edition, isSlow) {
    this.edition = edition;
    this.isSlow = isSlow;
  }

  /**
   * @param {string} route
   * @param {Record<string, string>} query
   * @param {AbortSignal} signal
   * @returns {Promise<Reply>}
   */
  ask(route, query, signal) {
    const question = { id: this.#asked++, route, query };
    return new Promise((settle, reject) => {
      signal.throwIfAborted();
      signal.addEventListener("abort", () => {
        reject(signal.reason);
        if (this.#open.delete(question.id)) this.#abandon(question.id);
      });
      this.#open.set(question.id, { question, settle });
      this.#post(question);
    });
  }

  /** @param {Question} question */
  #post(question) {
    this.#worker ??= this.#start();
    this.#worker.postMessage(question);
  }

  #start() {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => this.#settle(data.id, data.reply);
    worker.onerror = (event) => {
      // Its script did not come. The next question starts another.
      event.preventDefault();
      this.#stop();
      for (const id of this.#open.keys()) this.#settle(id, new Refusal(0, "unreachable").reply);
    };
    worker.postMessage({ edition: this.edition });
    return worker;
  }

  #stop() {
    this.#worker?.terminate();
    this.#worker = null;
  }

  /**
   * @param {number} id
   * @param {Reply} reply
   */
  #settle(id, reply) {
    this.#open.get(id)?.settle(reply);
    this.#open.delete(id);
  }

  /** @param {number} id */
  #abandon(id) {
    if (!this.isSlow) return this.#worker?.postMessage({ abandoned: id });
    // A worker hears nothing while it searches.
    this.#stop();
    for (const { question } of this.#open.values()) this.#post(question);
  }
}

/** @type {Promise<{quick: Answerer, slow: Answerer}> | null} */
let started = null;
let isKept = false;

async function start() {
  try {
    const edition = await loadEdition(new URL("data.json", import.meta.url));
    return { quick: new Answerer(edition, false), slow: new Answerer(edition, true) };
  } catch (error) {
    started = null;
    throw error;
  }
}

/** Has the page itself kept for use offline. Browsers allow that only over HTTPS or on loopback. */
function keepPage() {
  isKept = true;
  const page = new URL("..", import.meta.url).pathname.split("/").at(-2);
  navigator.serviceWorker?.register(`offline.js?page=${page}`).catch(() => {
    isKept = false;
  });
}

/** @type {import("./refusal.js").Ask} */
export async function ask(route, query, signal) {
  started ??= start();
  const { quick, slow } = await started;
  const answerer = route === "search" || route === "puzzles" ? slow : quick;
  const { status, body } = await answerer.ask(route, query, signal);
  // By now the browser has all the page's files, and need not fetch them again.
  if (!isKept) keepPage();
  if (status !== 200) throw new Refusal(status, body.code, body.fields);
  return body;
}
