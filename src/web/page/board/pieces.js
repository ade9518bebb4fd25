// The men, drawn on a square of 100 by 100.

import { svg } from "../dom.js";
import { sideOf } from "../notation.js";

const BASE = "M27 79h46q5 0 5 5v5H22v-5q0-5 5-5z";

/**
 * Each man's outline, and the lines that are drawn on it.
 * @type {Record<string, [string, string]>}
 */
const DRAWINGS = {
  N: [
    "M30 79c0-14 12-19 17-30-4 3-9 4-13 6-3 2-4 6-9 5s-10-5-8-10c3-6 9-13 12-20 2-5 6-8 10-9l1-11" +
      " 9 8c21 1 30 26 24 61z",
    "M36 33l2-1M23 52l1-1M55 27c10 7 13 24 11 44",
  ],
  K: [
    "M47 8h6v7h7v6h-7v12h-6V21h-7v-6h7zM32 79l-2-13C14 50 22 36 34 36c3 0 5 1 7 2 2-9 16-9 18 0" +
      " 2-1 4-2 7-2 12 0 20 14 4 30l-2 13z",
    "M37 69h26M50 44v17",
  ],
  Q: [
    "M31 79l-2-13-12-35 17 18 3-29 13 26 13-26 3 29 17-18-12 35-2 13zM17 22a5 5 0 1 0 .1 0z" +
      "M37 11a5 5 0 1 0 .1 0zM63 11a5 5 0 1 0 .1 0zM83 22a5 5 0 1 0 .1 0z",
    "M36 68h28",
  ],
  R: ["M31 79l4-39-8-7V16h11v8h7v-8h10v8h7v-8h11v17l-8 7 4 39z", "M40 40h20M39 70h22"],
  B: [
    "M35 79l4-13C24 55 32 35 50 21c18 14 26 34 11 45l4 13zM50 10a5.5 5.5 0 1 0 .1 0z",
    "M57 38l-8 13M44 67h12",
  ],
  P: ["M32 79c8-7 11-15 12-24h-8v-6h7a13 13 0 1 1 14 0h7v6h-8c1 9 4 17 12 24z", ""],
};

/** @param {string} man A letter of the notation: a capital for White. */
export function piece(man) {
  const [outline, lines] = DRAWINGS[man.toUpperCase()] ?? ["", ""];
  return svg(
    "svg",
    { class: `piece ${sideOf(man)}`, viewBox: "0 0 100 100", "aria-hidden": "true" },
    svg("path", { d: outline }),
    svg("path", { d: BASE }),
    svg("path", { class: "lines", d: lines }),
  );
}
