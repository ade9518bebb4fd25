// The server's routes, as `api/openapi.json` describes them.

import { pause } from "./dom.js";

/** @import { Family } from "./notation.js" */

/** @typedef {"win" | "draw" | "loss"} Value */
/** @typedef {{move: string, position: string}} Ply */
/** @typedef {Ply & {value: Value, distance: number | null}} RatedPly */
/** @typedef {{position: string, value: Value, distance: number | null, moves: RatedPly[]}} Probe */
/** @typedef {Probe & {end: "win" | "draw" | "repetition"}} Line */
/** @typedef {{command: string, bytes: number}} Build */
/**
 * @typedef {object} Legal
 * @property {string} position
 * @property {string | null} game
 * @property {Value | null} result
 * @property {Ply[]} moves
 * @property {Build | null} build
 */
/**
 * @typedef {object} Search
 * @property {Value | "unknown"} value
 * @property {number | null} distance
 * @property {boolean} distance_exact
 * @property {number} turns_searched
 * @property {Ply[]} play
 */

const SEARCH_TRIES = 8;

/** A refusal by the server. Status 0 means that it could not be reached. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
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
export async function get(route, query, signal) {
  const url = `api/${route}?${new URLSearchParams(query)}`;
  const response = await fetch(url, { signal }).catch(() => null);
  const body = await response?.json().catch(() => null);
  signal.throwIfAborted();
  if (response?.ok && body) return body;
  throw new Refusal(response?.status ?? 0, body?.error ?? response?.statusText ?? "");
}

/** @type {(family: Family, position: string) => Record<string, string>} */
const about = (family, position) => ({ position, game: family === "knights" ? "" : family });

/** @type {(family: Family, position: string, signal: AbortSignal) => Promise<Legal>} */
export const legalMoves = (family, position, signal) =>
  get("moves", about(family, position), signal);

/** @type {(family: Family, position: string, signal: AbortSignal) => Promise<Probe>} */
export const probe = (family, position, signal) => get("probe", about(family, position), signal);

/** @type {(family: Family, position: string, signal: AbortSignal) => Promise<Line>} */
export const bestLine = (family, position, signal) => get("line", about(family, position), signal);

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
      if (refused(error).status !== 503 || tries === SEARCH_TRIES) throw error;
      await pause(1000, signal);
    }
  }
}
