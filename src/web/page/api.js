// The server's routes, as `api/openapi.json` describes them.

import { pause } from "./dom.js";

/** @import { Family } from "./families/index.js" */
/** @import { Side } from "./notation.js" */

/** @typedef {"win" | "draw" | "loss"} Value */
/** @typedef {{move: string, position: string}} Ply */
/** @typedef {Ply & {value: Value, distance: number | null}} RatedPly */
/** @typedef {{position: string, value: Value, distance: number | null, moves: RatedPly[]}} Probe */
/** @typedef {{command: string, bytes: number}} Build */
/**
 * @typedef {object} Legal
 * @property {string} position
 * @property {Value | null} result
 * @property {boolean} check
 * @property {Ply[]} moves
 * @property {Build | null} build Null also where the back end cannot build.
 */
/** @typedef {Record<string, string | number | undefined>} Fields */
/** @typedef {{family: string | null, readings: {family: string, position?: string}[]}} Identity */
/**
 * @typedef {object} Search
 * @property {Value | "unknown"} value
 * @property {number | null} distance
 * @property {boolean} distance_exact
 * @property {number} turns_searched
 * @property {Ply[]} play
 */
/**
 * @typedef {object} Entry
 * @property {string} name
 * @property {string} game
 * @property {string} family
 * @property {number} [bytes]
 * @property {string} [code] Why it cannot be read.
 * @property {Fields} [fields]
 */
/**
 * @typedef {object} Listing
 * @property {Entry[]} tables
 * @property {string | null} folder_option Null where the back end cannot build.
 */
/**
 * What is published of a Knight Break game's start.
 * @typedef {object} Result
 * @property {Value | "unknown"} value
 * @property {number} [distance]
 * @property {boolean} [bound] Whether the win may be quicker.
 * @property {number} [turns] Within so many, neither side can force a win.
 */
/** @typedef {{distance: number, wins: number, losses: number}} Bar */
/**
 * @typedef {object} Row
 * @property {number} [knights]
 * @property {number} [jumps_left]
 * @property {string} [material]
 * @property {Side} [side]
 * @property {number} positions
 * @property {number} wins
 * @property {number} draws
 * @property {number} losses
 * @property {number | null} longest_win
 * @property {number | null} longest_loss
 * @property {string | null} longest_win_example
 * @property {string | null} longest_loss_example
 * @property {Bar[]} histogram
 */
/** @typedef {{name: string, bytes: number, digest: string}} TableFile */
/** @typedef {{game: string, scope: "legal" | "calm" | "open", tables: Row[], files: TableFile[]}} Stats */

const SEARCH_TRIES = 8;
/** Longer than the server lets any request wait and run. */
const PATIENCE_MILLISECONDS = 30_000;

/** A request that got no answer. If no word came from the server, its code is `unreachable`. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} code
   * @param {Fields} fields
   */
  constructor(status, code, fields = {}) {
    super(code);
    this.status = status;
    this.code = code;
    this.fields = fields;
  }

  /** Whether the question is at fault, so that asking it again is of no use. */
  get isBadInput() {
    return this.status === 400 || this.status === 414;
  }
}

/**
 * For `catch`: hands back a refusal as a value, and lets any other error through.
 * @param {unknown} error
 */
export function refused(error) {
  if (error instanceof Refusal) return error;
  throw error;
}

/**
 * @template T
 * @param {string} route
 * @param {Record<string, string>} query
 * @param {AbortSignal} signal
 * @returns {Promise<T>}
 */
function get(route, query, signal) {
  return fetchJson(`api/${route}?${new URLSearchParams(query)}`, signal);
}

/**
 * @template T
 * @param {string} url
 * @param {AbortSignal} signal
 * @returns {Promise<T>}
 */
async function fetchJson(url, signal) {
  const ended = AbortSignal.any([signal, AbortSignal.timeout(PATIENCE_MILLISECONDS)]);
  const response = await fetch(url, { signal: ended }).catch(() => null);
  const body = await response?.json().catch(() => null);
  signal.throwIfAborted();
  if (response?.ok && body) return body;
  // A refusal without a code is that of a proxy, and says nothing of the question.
  if (!response || !body?.code) throw new Refusal(0, "unreachable");
  throw new Refusal(response.status, body.code, body.fields);
}

/** @type {(family: Family, position: string, signal: AbortSignal) => Promise<Legal>} */
export const legalMoves = ({ game }, position, signal) => get("moves", { position, game }, signal);

/** @type {(family: Family, position: string, signal: AbortSignal) => Promise<Probe>} */
export const probe = ({ game }, position, signal) => get("probe", { position, game }, signal);

/** @type {(family: Family, position: string, signal: AbortSignal) => Promise<Probe>} */
export const bestLine = ({ game }, position, signal) => get("line", { position, game }, signal);

/** @type {(position: string, likely: string, signal: AbortSignal) => Promise<Identity>} */
export const identify = (position, game, signal) => get("identify", { position, game }, signal);

/** @type {(signal: AbortSignal) => Promise<Listing>} */
export const listTables = (signal) => get("tables", {}, signal);

/** @type {(game: string, signal: AbortSignal) => Promise<Stats>} */
export const stats = (game, signal) => get("stats", { game, scope: "legal" }, signal);

/** @type {(game: string, turns: number, seed: number, signal: AbortSignal) => Promise<{puzzles: {position: string}[]}>} */
export const puzzles = (game, turns, seed, signal) =>
  get("puzzles", { game, turns: String(turns), seed: String(seed), count: "1" }, signal);

/**
 * A file of the page, so it is the same on every back end. `scripts/published.py` writes it.
 * @param {AbortSignal} signal
 * @returns {Promise<Record<string, Result>>}
 */
export const publishedResults = (signal) => fetchJson("published.json", signal);

/**
 * Waits its turn while others keep the search busy.
 * @param {string} position
 * @param {number} seconds
 * @param {AbortSignal} signal
 * @returns {Promise<Search>}
 */
export async function search(position, seconds, signal) {
  for (let tries = 1; ; tries++) {
    try {
      return await get("search", { position, seconds: String(seconds) }, signal);
    } catch (error) {
      if (refused(error).code !== "busy" || tries === SEARCH_TRIES) throw error;
      await pause(1000, signal);
    }
  }
}
