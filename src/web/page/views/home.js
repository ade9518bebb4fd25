// The first screen: the rules in a few lines, who wins 4×4, its start, and the ways on.

import { legalMoves } from "../api.js";
import { Board } from "../board/board.js";
import { piece } from "../board/pieces.js";
import { html, refill } from "../dom.js";
import { km1 } from "../families/cube.js";
import { wordsOf } from "../families/index.js";
import { knights, startOf } from "../families/knights.js";
import { Chooser } from "../parts/chooser.js";
import { entitle } from "../parts/header.js";
import { rules } from "../parts/layout.js";
import { go, link } from "../router.js";
import { after, newGame, seenIn, setUp } from "../state.js";
import { t } from "../words/language.js";

/** @import { State } from "../state.js" */

const FULL_BOARD = startOf({ width: 8, height: 8, rows: 4, jumps: 3 });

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
  #chooser = new Chooser();
  #intro = html("div", { class: "intro" });
  #cards = html("div", { class: "cards" });
  #caption = html("div", { class: "heading" }, html("p", { class: "hint" }, t.tryAMove));
  element = html(
    "div",
    { class: "home" },
    this.#intro,
    html("div", { class: "stage" }, this.#board.element, this.#caption),
    this.#cards,
  );

  constructor() {
    this.#caption.append(this.#chooser.element);
  }

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async show(state, signal) {
    const exploring = seenIn({ ...state, flipped: false }, "explore");
    const start = setUp(exploring, knights.name, knights.sample);
    refill(
      this.#intro,
      html("h1", {}, entitle(wordsOf(knights).title)),
      html("p", { class: "lead" }, t.lead),
      html(
        "p",
        { class: "actions" },
        link(start, { id: "explore", class: "button primary" }, t.exploreStart),
        link(newGame(start, "w"), { id: "play-w", class: "button" }, t.playAs.w),
        link(newGame(start, "b"), { id: "play-b", class: "button" }, t.playAs.b),
      ),
      rules(knights),
      html(
        "p",
        { id: "result", class: "notice" },
        t.whoWins,
        link(seenIn(state, "strategy"), { id: "to-strategy" }, t.threeRules),
      ),
    );
    refill(
      this.#cards,
      card("full", "n", newGame(setUp(exploring, knights.name, FULL_BOARD), "w")),
      card("puzzles", "N", seenIn(state, "puzzles")),
      card("solved", "R", seenIn(state, "solved")),
      card("together", "k", newGame(setUp(exploring, km1.name, km1.name), "both")),
      card("cube", "Q", setUp(exploring, km1.name, km1.sample)),
      card("tables", "r", seenIn(state, "tables")),
    );
    this.#chooser.show(exploring);
    this.#board.show(start);
    const { moves } = await legalMoves(knights, start.start, signal);
    const unrated = moves.map((move) => ({ ...move, worth: null }));
    this.#board.offer(unrated, (move) => go(after(start, move)));
  }
}
