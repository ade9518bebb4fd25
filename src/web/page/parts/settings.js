// The editor's lists: the game, the size of the board and the turn.

import { choice, html } from "../dom.js";
import { cellName, coordinates, FAMILIES, isCube, range, read } from "../notation.js";
import { t } from "../words/language.js";

/** @import { Family, Setup, Shape, Side } from "../notation.js" */

/**
 * A position to start from in each family.
 * @type {Record<Family, string>}
 */
export const SAMPLES = {
  knights: "nnnn/4/4/NNNN w",
  km1: "5/5/5/5/5|5/5/5/2Q2/5|5/5/5/5/5|5/5/5/3K1/5|5/5/5/5/2k2 w",
  km2: "5/5/5/5/K4|5/5/5/1Q3/5|5/5/5/5/5|5/2k2/5/5/5|5/5/5/5/5 w",
  chess: "8/8/8/4k3/8/8/8/R3K3 w",
};

/**
 * The start of Knight Break on a board of this shape, with one rank of knights a side.
 * @param {Setup} setup
 * @param {Shape} shape
 */
function restarted(setup, shape) {
  const men = new Map();
  for (const file of range(shape.width)) {
    men.set(cellName(shape, 0, file, 0), "N").set(cellName(shape, 0, file, shape.height - 1), "n");
  }
  return { ...setup, shape, men };
}

/**
 * A start position grows with the board. Any other keeps the men that still fit.
 * @param {Setup} setup
 * @param {Shape} shape
 */
function resized(setup, shape) {
  const start = restarted(setup, setup.shape).men;
  const men = [...setup.men];
  if (men.length === start.size && men.every(([cell, man]) => start.get(cell) === man)) {
    return restarted(setup, shape);
  }
  const kept = men.filter(([cell]) => {
    const { file, rank } = coordinates(cell);
    return file < shape.width && rank < shape.height;
  });
  return { ...setup, shape, men: new Map(kept) };
}

/**
 * @param {Setup} setup
 * @param {(setup: Setup) => void} change
 */
export function settings(setup, change) {
  const { family, shape, side, jumps, jumpsLeft } = setup;
  /** @type {Side[]} */
  const sides = ["w", "b"];
  const lists = [
    choice(
      {
        id: "family",
        label: t.game,
        options: FAMILIES,
        chosen: family,
        name: (it) => t.families[it],
      },
      (it) =>
        change(isCube(it) && isCube(family) ? { ...setup, family: it } : read(it, SAMPLES[it])),
    ),
    choice(
      { id: "side", label: t.sideToMove, options: sides, chosen: side, name: (it) => t.sides[it] },
      (side) => change({ ...setup, side }),
    ),
  ];
  /**
   * @param {keyof typeof t.numbers} id
   * @param {number} from
   * @param {number} to
   * @param {number} chosen
   * @param {(number: number) => Setup} changed
   */
  const addNumbers = (id, from, to, chosen, changed) => {
    const options = range(to + 1).slice(from);
    lists.push(choice({ id, label: t.numbers[id], options, chosen }, (it) => change(changed(it))));
  };
  if (family === "knights") {
    addNumbers("files", 3, 8, shape.width, (width) => resized(setup, { ...shape, width }));
    addNumbers("ranks", 4, 8, shape.height, (height) => resized(setup, { ...shape, height }));
    addNumbers("jumps", 1, 3, jumps, (jumps) => ({ ...setup, jumps, jumpsLeft: jumps }));
    if (jumps > 1)
      addNumbers("left", 1, jumps, jumpsLeft, (jumpsLeft) => ({ ...setup, jumpsLeft }));
  }
  return html("div", { class: "settings" }, ...lists);
}
