// Who wins, whose turn it is and how much of it is left.

import { piece } from "../board/pieces.js";
import { html } from "../dom.js";
import { wordsOf } from "../families/index.js";
import { range } from "../notation.js";
import { searchable, winner } from "../report.js";
import { t } from "../words/language.js";

/** @import { Child } from "../dom.js" */
/** @import { Setup, Side } from "../notation.js" */
/** @import { Report } from "../report.js" */

/**
 * @param {Setup} setup
 * @param {Side | "=" | "?"} emblem The side whose man is shown, or a sign.
 * @param {string} headline
 * @param {Child[]} details
 */
export function announcement({ family }, emblem, headline, ...details) {
  const man = family.men.charAt(0);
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
  return wordsOf(family)[won ? "won" : "drawn"];
}

export function waiting() {
  return [html("h2", { class: "late" }, t.waiting)];
}

/**
 * @param {Report} report
 * @param {string | null} remark Of the moves that led here.
 */
export function verdict(report, remark = null) {
  const { setup, worth, finished, turnsSearched } = report;
  if (!worth) {
    const found = turnsSearched ? t.noWinWithin(turnsSearched) : t.nothingProved;
    const detail = searchable(report) ? t.searching : found;
    return announcement(setup, "?", t.valueUnknown, detail, remark, turn(setup));
  }
  const won = winner(setup.side, worth);
  if (finished) {
    return announcement(setup, won ?? "=", won ? t.hasWon[won] : t.draw, ending(setup, won));
  }
  const source = turnsSearched === undefined ? ` ${t.bestPlay}` : `, ${t.provedBySearch}`;
  if (!won || worth.distance === null) {
    return announcement(setup, "=", t.draw, remark ?? t.noForcedWin + source, turn(setup));
  }
  const outlook = wordsOf(setup.family).distance(worth.distance, Boolean(worth.bound));
  return announcement(setup, won, t.wins[won], outlook + source, remark, turn(setup));
}
