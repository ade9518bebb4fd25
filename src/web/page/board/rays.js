// The lines along which a man of the cube or of chess acts, for lighting them on the board.

import { cellName, coordinates, isCube } from "../notation.js";

/** @import { Setup } from "../notation.js" */

/**
 * How many coordinates change in one step of each man: 1 through a face, 2 through an edge and 3
 * through a vertex. A pawn moves in one of its ways and captures in the other.
 * @type {Record<string, Record<string, number[]>>}
 */
const AXES = {
  km1: { R: [1], B: [2], N: [3], Q: [1, 2], K: [1, 2], P: [1, 2] },
  km2: { R: [1], B: [3], N: [2], Q: [1, 3], K: [1, 3], P: [1, 3] },
  chess: { R: [1], B: [2], Q: [1, 2], K: [1, 2] },
};

const UNIT = [-1, 0, 1];
const STEPS = UNIT.flatMap((z) => UNIT.flatMap((x) => UNIT.map((y) => ({ z, x, y }))));

/**
 * The cells on the rays of a man, up to and including the first that is occupied.
 * @param {Setup} setup
 * @param {string} cell
 */
export function rays({ family, shape, men }, cell) {
  const man = men.get(cell)?.toUpperCase() ?? "";
  const { level, file, rank } = coordinates(cell);
  const reach = "QRB".includes(man) ? shape.width : 1;
  const lit = [];
  for (const { z, x, y } of STEPS) {
    const axes = Math.abs(z) + Math.abs(x) + Math.abs(y);
    if (!AXES[family]?.[man]?.includes(axes) || (z !== 0 && !isCube(family))) continue;
    for (let far = 1; far <= reach; far++) {
      /** @type {[number, number, number]} */
      const at = [level + far * z, file + far * x, rank + far * y];
      if (at.some((coordinate) => coordinate < 0 || coordinate >= shape.width)) break;
      const name = cellName(shape, ...at);
      lit.push(name);
      if (men.has(name)) break;
    }
  }
  return lit;
}
