// The two games of Kubus Magikus, and pawnless chess, which is the same on one level.

import { cellName, coordinates, tryRead, write } from "../notation.js";
import { en, some } from "../words/en.js";
import { ru } from "../words/ru.js";
import { some as ruSome, turns } from "../words/ru-numbers.js";

/** @import { Setup } from "../notation.js" */
/** @import { Family, Words } from "./index.js" */

const UNIT = [-1, 0, 1];
const STEPS = UNIT.flatMap((z) => UNIT.flatMap((x) => UNIT.map((y) => ({ z, x, y }))));

/**
 * The cells on the rays of a man, up to and including the first that is occupied.
 * @param {Record<string, number[]>} axes How many coordinates change in one step of each man:
 *   1 through a face, 2 through an edge and 3 through a vertex.
 * @returns {(setup: Setup, cell: string) => string[]}
 */
const raysAlong =
  (axes) =>
  ({ shape, men }, cell) => {
    const man = men.get(cell)?.toUpperCase() ?? "";
    const { level, file, rank } = coordinates(cell);
    const reach = "QRB".includes(man) ? shape.width : 1;
    const lit = [];
    for (const { z, x, y } of STEPS) {
      if (!axes[man]?.includes(Math.abs(z) + Math.abs(x) + Math.abs(y))) continue;
      for (let far = 1; far <= reach; far++) {
        /** @type {[number, number, number]} */
        const at = [level + far * z, file + far * x, rank + far * y];
        if (at[0] >= shape.levels || at.some((it) => it < 0 || it >= shape.width)) break;
        const name = cellName(shape, ...at);
        lit.push(name);
        if (men.has(name)) break;
      }
    }
    return lit;
  };

/**
 * An ending's men in two opposite corners, where neither king is in check.
 * @this {Family}
 * @param {string} game Such as `km1:KQvKR`.
 */
function example(game) {
  const setup = tryRead(this, this.sample);
  if (!setup) return this.sample;
  const [, white = "K", black = "K"] = /:(\w+)v(\w+)/.exec(game) ?? [];
  const [{ shape }, last, men] = [setup, setup.shape.width - 1, new Map()];
  for (const [file, man] of [...white].entries()) men.set(cellName(shape, 0, file, 0), man);
  for (const [file, man] of [...black.toLowerCase()].entries()) {
    men.set(cellName(shape, shape.levels - 1, last - file, last), man);
  }
  return write({ ...setup, men });
}

/** @type {Omit<Words, "title" | "rules">} */
const EN = {
  won: "Checkmate.",
  drawn: "Stalemate.",
  distance: (plies) => `Mate in ${some(Math.ceil(plies / 2), "move")} (${EN.span(plies)})`,
  span: (plies) => some(plies, "ply", "plies"),
  turns: (moves) => some(moves, "move"),
  task: (moves) => `Mate in ${some(moves, "move")}`,
  unit: "A number counts the moves of both sides until mate.",
  axis: "Distance to mate, in plies",
  names: "KQvKR is king and queen against king and rook. B is a bishop, N a knight, P a pawn.",
  row: ({ material, side = "w" }) => `${material}, ${en.toMove[side]}`,
};

/** @type {typeof EN} */
const RU = {
  won: "Мат.",
  drawn: "Пат.",
  distance: (plies) => `Мат в ${turns(Math.ceil(plies / 2))} (${RU.span(plies)})`,
  span: (plies) => ruSome(plies, "полуход", "полухода", "полуходов"),
  turns,
  task: (moves) => `Дайте мат в ${turns(moves)}`,
  unit: "Число — сколько полуходов осталось до мата.",
  axis: "Сколько полуходов до мата",
  names: "KQvKR — король и ферзь против короля и ладьи. B — слон, N — конь, P — пешка.",
  row: ({ material, side = "w" }) => `${material}, ${ru.toMove[side].toLowerCase()}`,
};

/** @type {Pick<Family, "arrows" | "searched" | "dials" | "series" | "isPartial" | "example">} */
const COMMON = {
  arrows: false,
  searched: false,
  dials: () => [],
  series: (table) => table,
  isPartial: () => false,
  example,
};

/**
 * @param {number} number
 * @param {{bishop: number, knight: number}} axes
 * @param {{en: string, ru: string}} steps The same in words.
 * @param {string} sample
 * @returns {Family}
 */
function kubusMagikus(number, { bishop, knight }, steps, sample) {
  const [name, title, both] = [`km${number}`, `Kubus Magikus ${number}`, [1, bishop]];
  const rules = {
    en: [
      "Chess in a cube of 5×5×5 cells, shown as five levels. Checkmate wins.",
      steps.en,
      "The queen moves as rook and bishop, and the king makes one step of the queen.",
      "A pawn moves one rook step in any direction, and captures one bishop step. It never promotes.",
      "Select any man to light its rays on all levels.",
    ],
    ru: [
      "Шахматы в кубе 5×5×5; куб показан как пять уровней. Цель — поставить мат.",
      steps.ru,
      "Ферзь ходит как ладья и как слон, король — на один шаг ферзя.",
      "Пешка ходит на один шаг ладьи в любую сторону, а бьёт на один шаг слона. Превращения нет.",
      "Выберите любую фигуру — её лучи подсветятся на всех уровнях.",
    ],
  };
  return {
    ...COMMON,
    name,
    game: name,
    men: "KQRBNP",
    sample,
    games: [name],
    fits: ({ levels, width, height }) => levels === 5 && width === 5 && height === 5,
    rays: raysAlong({ R: [1], B: [bishop], N: [knight], Q: both, K: both, P: both }),
    words: { en: { ...EN, title, rules: rules.en }, ru: { ...RU, title, rules: rules.ru } },
  };
}

export const km1 = kubusMagikus(
  1,
  { bishop: 2, knight: 3 },
  {
    en: "A rook slides through faces and a bishop through edges. A knight steps through a vertex.",
    ru: "Ладья идёт через грани, слон — через рёбра. Конь шагает через вершину.",
  },
  "5/5/5/5/5|5/5/5/2Q2/5|5/5/5/5/5|5/5/5/3K1/5|5/5/5/5/2k2 w",
);

export const km2 = kubusMagikus(
  2,
  { bishop: 3, knight: 2 },
  {
    en: "A rook slides through faces and a bishop through vertices. A knight steps through an edge.",
    ru: "Ладья идёт через грани, слон — через вершины. Конь шагает через ребро.",
  },
  "5/5/5/5/K4|5/5/5/1Q3/5|5/5/5/5/5|5/2k2/5/5/5|5/5/5/5/5 w",
);

/** @type {Family} */
export const chess = {
  ...COMMON,
  name: "chess",
  game: "chess",
  men: "KQRBN",
  sample: "8/8/8/4k3/8/8/8/R3K3 w",
  games: ["chess:KRvK"],
  fits: ({ levels, width, height }) => levels === 1 && width === 8 && height === 8,
  rays: raysAlong({ R: [1], B: [2], Q: [1, 2], K: [1, 2] }),
  words: {
    en: {
      ...EN,
      title: "Pawnless chess",
      rules: ["Ordinary chess without pawns, castling or the 50-move rule."],
    },
    ru: {
      ...RU,
      title: "Шахматы без пешек",
      rules: ["Обычные шахматы без пешек, рокировки и правила 50 ходов."],
    },
  },
};
