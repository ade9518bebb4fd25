// The first screen: the rules in a few lines, the 4×4 start, and the ways on.

import { legalMoves } from "../api.js";
import { Board } from "../board/board.js";
import { piece } from "../board/pieces.js";
import { html } from "../dom.js";
import { entitle } from "../parts/header.js";
import { rules } from "../parts/layout.js";
import { SAMPLES } from "../parts/settings.js";
import { go, link } from "../router.js";
import { after, HOME, newGame } from "../state.js";
import { t } from "../words/language.js";

/** @import { State } from "../state.js" */

/** @type {State} */
const START = { ...HOME, view: "explore" };
const FULL_BOARD = `${"nnnnnnnn/".repeat(4)}${"NNNNNNNN/".repeat(3)}NNNNNNNN w 3/3`;

/**
 * @param {keyof typeof t.cards} name
 * @param {string} man
 * @param {State} state
 */
function card(name, man, state) {
  const [title, text] = t.cards[name];
  const words = html("div", {}, html("h2", {}, title), html("p", {}, text));
  return link(state, { id: `card-${name}`, class: "card" }, piece(man), words);
}

export class Home {
  #board = new Board();
  element = html(
    "div",
    { class: "home" },
    html(
      "div",
      { class: "intro" },
      html("h1", {}, t.families.knights),
      html("p", { class: "lead" }, t.lead),
      rules("knights"),
      html(
        "p",
        { class: "actions" },
        link(START, { id: "explore", class: "button primary" }, t.exploreStart),
        link(newGame(START, "w"), { id: "play-w", class: "button" }, t.playAs.w),
        link(newGame(START, "b"), { id: "play-b", class: "button" }, t.playAs.b),
      ),
    ),
    html("div", { class: "stage" }, this.#board.element, html("p", { class: "hint" }, t.tryAMove)),
    html(
      "div",
      { class: "cards" },
      card("full", "n", newGame({ ...START, start: FULL_BOARD }, "w")),
      card("cube", "Q", { ...START, family: "km1", start: SAMPLES.km1 }),
      card("tables", "r", { ...HOME, view: "tables" }),
    ),
  );

  /**
   * @param {State} _state
   * @param {AbortSignal} signal
   */
  async show(_state, signal) {
    entitle(t.families.knights);
    this.#board.show(START);
    const { moves } = await legalMoves(START.family, START.start, signal);
    this.#board.offer(
      moves.map((move) => ({ ...move, worth: null })),
      ({ move, position }) => go(after(START, { move, position })),
    );
  }
}
