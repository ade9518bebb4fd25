// The bar at the top: the way home, the sections and the language.

import { button, html } from "../dom.js";
import { read } from "../notation.js";
import { link, reload } from "../router.js";
import { afresh, HOME, newGame, positionOf } from "../state.js";
import { chooseLanguage, t } from "../words/language.js";

/** @import { State } from "../state.js" */

/** @param {State} state */
export function header(state) {
  const onBoard = ["explore", "review", "play"].includes(state.view);
  const from = onBoard ? state : HOME;
  const mover = read(from.family, positionOf(from)).side;
  const here = { review: "explore", table: "tables" }[String(state.view)] ?? state.view;
  /** @type {(to: State, label: string) => HTMLElement} */
  const section = (to, label) =>
    link(
      to.view === state.view ? state : to,
      { id: `to-${to.view}`, "aria-current": to.view === here && "page" },
      label,
    );
  const translate = () => {
    chooseLanguage(t.other.code);
    reload();
  };
  return [
    link(HOME, { id: "to-home" }, html("img", { src: "icon.svg", alt: "" }), "knightbreak"),
    html(
      "nav",
      {},
      section({ ...from, view: "explore" }, t.explore),
      section(newGame(from, mover), t.play),
      section(afresh(from, "edit"), t.edit),
      section({ ...HOME, view: "tables" }, t.tables),
    ),
    button({ id: "language", lang: t.other.code, click: translate }, t.other.name),
  ];
}

/** @param {string} text The heading of the view, which also names the browser's tab. */
export function entitle(text) {
  document.title = `${text} · knightbreak`;
  return text;
}
