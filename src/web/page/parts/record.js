// The moves made so far, turn by turn.

import { button, html } from "../dom.js";
import { moveText, read } from "../notation.js";
import { positionOf } from "../state.js";
import { t } from "../words/language.js";

/** @import { State } from "../state.js" */

/**
 * @param {State} state
 * @param {((cursor: number) => void) | null} visit Without it, the moves are only text.
 * @param {number[]} faulty The plies to mark as mistakes, counted from 0.
 */
export function record(state, visit, faulty = []) {
  if (state.plies.length === 0) return [];
  const list = html("ol", { class: "record" });
  for (const [index, { move }] of state.plies.entries()) {
    const setup = read(state.family, positionOf(state, index));
    const opensRound = setup.side === "w" && setup.jumpsLeft === setup.jumps;
    if (index === 0 || opensRound) list.append(html("li"));
    const fault = faulty.includes(index);
    const text = moveText(setup, move, t.letters) + (fault ? "??" : "");
    const traits = {
      id: `ply-${index + 1}`,
      class: `ply ${setup.side}${fault ? " fault" : ""}`,
      "aria-current": index + 1 === state.cursor && "step",
    };
    list.lastElementChild?.append(
      visit
        ? button({ ...traits, click: () => visit(index + 1) }, text)
        : html("span", traits, text),
    );
  }
  return [html("h3", {}, t.record), list];
}
