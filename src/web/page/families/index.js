// The families of games that the page can draw. All that it knows of one is in that one's file.
// Which family a position or a table belongs to is for the server to say.

import { t } from "../words/language.js";
import { chess, km1, km2 } from "./cube.js";
import { knights } from "./knights.js";

/** @import { Row } from "../api.js" */
/** @import { Setup, Shape } from "../notation.js" */

/**
 * @typedef {object} Family
 * @property {string} name As the server calls it.
 * @property {string} game What `game` must be, in a link or a request, to read its positions.
 * @property {string} men The capital letter of each kind of man. The first stands for a side.
 * @property {string} sample A position to start from.
 * @property {(game: string) => string} [example] A position of a game that has no start.
 * @property {string[]} games Those that the chooser offers even if they have no tables.
 * @property {(shape: Shape) => boolean} fits Whether it has a board of this shape.
 * @property {boolean} arrows Whether moves are drawn as lines, rather than marked on their cells.
 * @property {boolean} searched Whether the server's search stands in for missing tables.
 * @property {(setup: Setup, cell: string) => string[]} rays The cells that a selected man lights.
 * @property {(setup: Setup) => Dial[]} dials The numbers that the editor lets one change.
 * @property {(table: string) => string} series Tables of one series are listed as one game.
 * @property {(game: string) => boolean} isPartial Whether a game is only a step to a larger one.
 * @property {(setup: Setup) => string | null} [gameStartingAt] Its name in the published results.
 * @property {{en: Words, ru: Words}} words
 */
/**
 * @typedef {object} Dial
 * @property {keyof typeof t.dials} id
 * @property {[number, number]} range
 * @property {number} chosen
 * @property {(number: number) => Setup} turned
 */
/**
 * @typedef {object} Words
 * @property {string} title
 * @property {(setup: Setup) => string} [variant] What follows the title over a board.
 * @property {string[]} rules
 * @property {string} won How a game is won.
 * @property {string} drawn How one ends in a draw.
 * @property {(distance: number, bound: boolean) => string} distance What follows "White wins".
 * @property {(distance: number) => string} span A distance with its unit.
 * @property {(turns: number) => string} turns So many turns of one side.
 * @property {(turns: number) => string} task What a puzzle asks.
 * @property {string} unit What a distance counts.
 * @property {string} axis The same over a chart.
 * @property {string} names How to read its games' names.
 * @property {(row: Row, rows: Row[]) => string} row The name of a row of counts.
 */

export const FAMILIES = [knights, km1, km2, chess];

/** @param {string} name The server may have families that are not here. */
export function familyNamed(name) {
  return FAMILIES.find((family) => family.name === name);
}

/** @param {Family} family */
export function wordsOf({ words }) {
  return t.code === "ru" ? words.ru : words.en;
}

/** @param {string} name */
export function titleOf(name) {
  const family = familyNamed(name);
  return family ? wordsOf(family).title : name;
}
