// What the page shows, as one plain value that all views share and the browser's history keeps.
// It holds one record of moves, and at most one game, from the same start.

import { familyNamed } from "./families/index.js";
import { knights } from "./families/knights.js";
import { tryRead } from "./notation.js";

/** @import { Ply } from "./api.js" */
/** @import { Side } from "./notation.js" */
/** @import { Worth } from "./report.js" */

/**
 * A move of the record. One by the search carries what it had proved, for its own side.
 * @typedef {Ply & {proved?: Worth | null, turnsSearched?: number}} Played
 */
/**
 * A game against the computer, or between two people. Exploring changes the record, and leaves this alone.
 * @typedef {object} Match
 * @property {Played[]} plies
 * @property {number} from How many of them were made before the game began.
 * @property {Side | "both"} human
 * @property {Ply[]} planned The rest of a turn that the search has chosen.
 * @property {boolean} drawn Whether the person took a draw by repetition.
 */
/** @typedef {{game: string, turns: number, seed: number}} Task What names a puzzle. */
/**
 * What setting up another position replaces.
 * @typedef {object} Work
 * @property {string} family
 * @property {string} start The position before any move. From the editor it may be any text.
 * @property {Played[]} plies
 * @property {number} cursor How many of the plies have been made on the board.
 * @property {Match | null} match
 * @property {Task | null} puzzle If the start is one.
 */
/**
 * @typedef {object} Showing
 * @property {number} version Of this shape, since the history may outlive a release.
 * @property {"home" | "strategy" | "solved" | "explore" | "play" | "puzzles" | "puzzle" | "edit" | "tables" | "table"} view
 * @property {Work[]} undo
 * @property {boolean} flipped
 * @property {boolean} reviewing Whether the explorer shows the review of the game.
 * @property {number} seconds The search's time for each turn.
 * @property {"asked" | "playing" | null} line How far the best line has got.
 * @property {number} turns The length of the puzzles on offer.
 * @property {string | null} barren The game that was just found to have none of that length.
 * @property {string} table The game whose counts are shown.
 * @property {number | null} row The row of them that was chosen.
 */
/** @typedef {Work & Showing} State */

const MOST_UNDOS = 50;

/** @type {State} */
export const HOME = {
  version: 3,
  view: "home",
  family: knights.name,
  start: knights.sample,
  plies: [],
  cursor: 0,
  match: null,
  puzzle: null,
  undo: [],
  flipped: false,
  reviewing: false,
  seconds: 2,
  line: null,
  turns: 2,
  barren: null,
  table: "",
  row: null,
};

/**
 * The position on the board, or after so many plies.
 * @param {Work} state
 */
export function positionOf(state, cursor = state.cursor) {
  return state.plies[cursor - 1]?.position ?? state.start;
}

/**
 * The same as men on cells, if it can be drawn.
 * @param {Work} state
 */
export function drawingOf(state, cursor = state.cursor) {
  const family = familyNamed(state.family);
  return family ? tryRead(family, positionOf(state, cursor)) : null;
}

/**
 * The same for a position that the server wrote.
 * @param {Work} state
 */
export function setupOf(state, cursor = state.cursor) {
  const setup = drawingOf(state, cursor);
  if (!setup) throw new Error(`cannot draw ${positionOf(state, cursor)}`);
  return setup;
}

/**
 * Whether the position on the board has come before, since so many plies.
 * @param {Work} state
 */
export function repeats(state, since = 0) {
  const all = [state.start, ...state.plies.map(({ position }) => position)];
  return all.slice(since, state.cursor).includes(positionOf(state));
}

/**
 * Another view of the same work. Play takes up the game, or begins one for the side to move.
 * A puzzle is set again, and where there is none, one is chosen.
 * @param {State} state
 * @param {State["view"]} view
 * @returns {State}
 */
export function seenIn(state, view) {
  if (view === "puzzle" && state.puzzle)
    return { ...state, view, plies: [], cursor: 0, line: null };
  if (view === "puzzle" || view === "puzzles")
    return { ...state, view: "puzzles", barren: null, line: null };
  if (view !== "play") return { ...state, view, line: null };
  const resumed = state.match && playing(state, state.match);
  if (resumed && (hasGame(state) || positionOf(resumed) === positionOf(state))) return resumed;
  return newGame(state, drawingOf(state)?.side ?? "w");
}

/** @type {(match: Match, side: Side) => boolean} */
export const isHuman = ({ human }, side) => human === side || human === "both";

/** @param {Work} state A game in which nobody has moved is not worth going back to. */
export function hasGame({ match }) {
  return match !== null && match.plies.length > match.from;
}

/**
 * Another position, with an empty record and no game. It can be undone.
 * @param {State} state
 * @param {string} family
 * @param {string} start
 * @returns {State}
 */
export function setUp(state, family, start) {
  const { plies, cursor, match, puzzle } = state;
  const work = { family: state.family, start: state.start, plies, cursor, match, puzzle };
  const undo = [...state.undo, work].slice(-MOST_UNDOS);
  const empty = { plies: [], cursor: 0, match: null, puzzle: null, reviewing: false, line: null };
  return { ...state, ...empty, family, start, undo };
}

/**
 * @param {State} state
 * @returns {State}
 */
export function undone(state) {
  return { ...state, ...state.undo.at(-1), undo: state.undo.slice(0, -1) };
}

/**
 * Makes a move on the board. The rest of the record is kept only if the move follows it.
 * @param {State} state
 * @param {Ply} ply
 * @returns {State}
 */
export function after(state, { move, position }) {
  const follows = state.plies[state.cursor]?.move === move;
  const plies = follows ? state.plies : [...state.plies.slice(0, state.cursor), { move, position }];
  return { ...state, plies, cursor: state.cursor + 1, line: null };
}

/**
 * A game at its latest position.
 * @param {State} state
 * @param {Match} match
 * @returns {State}
 */
export function playing(state, match) {
  const record = { plies: match.plies, cursor: match.plies.length };
  return { ...state, ...record, view: "play", match, reviewing: false, line: null };
}

/**
 * A game from the position on the board, or after so many plies, seen from the person's side.
 * @param {State} state
 * @param {Match["human"]} human
 */
export function newGame(state, human, from = state.cursor) {
  const plies = state.plies.slice(0, from).map(({ move, position }) => ({ move, position }));
  const match = { plies, from, human, planned: [], drawn: false };
  return playing({ ...state, flipped: human === "b" }, match);
}
