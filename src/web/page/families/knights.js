// Knight Break.

import { cellName, coordinates, range } from "../notation.js";
import { en, some } from "../words/en.js";
import { ru, jumps as ruJumps, some as ruSome } from "../words/ru.js";

/** @import { Row } from "../api.js" */
/** @import { Setup, Shape } from "../notation.js" */
/** @import { Dial, Family } from "./index.js" */

/** @type {Record<"files" | "ranks" | "jumps", [number, number]>} */
const LIMITS = { files: [3, 8], ranks: [4, 8], jumps: [1, 3] };

/** @type {(number: number, range: [number, number]) => boolean} */
const within = (number, [least, most]) => least <= number && number <= most;

/** @param {Shape} shape One rank of knights a side. */
function startingMen(shape) {
  const men = new Map();
  for (const file of range(shape.width)) {
    men.set(cellName(shape, 0, file, 0), "N").set(cellName(shape, 0, file, shape.height - 1), "n");
  }
  return men;
}

/**
 * A start position grows with the board. Any other keeps the men that still fit.
 * @param {Setup} setup
 * @param {Partial<Shape>} change
 */
function resized(setup, change) {
  const shape = { ...setup.shape, ...change };
  const [start, men] = [startingMen(setup.shape), [...setup.men]];
  if (men.length === start.size && men.every(([cell, man]) => start.get(cell) === man)) {
    return { ...setup, shape, men: startingMen(shape) };
  }
  const kept = men.filter(([cell]) => {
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
      unit: "A number counts the jumps of both sides until the game is won.",
      axis: "Distance to the end, in jumps",
      names:
        "5x5r2j3 is a 5×5 board, 2 ranks of knights a side and 3 jumps a turn; k4 is up to 4 knights.",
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
      unit: "Число — сколько прыжков сделают обе стороны до конца партии.",
      axis: "Сколько прыжков до конца партии",
      names:
        "5x5r2j3 — доска 5×5, по 2 ряда коней и 3 прыжка за ход; k4 — до 4 коней у каждой стороны.",
      row: (row, rows) =>
        `по ${ruSome(row.knights ?? 0, "коню", "коня", "коней")}${partOfTurn(ru, row, rows)}`,
    },
  },
};
