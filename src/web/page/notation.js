// Positions as text and as men on cells, in the kind of FEN that all families here share.
// What is legal is for the server alone to say.

/** @import { Family } from "./families/index.js" */

/** @typedef {"w" | "b"} Side */
/** @typedef {{levels: number, width: number, height: number}} Shape */
/**
 * @typedef {object} Setup
 * @property {Family} family
 * @property {Shape} shape
 * @property {Map<string, string>} men The letter of the man on each cell that has one.
 * @property {Side} side
 * @property {number} jumpsLeft
 * @property {number} jumps
 */

/** @type {(man: string) => Side} */
export const sideOf = (man) => (man === man.toUpperCase() ? "w" : "b");

/** @type {(side: Side) => Side} */
export const opponent = (side) => (side === "w" ? "b" : "w");

/**
 * @param {Shape} shape
 * @param {number} level
 * @param {number} file
 * @param {number} rank
 */
export function cellName(shape, level, file, rank) {
  return `${shape.levels > 1 ? level + 1 : ""}${String.fromCharCode(97 + file)}${rank + 1}`;
}

/** @param {string} cell Such as `c2` or `1a4`. The coordinates count from 0. */
export function coordinates(cell) {
  return {
    level: cell.length > 2 ? Number(cell[0]) - 1 : 0,
    file: cell.charCodeAt(cell.length - 2) - 97,
    rank: Number(cell.at(-1)) - 1,
  };
}

/** @param {string} move Such as `a1c2` or `1a21a3`. */
export function ends(move) {
  return { from: move.slice(0, move.length / 2), to: move.slice(move.length / 2) };
}

/**
 * A move as people write it, such as `a1–c2` or `Q1a1×3a3`.
 * @param {Setup} setup
 * @param {string} move
 * @param {Record<string, string>} letters What to call each man.
 */
export function moveText(setup, move, letters) {
  const { from, to } = ends(move);
  const letter = setup.family.men.length > 1 && letters[setup.men.get(from)?.toUpperCase() ?? ""];
  return `${letter || ""}${from}${setup.men.has(to) ? "×" : "–"}${to}`;
}

/**
 * Reads a position that can be drawn, legal or not.
 * @param {Family} family
 * @param {string} text
 * @returns {Setup | null}
 */
export function tryRead(family, text) {
  const [board = "", side = "w", turn = ""] = text.trim().split(/[\s_]+/, 3);
  const dots = board.slice(0, 200).replace(/\d/g, (digit) => ".".repeat(Number(digit)));
  const levels = dots.split("|").map((level) => level.split("/").reverse());
  const height = levels[0]?.length ?? 0;
  const shape = { levels: levels.length, width: levels[0]?.[0]?.length ?? 0, height };
  const row = new RegExp(`^[.${family.men}]{${shape.width}}$`, "i");
  const even = levels.every((rows) => rows.length === height && rows.every((it) => row.test(it)));
  if (!even || !family.fits(shape)) return null;

  const men = new Map();
  for (const [level, rows] of levels.entries()) {
    for (const [rank, letters] of rows.entries()) {
      for (const [file, letter] of [...letters].entries()) {
        if (letter !== ".") men.set(cellName(shape, level, file, rank), letter);
      }
    }
  }
  const [, left = 1, jumps = 1] = /^([123])\/([123])$/.exec(turn) ?? [];
  const mover = /^b/i.test(side) ? "b" : "w";
  return { family, shape, men, side: mover, jumpsLeft: Number(left), jumps: Number(jumps) };
}

/** @param {number} length The numbers from 0 up to it. */
export function range(length) {
  return Array.from({ length }, (_, index) => index);
}

/** @type {(least: number, most: number) => number[]} */
export const between = (least, most) => range(most + 1).slice(least);

/** @param {Setup} setup */
export function write({ shape, men, side, jumpsLeft, jumps }) {
  /** @type {(level: number, rank: number) => string} */
  const row = (level, rank) =>
    range(shape.width)
      .map((file) => men.get(cellName(shape, level, file, rank)) ?? ".")
      .join("")
      .replace(/\.+/g, (dots) => String(dots.length));
  const ranks = range(shape.height).reverse();
  const levels = range(shape.levels).map((level) => ranks.map((at) => row(level, at)).join("/"));
  return `${levels.join("|")} ${side}${jumps > 1 ? ` ${jumpsLeft}/${jumps}` : ""}`;
}
