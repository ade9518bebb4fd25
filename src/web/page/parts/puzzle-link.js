// A link to a puzzle, which the back end has yet to compose.

import { withPuzzle } from "../address.js";
import { link, travel } from "../router.js";

/** @import { Child, Traits } from "../dom.js" */
/** @import { State, Task } from "../state.js" */

/**
 * @param {State} state
 * @param {Task} puzzle
 * @param {Traits} traits
 * @param {Child} label
 */
export function puzzleLink(state, puzzle, traits, label) {
  /** @param {Event} event */
  const click = (event) => {
    event.preventDefault();
    travel((signal) => withPuzzle(state, puzzle, signal));
  };
  return link({ ...state, view: "puzzle", puzzle }, { ...traits, click }, label);
}
