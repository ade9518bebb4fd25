// The row of buttons under a board.

import { button, svg } from "../dom.js";
import { t } from "../words/language.js";
import { flip, step } from "./layout.js";

/** @import { State } from "../state.js" */

const ICONS = {
  first: "M6 5v14M18 5l-7 7 7 7",
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  last: "M18 5v14M6 5l7 7-7 7",
  flip: "M8 20V4M4 8l4-4 4 4M16 4v16M12 16l4 4 4-4",
};

/**
 * @param {string} id
 * @param {string} label
 * @param {() => void} click
 * @param {boolean} idle It keeps the focus when it has nothing to do, as a disabled one would not.
 */
export function toolButton(id, label, click, idle = false) {
  return button({ id, "aria-disabled": idle && "true", click: !idle && click }, label);
}

/** @type {typeof toolButton} One that goes a step back, and so is clicked many times in a row. */
export function undoButton(...parts) {
  const element = toolButton(...parts);
  element.dataset.again = "";
  return element;
}

/**
 * @param {keyof typeof ICONS} name
 * @param {() => void} click
 */
function iconButton(name, click, idle = false) {
  const label = t.tools[name];
  const traits = {
    id: name,
    class: "icon",
    title: label,
    "aria-label": label,
    "data-again": name !== "flip",
  };
  const icon = svg("path", { d: ICONS[name] });
  return button(
    { ...traits, "aria-disabled": idle && "true", click: !idle && click },
    svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, icon),
  );
}

/** @param {State} state */
export function flipButton(state) {
  return iconButton("flip", () => flip(state));
}

/** @param {State} state The steps through the record, and the flip. */
export function stepButtons(state) {
  const { cursor, plies } = state;
  return [
    iconButton("first", () => step(state, 0), cursor === 0),
    iconButton("back", () => step(state, cursor - 1), cursor === 0),
    iconButton("forward", () => step(state, cursor + 1), cursor === plies.length),
    iconButton("last", () => step(state, plies.length), cursor === plies.length),
    flipButton(state),
  ];
}
