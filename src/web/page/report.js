// All that is known of one position, whether from the rules, the tables or the search.

import { legalMoves, probe, Refusal, refused } from "./api.js";
import { opponent, read } from "./notation.js";

/** @import { Build, Ply, Search, Value } from "./api.js" */
/** @import { Family, Setup, Side } from "./notation.js" */

/**
 * A proved value, for the side to move.
 * @typedef {object} Worth
 * @property {Value} value
 * @property {number | null} distance
 * @property {boolean} [bound] Whether the true distance may be shorter.
 */
/** @typedef {Ply & {worth: Worth | null}} Move */
/**
 * @typedef {object} Report
 * @property {Setup} setup
 * @property {boolean} finished
 * @property {Worth | null} worth
 * @property {Move[]} moves The best come first.
 * @property {Refusal | null} trouble Why the tables gave no answer.
 * @property {Build | null} build
 * @property {number} [turnsSearched] Present if the search was asked.
 */

/**
 * @param {Family} family
 * @param {string} position
 * @param {AbortSignal} signal
 * @returns {Promise<Report>}
 */
export async function lookUp(family, position, signal) {
  const [legal, probed] = await Promise.all([
    legalMoves(family, position, signal),
    probe(family, position, signal).catch(refused),
  ]);
  const setup = read(family, legal.position);
  const facts = { setup, finished: legal.result !== null, build: legal.build };
  if (probed instanceof Refusal) {
    const moves = legal.moves.map((ply) => ({ ...ply, worth: null }));
    return { ...facts, worth: null, moves, trouble: probed };
  }
  const moves = probed.moves.map(({ move, position, ...worth }) => ({ move, position, worth }));
  const worth = { value: probed.value, distance: probed.distance };
  return { ...facts, worth, moves, trouble: null };
}

/** @param {Report} report Whether the search can stand in for the tables. */
export function searchable(report) {
  return report.trouble?.status === 404 && report.setup.family === "knights";
}

/**
 * @param {Search} found
 * @returns {Worth | null}
 */
export function provedBy({ value, distance, distance_exact }) {
  return value === "unknown" ? null : { value, distance, bound: !distance_exact };
}

/**
 * Adds what the search proved. A loss holds for every move, and anything better for the chosen one.
 * @param {Report} report
 * @param {Search} found
 * @returns {Report}
 */
export function withSearch(report, found) {
  const worth = provedBy(found);
  const others = worth?.value === "loss" ? { ...worth, bound: true } : null;
  const chosen = found.play[0]?.move;
  /** @type {(move: Move) => Move} */
  const rate = (move) => ({ ...move, worth: move.move === chosen ? worth : others });
  const first = (/** @type {Move} */ move) => Number(worth !== null && move.move === chosen);
  const moves = report.moves.map(rate).sort((a, b) => first(b) - first(a));
  return { ...report, worth, moves, turnsSearched: found.turns_searched };
}

/**
 * @param {Side} mover
 * @param {Worth} worth
 */
export function winner(mover, { value }) {
  return value === "draw" ? null : value === "win" ? mover : opponent(mover);
}
