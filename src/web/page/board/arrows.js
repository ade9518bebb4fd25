// Every jump of a Knight Break position at once: a line from the knight to a label of its value.

import { svg } from "../dom.js";
import { ends } from "../notation.js";
import { brief } from "../parts/worth.js";

/** @import { Move } from "../report.js" */
/** @import { Grid } from "./grid.js" */

/** The drawing's units to a square. */
const SQUARE = 100;

/**
 * A label lies in the target square, on the side that the knight comes from. These offsets, for
 * jumps of one and of two squares along an axis, keep all eight labels of a square apart.
 */
const ACROSS = [0, 18, 31];
const DOWN = [0, 13, 37];

/**
 * @param {Grid} grid
 * @param {Move[]} moves Those of known worth are drawn. The best come first.
 * @param {(move: Move) => void} play
 */
export function arrows(grid, moves, play) {
  const [lines, labels] = [svg("g"), svg("g")];
  const best = moves[0]?.worth;
  for (const move of moves.toReversed()) {
    if (!move.worth) continue;
    const [from, to] = [grid.place(ends(move.move).from), grid.place(ends(move.move).to)];
    const [dx, dy] = [from.x - to.x, from.y - to.y];
    const x = (to.x + 0.5) * SQUARE + Math.sign(dx) * (ACROSS[Math.abs(dx)] ?? 0);
    const y = (to.y + 0.5) * SQUARE + Math.sign(dy) * (DOWN[Math.abs(dy)] ?? 0);
    const [x1, y1] = [(from.x + 0.5) * SQUARE - 15 * dx, (from.y + 0.5) * SQUARE - 15 * dy];
    const text = brief(move.worth);
    const isBest = best && !best.bound && text === brief(best);
    const traits = { class: `${move.worth.value}${isBest ? " best" : ""}`, "data-move": move.move };
    lines.append(svg("line", { ...traits, x1, y1, x2: x, y2: y }));
    labels.append(
      svg(
        "g",
        { ...traits, transform: `translate(${x} ${y})`, click: () => play(move) },
        svg("rect", { x: -17.5, y: -11, width: 35, height: 22, rx: 7 }),
        svg("text", { class: text.length > 3 && "long", y: 5 }, text),
      ),
    );
  }
  const viewBox = `0 0 ${grid.shape.width * SQUARE} ${grid.shape.height * SQUARE}`;
  return svg("svg", { class: "arrows", viewBox, "aria-hidden": "true" }, lines, labels);
}
