// The list of a position's moves, grouped by what they are worth.

import { button, html } from "../dom.js";
import { moveText } from "../notation.js";
import { t } from "../words/language.js";
import { badge } from "./worth.js";

/** @import { Board } from "../board/board.js" */
/** @import { Setup } from "../notation.js" */
/** @import { Move } from "../report.js" */

const GROUPS = /** @type {const} */ (["win", "draw", "loss", "unknown"]);

/**
 * @param {Setup} setup
 * @param {Move} move
 * @param {Board} board It outlines the move under the pointer or the focus.
 * @param {(move: Move) => void} play
 */
export function moveButton(setup, move, board, play) {
  const [point, leave] = [() => board.point(move.move), () => board.point(null)];
  const pointing = { mouseenter: point, focus: point, mouseleave: leave, blur: leave };
  const text = moveText(setup, move.move, t.letters);
  const traits = { "data-move": move.move, click: () => play(move), ...pointing };
  return button(traits, text, move.worth && badge(move.worth));
}

/**
 * @param {Setup} setup
 * @param {Move[]} moves
 * @param {Board} board
 * @param {(move: Move) => void} play
 */
export function moveList(setup, moves, board, play) {
  /** @param {Move} move */
  const item = (move) => html("li", {}, moveButton(setup, move, board, play));
  return GROUPS.flatMap((group) => {
    const members = moves.filter(({ worth }) => (worth?.value ?? "unknown") === group);
    if (members.length === 0) return [];
    const count = html("span", { class: "count" }, String(members.length));
    const name = group === "unknown" && members.length === moves.length ? "all" : group;
    return [
      html("h3", {}, t.groups[name](setup.side), " ", count),
      html("ul", { class: "moves" }, ...members.map(item)),
    ];
  });
}

/**
 * The moves with no values, and in an order that does not give them away.
 * @param {Move[]} moves
 */
export function unrated(moves) {
  const bare = moves.map((move) => ({ ...move, worth: null }));
  return bare.sort((a, b) => a.move.localeCompare(b.move, "en"));
}
