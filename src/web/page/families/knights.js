// Knight Break.

import { cellName, coordinates, range, write } from "../notation.js";
import { en, some } from "../words/en.js";
import { ru } from "../words/ru.js";
import { jumps as ruJumps, some as ruSome, turns as ruTurns } from "../words/ru-numbers.js";

/** @import { Row } from "../api.js" */
/** @import { Setup, Shape } from "../notation.js" */
/** @import { Dial, Family } from "./index.js" */

/** @typedef {{width: number, height: number, rows: number, jumps: number}} Variant */

/** @type {Record<"files" | "ranks" | "jumps", [number, number]>} */
export const LIMITS = { files: [3, 8], ranks: [4, 8], jumps: [1, 3] };

/** @type {(number: number, range: [number, number]) => boolean} */
const within = (number, [least, most]) => least <= number && number <= most;

/**
 * @param {Shape} shape
 * @param {number} rows
 */
function startingMen(shape, rows) {
  const men = new Map();
  for (const rank of range(rows)) {
    for (const file of range(shape.width)) {
      men.set(cellName(shape, 0, file, rank), "N");
      men.set(cellName(shape, 0, file, shape.height - 1 - rank), "n");
    }
  }
  return men;
}

/** @param {Setup} setup The rows of each side, if the men stand as at a start, and else 0. */
function startingRows({ shape, men }) {
  const rows = Math.floor(men.size / (2 * shape.width));
  const start = startingMen(shape, rows);
  return [...men].every(([cell, man]) => start.get(cell) === man) ? rows : 0;
}

/** @param {Variant} variant */
export function nameOf({ width, height, rows, jumps }) {
  return `${width}x${height}${rows > 1 ? `r${rows}` : ""}${jumps > 1 ? `j${jumps}` : ""}`;
}

/** @param {Variant} variant */
export function startOf({ width, height, rows, jumps }) {
  const shape = { levels: 1, width, height };
  const men = startingMen(shape, rows);
  return write({ family: knights, shape, men, side: "w", jumps, jumpsLeft: jumps });
}

/** @param {Setup} setup A start is symmetric, so it is worth the same to whichever side moves. */
function gameStartingAt(setup) {
  const [{ shape, jumps, jumpsLeft }, rows] = [setup, startingRows(setup)];
  return rows > 0 && jumpsLeft === jumps ? nameOf({ ...shape, rows, jumps }) : null;
}

/**
 * A start position grows with the board. Any other keeps the men that still fit.
 * @param {Setup} setup
 * @param {Partial<Shape>} change
 */
function resized(setup, change) {
  const shape = { ...setup.shape, ...change };
  const rows = Math.min(startingRows(setup), Math.floor(shape.height / 2));
  if (rows > 0) return { ...setup, shape, men: startingMen(shape, rows) };
  const kept = [...setup.men].filter(([cell]) => {
    const { file, rank } = coordinates(cell);
    return file < shape.width && rank < shape.height;
  });
  return { ...setup, shape, men: new Map(kept) };
}

/** @param {Setup} setup */
function dials(setup) {
  const { shape, jumps, jumpsLeft } = setup;
  /** @type {(id: Dial["id"], range: Dial["range"], chosen: number, turned: Dial["turned"]) => Dial} */
  const dial = (id, range, chosen, turned) => ({ id, range, chosen, turned });
  const left = dial("left", [1, jumps], jumpsLeft, (jumpsLeft) => ({ ...setup, jumpsLeft }));
  return [
    dial("files", LIMITS.files, shape.width, (width) => resized(setup, { width })),
    dial("ranks", LIMITS.ranks, shape.height, (height) => resized(setup, { height })),
    dial("jumps", LIMITS.jumps, jumps, (jumps) => ({ ...setup, jumps, jumpsLeft: jumps })),
    ...(jumps > 1 ? [left] : []),
  ];
}

/** @type {(words: typeof en, row: Row, rows: Row[]) => string} */
function partOfTurn(words, row, rows) {
  const jumps = Math.max(...rows.map(({ jumps_left = 1 }) => jumps_left));
  return jumps > 1 ? `, ${words.jumpsLeft(row.jumps_left ?? 1, jumps)}` : "";
}

/** @type {Family} */
export const knights = {
  name: "knights",
  game: "",
  men: "N",
  sample: "nnnn/4/4/NNNN w",
  games: ["4x4", "4x4j2", "4x4j3", "5x5", "5x5r2", "8x8r4j3"],
  fits: ({ levels, width, height }) =>
    levels === 1 && within(width, LIMITS.files) && within(height, LIMITS.ranks),
  arrows: true,
  searched: true,
  rays: () => [],
  dials,
  series: (table) => table.replace(/-k\d+$/, ""),
  isPartial: (game) => game.includes("k"),
  gameStartingAt,
  words: {
    en: {
      title: "Knight Break",
      variant: ({ shape, jumps }) =>
        `${shape.width}×${shape.height}${jumps > 1 ? `, ${jumps} jumps a turn` : ""}`,
      rules: [
        "Knights jump as in chess, in any direction.",
        "Land on an empty square of the far rank, and you win.",
        "Land on an enemy knight, and both leave the board. That does not win, even on the far rank.",
        "A turn is exactly one, two or three jumps, as the game sets. You cannot pass or stop early.",
        "A bare board is a draw, and so is endless play.",
      ],
      won: "A knight has reached the far rank.",
      drawn: "The board is bare.",
      distance: (jumps, bound) => `in ${bound ? "at most " : ""}${some(jumps, "jump")}`,
      span: (jumps) => some(jumps, "jump"),
      turns: (turns) => some(turns, "turn"),
      task: (turns) => `Win in ${some(turns, "turn")}`,
      unit: "A number counts the jumps of both sides until the game is won.",
      axis: "Distance to the end, in jumps",
      names:
        "In 5x6r2j3, 5x6 is the board, r2 is two rows of knights a side, and j3 is three jumps a " +
        "turn. k4 is up to four knights a side.",
      row: (row, rows) => `${some(row.knights ?? 0, "knight")} a side${partOfTurn(en, row, rows)}`,
    },
    ru: {
      title: "Knight Break",
      variant: ({ shape, jumps }) =>
        `${shape.width}×${shape.height}${jumps > 1 ? `, ${ruJumps(jumps)} за ход` : ""}`,
      rules: [
        "Кони прыгают как в шахматах, в любую сторону.",
        "Побеждает тот, чей конь встал на свободное поле последней горизонтали.",
        "При взятии с доски уходят оба коня. Взятие не приносит победы даже на последней горизонтали.",
        "Ход — это ровно один, два или три прыжка, смотря по варианту. Пропустить прыжок нельзя.",
        "Пустая доска — ничья. Бесконечная игра — тоже.",
      ],
      won: "Конь прорвался на последнюю горизонталь.",
      drawn: "На доске не осталось коней.",
      distance: (jumps, bound) => `${bound ? "не более чем " : ""}за ${ruJumps(jumps)}`,
      span: ruJumps,
      turns: ruTurns,
      task: (turns) => `Выиграйте за ${ruTurns(turns)}`,
      unit: "Число — сколько прыжков сделают обе стороны до конца партии.",
      axis: "Сколько прыжков до конца партии",
      names:
        "В записи 5x6r2j3: 5x6 — доска, r2 — по два ряда коней, j3 — три прыжка за ход. " +
        "k4 — до четырёх коней у каждой стороны.",
      row: (row, rows) =>
        `по ${ruSome(row.knights ?? 0, "коню", "коня", "коней")}${partOfTurn(ru, row, rows)}`,
    },
  },
};
