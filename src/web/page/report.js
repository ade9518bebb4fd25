// All that is known of one position, whether from the rules, the tables or the search.

import { legalMoves, probe, Refusal, refused, search } from "./api.js";
import { familyNamed } from "./families/index.js";
import { opponent } from "./notation.js";
import { amend } from "./router.js";
import { positionOf, setupOf } from "./state.js";

/** @import { Build, Ply, Search, Value } from "./api.js" */
/** @import { Setup, Side } from "./notation.js" */
/** @import { State } from "./state.js" */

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
 * @property {string} position
 * @property {Setup} setup
 * @property {boolean} finished
 * @property {Worth | null} worth
 * @property {Move[]} moves The best come first.
 * @property {Refusal | null} trouble Why the tables gave no answer.
 * @property {boolean} tableless Whether that is because there is no table, not a faulty one.
 * @property {Build | null} build
 * @property {number} [turnsSearched] Present if the search was asked.
 */

const SEARCH_SECONDS = 1;
const FAULTY_TABLE = ["damaged", "io", "resources"];

/** Asks the server about positions, and keeps its last answer for when only the view changes. */
export class Reports {
  /** @type {Report | null} */
  #last = null;

  /** @param {State} state */
  has(state) {
    return (
      this.#last?.position === positionOf(state) && this.#last.setup.family.name === state.family
    );
  }

  /**
   * A table that is missing or faulty leaves the moves unrated. Any other failure is thrown.
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async lookUp(state, signal) {
    if (this.#last && this.has(state)) return this.#last;
    this.#last = null;
    this.#last = await ask(state, signal);
    return this.#last;
  }

  /**
   * Adds what a short search proves.
   * @param {Report} report
   * @param {AbortSignal} signal
   */
  async search(report, signal) {
    this.#last = withSearch(report, await search(report.position, SEARCH_SECONDS, signal));
    return this.#last;
  }
}

/**
 * @param {State} state
 * @param {AbortSignal} signal
 * @returns {Promise<Report>}
 */
async function ask(state, signal) {
  const [family, position] = [familyNamed(state.family), positionOf(state)];
  if (!family) throw new Error(`cannot draw ${state.family}`);
  const [legal, probed] = await Promise.all([
    legalMoves(family, position, signal),
    probe(family, position, signal).catch(refused),
  ]);
  if (legal.position !== position && state.plies.length === 0) {
    // Text that was kept as it was typed gives way to the server's, which the page can draw.
    amend({ ...state, start: legal.position });
    signal.throwIfAborted();
  }
  const finished = legal.result !== null;
  const facts = { position, setup: setupOf(state), finished, build: legal.build };
  if (probed instanceof Refusal) {
    const tableless = lacksTable(probed);
    if (finished || !(tableless || FAULTY_TABLE.includes(probed.code))) throw probed;
    const moves = legal.moves.map((ply) => ({ ...ply, worth: null }));
    return { ...facts, worth: null, moves, trouble: probed, tableless };
  }
  const moves = probed.moves.map(({ move, position, ...worth }) => ({ move, position, worth }));
  const worth = { value: probed.value, distance: probed.distance };
  return { ...facts, worth, moves, trouble: null, tableless: false };
}

/** @param {Refusal} refusal Of a legal position, which is bad input only if no table can hold it. */
export function lacksTable(refusal) {
  return refusal.code === "missing_table" || refusal.isBadInput;
}

/** @param {Report} report Whether the search can stand in for the tables, and has yet to. */
export function searchable({ tableless, setup, turnsSearched }) {
  return tableless && setup.family.searched && turnsSearched === undefined;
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
function withSearch(report, found) {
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
