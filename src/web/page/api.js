// All that the page can ask, of either back end. `src/web/openapi.json` describes the routes.

import { fetchJson } from "./backend/fetch-json.js";
import { ask } from "./backend/index.js";
import { Refusal } from "./backend/refusal.js";
import { pause } from "./dom.js";

export { Refusal };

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
/** @typedef {import("./backend/refusal.js").Fields} Fields */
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

/**
 * For `catch`: hands back a refusal as a value, and lets any other error through.
 * @param {unknown} error
 */
export function refused(error) {
  if (error instanceof Refusal) return error;
  throw error;
}

/** @type {(family: Family, position: string, signal: AbortSignal) => Promise<Legal>} */
export const legalMoves = ({ game }, position, signal) => ask("moves", { position, game }, signal);

/** @type {(family: Family, position: string, signal: AbortSignal) => Promise<Probe>} */
export const probe = ({ game }, position, signal) => ask("probe", { position, game }, signal);

/** @type {(family: Family, position: string, signal: AbortSignal) => Promise<Probe>} */
export const bestLine = ({ game }, position, signal) => ask("line", { position, game }, signal);

/** @type {(position: string, likely: string, signal: AbortSignal) => Promise<Identity>} */
export const identify = (position, game, signal) => ask("identify", { position, game }, signal);

/** @type {(signal: AbortSignal) => Promise<Listing>} */
export const listTables = (signal) => ask("tables", {}, signal);

/** @type {(game: string, signal: AbortSignal) => Promise<Stats>} */
export const stats = (game, signal) => ask("stats", { game, scope: "legal" }, signal);

/** @type {(game: string, turns: number, seed: number, signal: AbortSignal) => Promise<{puzzles: {position: string}[]}>} */
export const puzzles = (game, turns, seed, signal) =>
  ask("puzzles", { game, turns: String(turns), seed: String(seed), count: "1" }, signal);

/**
 * A file of the page, so it is the same on every back end. `scripts/published.py` writes it.
 * @param {AbortSignal} signal
 * @returns {Promise<Record<string, Result>>}
 */
export const publishedResults = (signal) =>
  fetchJson(new URL("published.json", import.meta.url), signal);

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
      return await ask("search", { position, seconds: String(seconds) }, signal);
    } catch (error) {
      if (refused(error).code !== "busy" || tries === SEARCH_TRIES) throw error;
      await pause(1000, signal);
    }
  }
}
