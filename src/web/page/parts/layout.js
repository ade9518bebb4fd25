// The frame that all views with a board share. It also shows that an answer is awaited,
// or has failed, so that neither is ever taken for one.

import { Refusal } from "../api.js";
import { html, refill, reveal } from "../dom.js";
import { titleOf, wordsOf } from "../families/index.js";
import { amend, go, link } from "../router.js";
import { drawingOf, seenIn } from "../state.js";
import { t } from "../words/language.js";
import { Chooser } from "./chooser.js";
import { entitle } from "./header.js";
import { explain, retryButton } from "./notices.js";
import { waiting } from "./verdict.js";

/** @import { Child } from "../dom.js" */
/** @import { Family } from "../families/index.js" */
/** @import { State } from "../state.js" */

export class Layout {
  verdict = html("section", { class: "verdict", role: "status" });
  tools = html("div", { class: "tools" });
  /** What must be seen together with the verdict. */
  #lead = html("div", { class: "lead" });
  /** What stays while the positions change: a review, or the opponent. */
  #panel = html("section", { class: "panel" });
  record = html("div", { class: "played" });
  actions = html("div", { class: "actions" });
  /** What the server said of the position. */
  answers = html("section", { class: "answers" });
  footer = html("div", { class: "footer" });
  #heading = html("h1");
  #chooser = new Chooser();
  #rules = html("div");
  /** On a phone only this scrolls, so the board and the verdict are always in view. */
  #side = html(
    "div",
    { class: "side" },
    ...[this.#panel, this.#lead, this.record, this.actions, this.answers, this.footer],
    html("details", { class: "help" }, html("summary", {}, t.rulesAndKeys), this.#rules),
  );

  /**
   * @param {HTMLElement} board
   * @param {HTMLElement} [others] The way to other positions, if that is not the chooser of games.
   */
  constructor(board, others) {
    const noBoard = html("p", { class: "no-board hint" }, t.noBoard);
    this.element = html(
      "div",
      { class: "game" },
      html("div", { class: "heading" }, this.#heading, others ?? this.#chooser.element),
      html("div", { class: "stage" }, board, noBoard, this.tools),
      this.verdict,
      this.#side,
    );
  }

  /**
   * Names the game and gives its rules. Until the signal, F flips and the arrows step.
   * @param {State} state
   * @param {AbortSignal} signal
   */
  suit(state, signal) {
    const setup = drawingOf(state);
    const variant = setup && wordsOf(setup.family).variant?.(setup);
    this.#heading.textContent = entitle(`${titleOf(state.family)} ${variant ?? ""}`.trim());
    this.#chooser.show(state);
    this.element.classList.toggle("wide", (setup?.shape.levels ?? 1) > 1);
    this.element.classList.toggle("boardless", !setup);
    const help = [t.legend, t.keys].map((text) => html("p", {}, text));
    refill(this.#rules, setup && rules(setup.family), ...help);
    addEventListener("keydown", (event) => press(state, event), { signal });
  }

  /** Takes down the answers. Their room stays, lest the page jump. */
  wait() {
    this.answers.style.minHeight = `${this.answers.offsetHeight}px`;
    this.announce(waiting());
    refill(this.answers);
  }

  /** @param {HTMLElement[]} content */
  announce(content, bad = false) {
    this.verdict.classList.toggle("bad", bad);
    refill(this.verdict, ...content);
  }

  /** @param {Child[]} content */
  lead(...content) {
    this.#present(this.#lead, content);
  }

  /** @param {Child[]} content */
  panel(...content) {
    this.#present(this.#panel, content);
  }

  /**
   * What is new is scrolled to, unless the reader is busy with the lists.
   * @param {HTMLElement} box
   * @param {Child[]} content
   */
  #present(box, content) {
    const before = box.textContent;
    refill(box, ...content);
    const isNew = box.textContent && box.textContent !== before;
    if (isNew && !this.#side.querySelector("select:focus")) reveal(this.#side, box);
  }

  /** @param {Child[]} content */
  answer(...content) {
    this.answers.style.minHeight = "";
    refill(this.answers, ...content);
  }

  /**
   * Shows why there is no answer, in the verdict's place.
   * @param {State} state
   * @param {unknown} error
   * @param {AbortSignal} signal
   */
  fail(state, error, signal) {
    signal.throwIfAborted();
    const illegal = error instanceof Refusal && error.isBadInput;
    const mend = link(seenIn(state, "edit"), { id: "mend", class: "button" }, t.mendIt);
    const way = illegal ? state.view !== "edit" && mend : retryButton();
    const unclear = illegal && error.code === "game_needed";
    const headline = html("h2", {}, unclear ? t.whichGame : illegal ? t.illegal : t.noAnswer);
    this.announce([html("div", {}, headline, explain(error), way)], !unclear);
    this.answers.style.minHeight = "";
    this.lead();
  }
}

/** @param {Family} family */
export function rules(family) {
  const items = wordsOf(family).rules.map((rule) => html("li", {}, rule));
  return html("ul", { class: "rules" }, ...items);
}

/**
 * Shows the position after so many plies of the record, if it has them.
 * @param {State} state
 * @param {number} cursor
 */
export function step(state, cursor) {
  if (cursor >= 0 && cursor <= state.plies.length) go({ ...state, cursor, line: null }, "step");
}

/** @param {State} state */
export function flip(state) {
  amend({ ...state, flipped: !state.flipped });
}

/** @param {KeyboardEvent} event Whether a field or the board has a use of its own for it. */
export function isTaken({ target, defaultPrevented }) {
  return defaultPrevented || (target instanceof Element && target.matches("input, select"));
}

/**
 * @param {State} state
 * @param {KeyboardEvent} event
 */
function press(state, event) {
  if (isTaken(event) || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.code === "KeyF") flip(state);
  if (state.view === "edit") return;
  if (event.key === "ArrowLeft") step(state, state.cursor - 1);
  if (event.key === "ArrowRight") step(state, state.cursor + 1);
}
