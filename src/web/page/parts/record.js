// The moves made so far, turn by turn, in a box of a fixed size.

import { button, html, refill } from "../dom.js";
import { ignoreSecondClick } from "../double-click.js";
import { moveText } from "../notation.js";
import { setupOf } from "../state.js";
import { t } from "../words/language.js";
import { step } from "./layout.js";

/** @import { State } from "../state.js" */

/**
 * @param {HTMLElement} container
 * @param {State} state
 * @param {number[]} faulty The plies to mark as mistakes, counted from 0.
 */
export function showRecord(container, state, faulty = []) {
  const list = html("ol", { class: "record", "aria-label": t.record });
  for (const [index, { move }] of state.plies.entries()) {
    const setup = setupOf(state, index);
    const opensRound = setup.side === "w" && setup.jumpsLeft === setup.jumps;
    if (index === 0 || opensRound) list.append(html("li"));
    const fault = faulty.includes(index);
    const traits = {
      id: `ply-${index + 1}`,
      class: `ply ${setup.side}${fault ? " fault" : ""}`,
      "aria-current": index + 1 === state.cursor && "step",
      click: () => {
        ignoreSecondClick();
        step(state, index + 1);
      },
    };
    const text = moveText(setup, move, t.letters) + (fault ? "??" : "");
    list.lastElementChild?.append(button(traits, text));
  }
  refill(container, state.plies.length > 0 ? list : html("p", { class: "hint" }, t.noMovesYet));
  reveal(container, container.querySelector("[aria-current]"));
}

/**
 * Scrolls the box, and not the page as `scrollIntoView` would.
 * @param {HTMLElement} box
 * @param {Element | null} ply
 */
function reveal(box, ply) {
  if (!ply) return;
  const [outer, inner] = [box.getBoundingClientRect(), ply.getBoundingClientRect()];
  /** @type {(before: number, beyond: number) => number} */
  const shift = (before, beyond) => (before < 0 ? before - 4 : beyond > 0 ? beyond + 4 : 0);
  box.scrollBy(
    shift(inner.left - outer.left, inner.right - outer.right),
    shift(inner.top - outer.top, inner.bottom - outer.bottom),
  );
}
