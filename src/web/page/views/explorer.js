// Exploring: every move with its value, the record to step through, and the review of a game.

import { addressOf } from "../address.js";
import { bestLine, Refusal, refused, search } from "../api.js";
import { Board } from "../board/board.js";
import { button, html, pause, refill } from "../dom.js";
import { read } from "../notation.js";
import { copyButton } from "../parts/copy.js";
import { Layout } from "../parts/layout.js";
import { moveList } from "../parts/moves.js";
import { explain, tableNotice } from "../parts/notices.js";
import { PositionForm } from "../parts/position-form.js";
import { record } from "../parts/record.js";
import { judge, reviewCard } from "../parts/review.js";
import { flipButton, iconButton } from "../parts/tools.js";
import { verdict } from "../parts/verdict.js";
import { lookUp, searchable, withSearch } from "../report.js";
import { amend, go, open } from "../router.js";
import { after, HOME, positionOf } from "../state.js";
import { t } from "../words/language.js";

/** @import { Review } from "../parts/review.js" */
/** @import { Move, Report } from "../report.js" */
/** @import { State } from "../state.js" */

const MILLISECONDS_A_MOVE = 700;
const SEARCH_SECONDS = 1;

export class Explorer {
  #board = new Board();
  #layout = new Layout(this.#board.element);
  #form = new PositionForm((game, position) => open({ game, position }));
  element = this.#layout.element;
  #state = HOME;
  /** @type {{game: string, review: Review} | null} */
  #judged = null;

  constructor() {
    this.#layout.footer.append(this.#form.element);
  }

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async show(state, signal) {
    const position = positionOf(state);
    this.#state = state;
    this.#board.show(state);
    this.#layout.suit(read(state.family, position));
    this.#form.show(state.family, position);
    addEventListener("keydown", (event) => this.#press(event), { signal });

    const review = state.view === "review" ? await this.#review(signal) : null;
    const report = await lookUp(state.family, position, signal);
    const searching = searchable(report) && !state.running;
    this.#draw(report, review, searching, signal);
    if (state.running) {
      await pause(MILLISECONDS_A_MOVE, signal);
      const cursor = state.cursor + 1;
      amend({ ...state, cursor, running: cursor < state.plies.length });
    } else if (searching) {
      const found = await search(position, SEARCH_SECONDS, signal).catch(refused);
      if (!(found instanceof Refusal)) this.#draw(withSearch(report, found), review, false, signal);
      else refill(this.#layout.verdict, ...verdict(report));
    }
  }

  /** @param {AbortSignal} signal */
  async #review(signal) {
    const { family, start, plies, human } = this.#state;
    const game = JSON.stringify([family, start, plies, human]);
    if (this.#judged?.game !== game)
      this.#judged = { game, review: await judge(this.#state, signal) };
    return this.#judged.review;
  }

  /**
   * @param {Report} report
   * @param {Review | null} review
   * @param {boolean} searching
   * @param {AbortSignal} signal
   */
  #draw(report, review, searching, signal) {
    const state = this.#state;
    /** @param {Move} move */
    const play = ({ move, position }) => {
      const next = after(state, { move, position });
      go(next.plies === state.plies ? next : { ...next, view: "explore" });
    };
    /** @param {number} cursor */
    const visit = (cursor) => this.#visit(cursor);
    const faulty = review?.mistakes.map(({ index }) => index);
    this.#board.offer(report.moves, play);
    refill(this.#layout.verdict, ...verdict(report, searching));
    refill(this.#layout.tools, ...this.#tools(report, signal));
    refill(
      this.#layout.panel,
      review && reviewCard(state, review, visit),
      tableNotice(report),
      ...moveList(report.setup, report.moves, this.#board, play),
      report.moves.some(({ worth }) => worth?.distance) &&
        html("p", { class: "hint" }, t.hint[report.setup.family === "knights" ? "jumps" : "plies"]),
      ...record(state, visit, faulty),
    );
  }

  /**
   * @param {Report} report
   * @param {AbortSignal} signal
   */
  #tools(report, signal) {
    const state = this.#state;
    const { cursor, plies, running } = state;
    const click = () => (running ? amend({ ...state, running: false }) : this.#playOut(signal));
    const disabled = !running && (report.finished || report.trouble !== null);
    return [
      iconButton("first", () => this.#visit(0), cursor === 0),
      iconButton("back", () => this.#visit(cursor - 1), cursor === 0),
      iconButton("forward", () => this.#visit(cursor + 1), cursor === plies.length),
      iconButton("last", () => this.#visit(plies.length), cursor === plies.length),
      flipButton(state),
      button({ id: "best-line", class: "primary", disabled, click }, running ? t.stop : t.bestLine),
      copyButton("share", t.share, () => new URL(addressOf(state), location.href).href),
    ];
  }

  /** @param {AbortSignal} signal */
  async #playOut(signal) {
    const state = this.#state;
    try {
      const line = await bestLine(state.family, positionOf(state), signal);
      const best = line.moves.map(({ move, position }) => ({ move, position }));
      const plies = [...state.plies.slice(0, state.cursor), ...best];
      go({ ...state, view: "explore", plies, cursor: state.cursor + 1, running: best.length > 1 });
    } catch (error) {
      if (signal.aborted) return;
      this.#layout.panel.prepend(
        html("div", { class: "notice bad", role: "alert" }, explain(error)),
      );
    }
  }

  /** @param {number} cursor */
  #visit(cursor) {
    if (cursor < 0 || cursor > this.#state.plies.length) return;
    go({ ...this.#state, cursor, running: false }, "step");
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const typing = event.target instanceof Element && event.target.matches("input, select");
    if (typing || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "ArrowLeft") this.#visit(this.#state.cursor - 1);
    if (event.key === "ArrowRight") this.#visit(this.#state.cursor + 1);
    if (event.code === "KeyF") amend({ ...this.#state, flipped: !this.#state.flipped });
  }
}
