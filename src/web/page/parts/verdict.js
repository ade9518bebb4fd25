// Who wins, whose turn it is and how much of it is left.

import { piece } from "../board/pieces.js";
import { html } from "../dom.js";
import { range } from "../notation.js";
import { winner } from "../report.js";
import { t } from "../words/language.js";

/** @import { Child } from "../dom.js" */
/** @import { Setup, Side } from "../notation.js" */
/** @import { Report, Worth } from "../report.js" */

/**
 * @param {Setup} setup
 * @param {Side | "=" | "?"} emblem The side whose man is shown, or a sign.
 * @param {string} headline
 * @param {Child[]} details
 */
export function announcement({ family }, emblem, headline, ...details) {
  const man = family === "knights" ? "N" : "K";
  const picture = { w: piece(man), b: piece(man.toLowerCase()), "=": "=", "?": "?" }[emblem];
  return [
    html("div", { class: "emblem", "aria-hidden": "true" }, picture),
    html("div", {}, html("h2", {}, headline), ...details.map((it) => it && html("p", {}, it))),
  ];
}

/** @param {Setup} setup */
export function turn({ side, jumps, jumpsLeft }) {
  const pips = range(jumps).map((pip) => html("i", { class: pip < jumpsLeft && "left" }));
  return html(
    "span",
    { class: "turn" },
    html("i", { class: `disc ${side}` }),
    t.toMove[side],
    jumps > 1 && html("span", { class: "pips" }, ...pips, t.jumpsLeft(jumpsLeft, jumps)),
  );
}

/**
 * How a finished game ended.
 * @param {Setup} setup
 * @param {Side | null} won
 */
export function ending({ family }, won) {
  if (family === "knights") return won ? t.brokeThrough : t.bareBoard;
  return won ? t.checkmate : t.stalemate;
}

/**
 * @param {Setup} setup
 * @param {Worth} worth
 */
function outlook({ family }, { distance, bound }) {
  if (distance === null) return t.noForcedWin;
  return family === "knights" ? t.inJumps(distance, Boolean(bound)) : t.mateIn(distance);
}

/**
 * @param {Report} report
 * @param {boolean} searching
 */
export function verdict({ setup, worth, finished, turnsSearched }, searching = false) {
  if (!worth) {
    const found = turnsSearched ? t.noWinWithin(turnsSearched) : t.nothingProved;
    return announcement(setup, "?", t.valueUnknown, searching ? t.searching : found, turn(setup));
  }
  const won = winner(setup.side, worth);
  if (finished)
    return announcement(setup, won ?? "=", won ? t.hasWon[won] : t.draw, ending(setup, won));
  const source = turnsSearched === undefined ? ` ${t.bestPlay}` : `, ${t.provedBySearch}`;
  const headline = won ? t.wins[won] : t.draw;
  return announcement(setup, won ?? "=", headline, outlook(setup, worth) + source, turn(setup));
}
