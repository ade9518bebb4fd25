// The frame that exploring, playing and editing share. It also shows that an answer is awaited,
// or has failed, so that neither is ever taken for one.

import { Refusal } from "../api.js";
import { html, refill } from "../dom.js";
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
  /** What must be seen together with the verdict. */
  lead = html("div", { class: "lead" });
  tools = html("div", { class: "tools" });
  actions = html("div", { class: "actions" });
  record = html("div", { class: "played" });
  /** What the server said of the position. */
  answers = html("section", { class: "answers" });
  panel = html("section", { class: "panel" });
  footer = html("div", { class: "footer" });
  #heading = html("h1");
  #chooser = new Chooser();
  #rules = html("div");

  /** @param {HTMLElement} board */
  constructor(board) {
    const summary = html("summary", {}, t.rulesAndKeys);
    const help = html("details", { class: "help" }, summary, this.#rules);
    const noBoard = html("p", { class: "no-board hint" }, t.noBoard);
    const side = [this.lead, this.record, this.answers, this.panel, this.footer, help];
    this.element = html(
      "div",
      { class: "game" },
      html("div", { class: "heading" }, this.#heading, this.#chooser.element),
      this.verdict,
      html("div", { class: "stage" }, board, noBoard, this.tools, this.actions),
      html("div", { class: "side" }, ...side),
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
