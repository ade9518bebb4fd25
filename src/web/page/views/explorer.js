// Exploring: every move with its value, the record to step through, and the review of a game.

import { bestLine } from "../api.js";
import { Board } from "../board/board.js";
import { button, html, pause, refill } from "../dom.js";
import { wordsOf } from "../families/index.js";
import { shareButton } from "../parts/copy.js";
import { Layout } from "../parts/layout.js";
import { moveList } from "../parts/moves.js";
import { failure, tableNotice } from "../parts/notices.js";
import { PositionForm } from "../parts/position-form.js";
import { showRecord } from "../parts/record.js";
import { judge, knownReview, reviewCard, signsOf } from "../parts/review.js";
import { stepButtons } from "../parts/tools.js";
import { verdict } from "../parts/verdict.js";
import { Reports, searchable } from "../report.js";
import { amend, go, link } from "../router.js";
import {
  after,
  drawingOf,
  hasGame,
  newGame,
  positionOf,
  repeats,
  seenIn,
  setupOf,
} from "../state.js";
import { t } from "../words/language.js";

/** @import { Move, Report } from "../report.js" */
/** @import { State } from "../state.js" */

const MILLISECONDS_A_MOVE = 700;

export class Explorer {
  #board = new Board();
  #layout = new Layout(this.#board.element);
  #form = new PositionForm();
  #reports = new Reports();
  element = this.#layout.element;

  constructor() {
    this.#layout.footer.append(this.#form.element);
  }

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async show(state, signal) {
    const layout = this.#layout;
    layout.suit(state, signal);
    this.#board.show(state);
    this.#form.show(state);
    if (!this.#reports.has(state)) layout.wait();
    refill(layout.tools, ...stepButtons(state), lineButton(state, null));
    refill(layout.actions, ...actions(state, this.#form));
    const answered = this.#answer(state, signal).catch((error) => {
      layout.fail(state, error, signal);
      // The line has stopped, until it is tried again.
      refill(layout.tools, ...stepButtons(state), lineButton({ ...state, line: null }, null));
    });
    await Promise.all([answered, this.#review(state, signal)]);
  }

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async #answer(state, signal) {
    const report = await this.#reports.lookUp(state, signal);
    this.#draw(state, report);
    // Taps that were waiting for the moves may have made one.
    signal.throwIfAborted();
    if (state.line && !hasLine(report)) {
      amend({ ...state, line: null });
    } else if (state.line === "asked") {
      amend(await withBestLine(state, signal));
    } else if (state.line === "playing") {
      await pause(MILLISECONDS_A_MOVE, signal);
      amend(onward(state));
    } else if (searchable(report)) {
      this.#draw(state, await this.#reports.search(report, signal));
    }
  }

  /**
   * @param {State} state
   * @param {Report} report
   */
  #draw(state, report) {
    const { setup, moves, worth } = report;
    /** @param {Move} move */
    const play = (move) => go(after(state, move));
    const repetition = worth?.value === "draw" ? t.repeatsForEver : t.repeated;
    this.#board.offer(moves, play, report.check);
    this.#layout.announce(verdict(report, repeats(state) ? repetition : null));
    refill(this.#layout.tools, ...stepButtons(state), lineButton(state, report));
    this.#layout.answer(
      ...moveList(setup, moves, this.#board, play),
      moves.some((it) => it.worth?.distance) &&
        html("p", { class: "hint" }, wordsOf(setup.family).unit),
    );
    this.#layout.lead(tableNotice(report));
  }

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async #review(state, signal) {
    const layout = this.#layout;
    const match = state.reviewing ? state.match : null;
    const draw = (review = match && knownReview(state)) => {
      showRecord(layout.record, state, signsOf(state, review));
      layout.panel(match && review && reviewCard(state, match, review));
    };
    draw();
    try {
      if (match && !knownReview(state)) draw(await judge(state, match, signal));
    } catch (error) {
      if (!signal.aborted) layout.panel(failure(error));
    }
  }
}

/** @type {(report: Report) => boolean} */
const hasLine = ({ finished, trouble }) => !finished && !trouble;

/**
 * @param {State} state
 * @param {Report | null} report
 */
function lineButton(state, report) {
  const idle = !state.line && report !== null && !hasLine(report);
  const click = () => {
    if (state.line) amend({ ...state, line: null });
    else go({ ...state, line: "asked" });
  };
  const traits = { id: "best-line", class: "primary", "aria-disabled": idle && "true" };
  return button({ ...traits, click: !idle && click }, state.line ? t.stop : t.bestLine);
}

/**
 * @param {State} state
 * @param {PositionForm} form
 */
function actions(state, form) {
  const fromHere = newGame(state, drawingOf(state)?.side ?? "w");
  return [
    hasGame(state) && link(seenIn(state, "play"), { id: "resume", class: "button" }, t.backToGame),
    link(fromHere, { id: "play", class: "button", click: form.typedInto("play") }, t.playFromHere),
    shareButton(state),
  ];
}

/**
 * @param {State} state
 * @param {AbortSignal} signal
 */
async function withBestLine(state, signal) {
  const line = await bestLine(setupOf(state).family, positionOf(state), signal);
  const best = line.moves.map(({ move, position }) => ({ move, position }));
  return onward({ ...state, plies: [...state.plies.slice(0, state.cursor), ...best] });
}

/**
 * @param {State} state
 * @returns {State}
 */
function onward(state) {
  const cursor = Math.min(state.cursor + 1, state.plies.length);
  return { ...state, cursor, line: cursor < state.plies.length ? "playing" : null };
}
