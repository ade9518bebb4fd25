// All that is known of one position, whether from the rules, the tables, the published results or
// the search.

import { legalMoves, probe, publishedResults, Refusal, refused, search } from "./api.js";
import { familyNamed } from "./families/index.js";
import { opponent } from "./notation.js";
import { amend } from "./router.js";
import { positionOf, setupOf } from "./state.js";

/** @import { Build, Ply, Result, Search, Value } from "./api.js" */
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
 * @property {boolean} check
 * @property {Worth | null} worth
 * @property {Move[]} moves The best come first.
 * @property {Refusal | null} trouble Why the tables gave no answer.
 * @property {boolean} tableless Whether that is because there is no table, not a faulty one.
 * @property {Build | null} build
 * @property {"published" | "search"} [source] Of what is known, where that is not the tables.
 * @property {number} [turns] Within so many, neither side can force a win.
 * @property {boolean} [searched] Whether the search has been asked.
 */

const SEARCH_SECONDS = 1;
const FAULTY_TABLE = ["damaged", "io", "resources"];

/** Asks the server about positions, and keeps its last answer for when only the view changes. */
export class Reports {
  /** @type {Report | null} */
  #last = null;
  #question = "";

  /** @param {State} state */
  has(state) {
    return this.#last !== null && this.#question === questionOf(state);
  }

  /**
   * A table that is missing or faulty leaves the moves unrated. Any other failure is thrown.
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async lookUp(state, signal) {
    if (this.#last && this.has(state)) return this.#last;
    this.#last = null;
    this.#question = questionOf(state);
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

/** @param {State} state Two people need only the rules. */
function wantsValues({ view, match }) {
  return view !== "play" || match?.human !== "both";
}

/** @type {(state: State) => string} */
const questionOf = (state) => `${state.family} ${positionOf(state)} ${wantsValues(state)}`;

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
    wantsValues(state) ? probe(family, position, signal).catch(refused) : null,
  ]);
  if (legal.position !== position && state.plies.length === 0) {
    // Text that was kept as it was typed gives way to the server's, which the page can draw.
    amend({ ...state, start: legal.position });
    signal.throwIfAborted();
  }
  const finished = legal.result !== null;
  const [setup, { build, check }] = [setupOf(state), legal];
  const facts = { position, setup, finished, check, build };
  const unrated = legal.moves.map((ply) => ({ ...ply, worth: null }));
  if (!probed) {
    const worth = legal.result && { value: legal.result, distance: null };
    return { ...facts, worth, moves: unrated, trouble: null, tableless: false };
  }
  if (probed instanceof Refusal) {
    const tableless = lacksTable(probed);
    if (finished || !(tableless || FAULTY_TABLE.includes(probed.code))) throw probed;
    const report = { ...facts, worth: null, moves: unrated, trouble: probed, tableless };
    const game = tableless && family.gameStartingAt?.(setup);
    const result = game && (await publishedResults(signal))[game];
    return result ? withResult(report, result) : report;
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
export function searchable({ tableless, setup, searched }) {
  return tableless && setup.family.searched && !searched;
}

/**
 * @param {Search} found
 * @returns {Worth | null}
 */
export function provedBy({ value, distance, distance_exact }) {
  return value === "unknown" ? null : { value, distance, bound: !distance_exact };
}

/**
 * A loss holds for every move.
 * @param {Report} report
 * @param {Worth | null} worth
 * @returns {Report}
 */
function valued(report, worth) {
  const each = worth?.value === "loss" ? { ...worth, bound: true } : null;
  return { ...report, worth, moves: report.moves.map((move) => ({ ...move, worth: each })) };
}

/**
 * @param {Report} report
 * @param {Result} result
 * @returns {Report}
 */
function withResult(report, { value, distance, bound, turns }) {
  const worth = value === "unknown" ? null : { value, distance: distance ?? null, bound };
  return { ...valued(report, worth), source: "published", turns };
}

/**
 * Adds what the search proved, of the position and of its chosen move. What is published stands
 * wherever it says more.
 * @param {Report} report
 * @param {Search} found
 * @returns {Report}
 */
function withSearch(report, found) {
  const [proved, turns] = [provedBy(found), found.turns_searched];
  if (!proved) {
    const saysMore = !report.worth && turns > (report.turns ?? 0);
    return { ...report, searched: true, ...(saysMore && { source: "search", turns }) };
  }
  const saysLess = report.worth && proved.bound && proved.value !== "draw";
  /** @type {Report} */
  const known = saysLess ? report : { ...valued(report, proved), source: "search" };
  const chosen = known.moves.filter(({ move }) => move === found.play[0]?.move);
  const others = known.moves.filter((move) => !chosen.includes(move));
  const moves = [...chosen.map((move) => ({ ...move, worth: proved })), ...others];
  return { ...known, moves, searched: true };
}

/**
 * @param {Side} mover
 * @param {Worth} worth
 */
export function winner(mover, { value }) {
  return value === "draw" ? null : value === "win" ? mover : opponent(mover);
}
