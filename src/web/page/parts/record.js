// The moves made so far, turn by turn, in a box of a fixed size.

import { button, html, refill, reveal } from "../dom.js";
import { moveText } from "../notation.js";
import { setupOf } from "../state.js";
import { t } from "../words/language.js";
import { step } from "./layout.js";

/** @import { State } from "../state.js" */

/**
 * @param {HTMLElement} container
 * @param {State} state
 * @param {Map<number, string>} signs Such as `??`, for the plies that have one, counted from 0.
 */
export function showRecord(container, state, signs = new Map()) {
  const list = html("ol", { class: "record", "aria-label": t.record });
  for (const [index, { move }] of state.plies.entries()) {
    const setup = setupOf(state, index);
    const opensRound = setup.side === "w" && setup.jumpsLeft === setup.jumps;
    if (index === 0 || opensRound) list.append(html("li"));
    const sign = signs.get(index) ?? "";
    const traits = {
      id: `ply-${index + 1}`,
      class: `ply ${setup.side}${sign === "??" ? " fault" : ""}`,
      "aria-current": index + 1 === state.cursor && "step",
      click: () => step(state, index + 1),
    };
    const text = moveText(setup, move, t.letters) + sign;
    list.lastElementChild?.append(button(traits, text));
  }
  refill(container, state.plies.length > 0 ? list : html("p", { class: "hint" }, t.noMovesYet));
  // The move that comes next is shown too, where there is room for both.
  for (const ply of [state.cursor + 1, state.cursor]) {
    reveal(container, container.querySelector(`#ply-${ply}`));
  }
}
