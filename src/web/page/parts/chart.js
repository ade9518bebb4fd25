// Positions by distance: wins rise from the axis and losses hang from it.

import { html, svg } from "../dom.js";
import { range } from "../notation.js";
import { count, t } from "../words/language.js";
import { dataTable } from "./data-table.js";
import { SIGNS } from "./worth.js";

/** @import { Bar } from "../api.js" */

const LEFT = 40;
/** Room for the last distance, and for the names above and below the bars. */
const RIGHT = 12;
const MARGIN = 28;
/** The height of each half, and of the band of distances between them. */
const HALF = 130;
const BAND = 22;
const DIGIT = 8;
const ZERO = { win: MARGIN + HALF, loss: MARGIN + HALF + BAND };
const DIRECTION = { win: -1, loss: 1 };

/** @param {number} power */
function powerOfTen(power) {
  const raised = [...String(power)].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)]).join("");
  return power < 3 ? String(10 ** power) : `10${raised}`;
}

/**
 * @param {Bar[]} bars
 * @param {string} caption
 * @param {number} width In pixels.
 */
export function chart(bars, caption, width) {
  const [first, last] = [bars[0]?.distance, bars.at(-1)?.distance];
  if (first === undefined || last === undefined) return [];
  const most = Math.max(10, ...bars.flatMap(({ wins, losses }) => [wins, losses]));
  const decades = Math.ceil(Math.log10(most));
  // The scale starts below 1, so that a single position has a bar.
  const length = (/** @type {number} */ number) =>
    (HALF * (Math.log10(number) + 0.3)) / (decades + 0.3);
  const step = (width - LEFT - RIGHT) / (last - first + 1);
  const middle = (/** @type {number} */ distance) => LEFT + (distance - first + 0.5) * step;

  const viewBox = `0 0 ${width} ${ZERO.loss + HALF + MARGIN}`;
  const drawing = svg("svg", { class: "chart", viewBox, role: "img", "aria-label": caption });
  for (const value of /** @type {const} */ (["win", "loss"])) {
    for (const power of range(decades + 1).filter((it) => decades < 7 || it % 2 === 0)) {
      const y = ZERO[value] + DIRECTION[value] * length(10 ** power);
      drawing.append(
        svg("line", { x1: LEFT, x2: width, y1: y, y2: y }),
        svg("text", { class: "scale", x: LEFT - 6, y: y + 4 }, powerOfTen(power)),
      );
    }
    for (const { distance, wins, losses } of bars) {
      const number = value === "win" ? wins : losses;
      if (number === 0) continue;
      const [height, thickness] = [length(number), Math.min(step * 0.8, 44)];
      const y = ZERO[value] - (value === "win" ? height : 0);
      const tip = svg(
        "title",
        {},
        `${t.valueIn(t.values[value], distance, false)}: ${count(number)}`,
      );
      const x = middle(distance) - thickness / 2;
      drawing.append(svg("rect", { class: value, x, y, width: thickness, height }, tip));
    }
    const y = value === "win" ? MARGIN - 10 : ZERO.loss + HALF + MARGIN - 6;
    drawing.append(
      svg("text", { class: "name", x: LEFT, y }, `${SIGNS[value]} ${t.columns[value]}`),
    );
  }
  // A side that moves may win only at odd distances, so the labels go by the bars, longest first.
  const room = DIGIT * String(last).length + 6;
  let taken = Infinity;
  for (const { distance, wins, losses } of bars.toReversed()) {
    if (wins + losses === 0 || middle(distance) > taken - room) continue;
    taken = middle(distance);
    drawing.append(
      svg("text", { class: "distance", x: taken, y: ZERO.loss - 7 }, String(distance)),
    );
  }

  const rows = bars.map(({ distance, wins, losses }) => [distance, wins, losses].map(count));
  const figures = dataTable(caption, [t.columns.distance, t.columns.win, t.columns.loss], rows);
  return [
    html("h2", {}, caption),
    html("p", { class: "hint" }, t.logarithmic),
    drawing,
    html("details", {}, html("summary", {}, t.asFigures), figures),
  ];
}
