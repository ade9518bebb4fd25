// The bar at the top: the way home, the sections and the language. The work goes along to each.

import { button, html } from "../dom.js";
import { link, retry } from "../router.js";
import { seenIn } from "../state.js";
import { chooseLanguage, t } from "../words/language.js";

/** @import { State } from "../state.js" */

const SECTIONS = /** @type {const} */ (["explore", "play", "puzzle", "edit", "tables"]);
/** @type {Record<string, string>} The section of each view that is not one itself. */
const WITHIN = { table: "tables", solved: "tables", puzzles: "puzzle" };

/** @param {State} state */
export function header(state) {
  const here = WITHIN[state.view] ?? state.view;
  const sections = SECTIONS.map((view) =>
    link(
      seenIn(state, view),
      { id: `to-${view}`, "aria-current": view === here && "page" },
      t[view],
    ),
  );
  const translate = () => {
    chooseLanguage(t.other.code);
    retry();
  };
  const icon = html("img", { src: "icon.svg", alt: "" });
  return [
    link(
      seenIn(state, "home"),
      { id: "to-home", "aria-label": "knightbreak" },
      icon,
      html("span", { class: "long" }, "knightbreak"),
    ),
    html("nav", {}, ...sections),
    button(
      { id: "language", lang: t.other.code, "aria-label": t.other.name, click: translate },
      html("span", { class: "long" }, t.other.name),
      html("span", { class: "short" }, t.other.code.toUpperCase()),
    ),
  ];
}

/** @param {string} text The heading of the view, which also names the browser's tab. */
export function entitle(text) {
  document.title = `${text} · knightbreak`;
  return text;
}
