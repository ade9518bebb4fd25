// A game against the tables, whose values stay hidden; or against the search, where there are none.

import { search } from "../api.js";
import { Board } from "../board/board.js";
import { button, html, pause, refill } from "../dom.js";
import { opponent, read } from "../notation.js";
import { Layout } from "../parts/layout.js";
import { moveList } from "../parts/moves.js";
import { tableNotice } from "../parts/notices.js";
import { opponentCard, standing } from "../parts/opponent.js";
import { record } from "../parts/record.js";
import { judge, reviewCard } from "../parts/review.js";
import { flipButton } from "../parts/tools.js";
import { announcement, ending, turn } from "../parts/verdict.js";
import { lookUp, provedBy, searchable, winner } from "../report.js";
import { amend, go } from "../router.js";
import { after, newGame, positionOf } from "../state.js";
import { t } from "../words/language.js";

/** @import { Move, Report } from "../report.js" */
/** @import { Played, State } from "../state.js" */

/** The time before each move of a reply, so that the eye can follow it. */
const MILLISECONDS_A_MOVE = 450;

export class Match {
  #board = new Board();
  #layout = new Layout(this.#board.element);
  element = this.#layout.element;

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async show(state, signal) {
    this.#board.show(state);
    this.#layout.suit(read(state.family, positionOf(state)));
    const report = await lookUp(state.family, positionOf(state), signal);
    refill(this.#layout.tools, ...tools(state, report.finished));
    if (report.finished) {
      await this.#conclude(state, report, signal);
    } else if (report.trouble && !searchable(report)) {
      refill(this.#layout.verdict, ...announcement(report.setup, "?", t.cannotPlay));
      refill(this.#layout.panel, tableNotice(report), ...record(state, null));
    } else if (report.setup.side === state.human) {
      this.#invite(state, report);
    } else {
      this.#announce(state, report, t.replying);
      refill(this.#layout.panel, opponentCard(state, report), ...record(state, null));
      amend(await replied(state, report, signal));
    }
  }

  /**
   * @param {State} state
   * @param {Report} report
   */
  #invite(state, report) {
    // The order of the moves would give their values away.
    const moves = report.moves.map((move) => ({ ...move, worth: null }));
    moves.sort((a, b) => a.move.localeCompare(b.move, "en"));
    /** @param {Move} move */
    const play = ({ move, position }) => go(after(state, { move, position }));
    this.#board.offer(moves, play);
    this.#announce(state, report, t.yourMove);
    refill(
      this.#layout.panel,
      opponentCard(state, report),
      ...record(state, null),
      ...moveList(report.setup, moves, this.#board, play),
    );
  }

  /**
   * @param {State} state
   * @param {Report} report
   * @param {string} headline
   */
  #announce(state, report, headline) {
    const { setup } = report;
    const last = state.plies[state.cursor - 1];
    const heard = last && html("span", { class: "unseen" }, `${t.lastMove}: ${last.move}`);
    const details = [standing(state, report), turn(setup), heard];
    refill(this.#layout.verdict, ...announcement(setup, setup.side, headline, ...details));
  }

  /**
   * @param {State} state
   * @param {Report} report
   * @param {AbortSignal} signal
   */
  async #conclude(state, { setup, worth }, signal) {
    const won = worth && winner(setup.side, worth);
    const headline = won ? (won === state.human ? t.youWon : t.youLost) : t.draw;
    refill(this.#layout.verdict, ...announcement(setup, won ?? "=", headline, ending(setup, won)));
    const review = await judge(state, signal);
    /** @param {number} cursor */
    const visit = (cursor) => go({ ...state, view: "review", cursor });
    const faulty = review.mistakes.map(({ index }) => index);
    refill(this.#layout.panel, reviewCard(state, review, visit), ...record(state, visit, faulty));
  }
}

/**
 * The state after the next move of the reply. The search chooses its whole turn at once, and the
 * rest of that waits in the record.
 * @param {State} state
 * @param {Report} report
 * @param {AbortSignal} signal
 * @returns {Promise<State>}
 */
async function replied(state, report, signal) {
  const known = state.plies[state.cursor] ?? (report.trouble ? null : report.moves[0]);
  if (known) {
    await pause(MILLISECONDS_A_MOVE, signal);
    return after(state, { move: known.move, position: known.position });
  }
  const found = await search(positionOf(state), state.seconds, signal);
  /** @type {Played[]} */
  const plies = found.play.map((ply, index) =>
    index === 0 ? { ...ply, proved: provedBy(found), turnsSearched: found.turns_searched } : ply,
  );
  return { ...after(state, ...plies), cursor: state.cursor + 1 };
}

/**
 * @param {State} state
 * @param {boolean} finished
 */
function tools(state, finished) {
  const made = { ...state, plies: state.plies.slice(0, state.cursor) };
  const start = { ...state, cursor: 0 };
  const own = made.plies.findLastIndex(
    (_, index) => read(state.family, positionOf(state, index)).side === state.human,
  );
  const takeBack = () => go({ ...state, plies: state.plies.slice(0, own), cursor: own });
  const review = () => go({ ...made, view: "review" });
  const other = opponent(state.human);
  return [
    flipButton(state),
    button({ id: "take-back", disabled: own < 0, click: takeBack }, t.takeBack),
    button(
      { id: "restart", disabled: own < 0, click: () => go(newGame(start, state.human)) },
      t.restart,
    ),
    button({ id: "swap", click: () => go(newGame(start, other)) }, t.playAs[other]),
    button(
      { id: "give-up", disabled: own < 0, click: review },
      finished ? t.review : t.stopAndReview,
    ),
  ];
}
