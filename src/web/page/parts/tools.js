// The row of buttons under a board.

import { button, svg } from "../dom.js";
import { amend } from "../router.js";
import { t } from "../words/language.js";

/** @import { State } from "../state.js" */

const ICONS = {
  first: "M6 5v14M18 5l-7 7 7 7",
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  last: "M18 5v14M6 5l7 7-7 7",
  flip: "M8 20V4M4 8l4-4 4 4M16 4v16M12 16l4 4 4-4",
};

/**
 * @param {keyof typeof ICONS} name
 * @param {() => void} click
 * @param {boolean} idle It keeps the focus when it has nothing to do, as a disabled one would not.
 */
export function iconButton(name, click, idle = false) {
  const label = t.tools[name];
  const traits = { id: name, class: "icon", title: label, "aria-label": label };
  const icon = svg("path", { d: ICONS[name] });
  return button(
    { ...traits, "aria-disabled": idle && "true", click: !idle && click },
    svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, icon),
  );
}

/** @param {State} state */
export function flipButton(state) {
  return iconButton("flip", () => amend({ ...state, flipped: !state.flipped }));
}
