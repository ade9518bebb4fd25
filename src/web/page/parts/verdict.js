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

/** @param {Setup} setup What is left of a turn of several jumps. */
export function pips({ jumps, jumpsLeft }) {
  const marks = range(jumps).map((pip) => html("i", { class: pip < jumpsLeft && "left" }));
  return jumps > 1 && html("span", { class: "pips" }, ...marks, t.jumpsLeft(jumpsLeft, jumps));
}

/** @param {Setup} setup */
export function turn(setup, check = false) {
  const words = check ? `${t.toMove[setup.side]}. ${t.check}` : t.toMove[setup.side];
  const disc = html("i", { class: `disc ${setup.side}` });
  return html("span", { class: "turn" }, disc, words, pips(setup));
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
  const { setup, worth, finished, source, turns } = report;
  const mover = turn(setup, report.check);
  if (!worth) {
    const detail = turns
      ? t.noWinWithin(turns)
      : searchable(report)
        ? t.searching
        : t.nothingProved;
    return announcement(setup, "?", t.valueUnknown, detail, remark, mover);
  }
  const won = winner(setup.side, worth);
  if (finished) {
    return announcement(setup, won ?? "=", won ? t.hasWon[won] : t.draw, ending(setup, won));
  }
  const ground = source ? `, ${t.sources[source]}` : ` ${t.bestPlay}`;
  if (!won || worth.distance === null) {
    return announcement(setup, "=", t.draw, remark ?? t.noForcedWin + ground, mover);
  }
  const outlook = wordsOf(setup.family).distance(worth.distance, Boolean(worth.bound));
  return announcement(setup, won, t.wins[won], outlook + ground, remark, mover);
}
