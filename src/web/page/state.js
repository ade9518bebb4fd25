// What the page shows, as one plain value that the browser's history keeps.

/** @import { Ply } from "./api.js" */
/** @import { Family, Side } from "./notation.js" */
/** @import { Worth } from "./report.js" */

/**
 * A move of the record. One by the search carries what it had proved, for its own side.
 * @typedef {Ply & {proved?: Worth | null, turnsSearched?: number}} Played
 */
/**
 * @typedef {object} State
 * @property {"home" | "explore" | "play" | "review" | "edit" | "tables" | "table"} view
 * @property {Family} family
 * @property {string} start The position before any move; or the game whose counts are shown.
 * @property {Played[]} plies
 * @property {number} cursor How many of the plies have been made on the board.
 * @property {boolean} flipped
 * @property {Side} human The person's side in a game.
 * @property {number} seconds The search's time for each turn.
 * @property {boolean} [running] Whether the record is playing itself out.
 */

/** @type {State} */
export const HOME = {
  view: "home",
  family: "knights",
  start: "nnnn/4/4/NNNN w",
  plies: [],
  cursor: 0,
  flipped: false,
  human: "w",
  seconds: 2,
};

/**
 * The position on the board, or after so many plies.
 * @param {State} state
 */
export function positionOf(state, cursor = state.cursor) {
  return state.plies[cursor - 1]?.position ?? state.start;
}

/**
 * Makes moves on the board. The rest of the record is kept only if they follow it.
 * @param {State} state
 * @param {Played[]} made
 * @returns {State}
 */
export function after(state, ...made) {
  const follows = made.every((ply, index) => state.plies[state.cursor + index]?.move === ply.move);
  const plies = follows ? state.plies : [...state.plies.slice(0, state.cursor), ...made];
  return { ...state, plies, cursor: state.cursor + made.length, running: false };
}

/**
 * Another view of the position on the board, with an empty record.
 * @param {State} state
 * @param {State["view"]} view
 * @returns {State}
 */
export function afresh(state, view) {
  return { ...state, view, start: positionOf(state), plies: [], cursor: 0, running: false };
}

/**
 * A game from the position on the board, seen from the person's side.
 * @param {State} state
 * @param {Side} human
 * @returns {State}
 */
export function newGame(state, human) {
  return { ...afresh(state, "play"), human, flipped: human === "b" };
}
