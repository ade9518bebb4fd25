// A game against the tables, whose values stay hidden; against the search, where there are none; or
// between two people, for which the rules are enough.

import { search } from "../api.js";
import { Board } from "../board/board.js";
import { button, html, pause, refill } from "../dom.js";
import { opponent } from "../notation.js";
import { Layout } from "../parts/layout.js";
import { moveList, unrated } from "../parts/moves.js";
import { failure, tableNotice } from "../parts/notices.js";
import { opponentCard, standing } from "../parts/opponent.js";
import { showRecord } from "../parts/record.js";
import { inReview, judge, knownReview, reviewCard, signsOf } from "../parts/review.js";
import { stepButtons, toolButton, undoButton } from "../parts/tools.js";
import { announcement, ending, pips, turn, verdict } from "../parts/verdict.js";
import { provedBy, Reports, searchable, winner } from "../report.js";
import { amend, go } from "../router.js";
import { drawingOf, isHuman, newGame, playing, positionOf, repeats, setupOf } from "../state.js";
import { t } from "../words/language.js";

/** @import { Child } from "../dom.js" */
/** @import { Move, Report } from "../report.js" */
/** @import { Match, Played, State } from "../state.js" */

/** The time before each move of a reply, so that the eye can follow it. */
const MILLISECONDS_A_MOVE = 450;

export class Play {
  #board = new Board();
  #layout = new Layout(this.#board.element);
  #reports = new Reports();
  element = this.#layout.element;
  /** @type {boolean | null} Whether the search is the opponent, as of the last answer. */
  #searching = null;

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async show(state, signal) {
    const [layout, { match }] = [this.#layout, state];
    if (!match) return;
    layout.suit(state, signal);
    this.#board.show(state);
    if (!this.#reports.has(state)) layout.wait();
    // The review stays while one steps through the game that it is about.
    if (!knownReview(state)) layout.lead();
    refill(layout.tools, ...stepButtons(state), takeBackButton(state, match));
    refill(layout.actions, ...actions(state, match));
    showRecord(layout.record, state, signsOf(state, knownReview(state)));
    this.#introduce(state, match);
    if (state.cursor < match.plies.length) this.#lookBack(state, match);
    else await this.#goOn(state, match, signal).catch((it) => layout.fail(state, it, signal));
  }

  /**
   * @param {State} state
   * @param {Match} match
   */
  #introduce(state, { human }) {
    const searching = this.#searching;
    this.#layout.panel(
      searching !== null && human !== "both" && opponentCard(state, human, searching),
    );
  }

  /**
   * @param {State} state
   * @param {Match} match
   */
  #lookBack(state, match) {
    const setup = setupOf(state);
    const resume = button({ id: "resume", click: () => go(playing(state, match)) }, t.backToGame);
    this.#layout.announce(announcement(setup, "?", t.lookingBack, resume));
    this.#layout.answer();
  }

  /**
   * @param {State} state
   * @param {Match} match
   * @param {AbortSignal} signal
   */
  async #goOn(state, match, signal) {
    const report = await this.#reports.lookUp(state, signal);
    const over = report.finished || match.drawn;
    const stuck = report.trouble !== null && !searchable(report);
    this.#searching = over || stuck ? null : searchable(report);
    this.#introduce(state, match);
    if (over) return this.#conclude(state, match, report, signal);
    if (stuck) {
      const together = toolButton("together", t.playTogether, () =>
        go(seated(state, match, "both")),
      );
      this.#layout.announce(announcement(report.setup, "?", t.cannotPlay, together));
      this.#layout.answer();
      this.#layout.lead(tableNotice(report));
    } else if (isHuman(match, report.setup.side)) {
      this.#invite(state, match, report);
    } else {
      this.#announce(state, match, report, t.replying);
      amend(await replied(state, match, report, signal));
    }
  }

  /**
   * @param {State} state
   * @param {Match} match
   * @param {Report} report
   */
  #invite(state, match, report) {
    const moves = unrated(report.moves);
    /** @param {Move} move */
    const play = ({ move, position }) => go(extended(state, match, [{ move, position }]));
    const offer = repeats(state, match.from) && drawOffer(state, match);
    this.#announce(state, match, report, t.yourMove, offer);
    this.#layout.answer(...moveList(report.setup, moves, this.#board, play));
    this.#board.offer(moves, play, report.check);
  }

  /**
   * @param {State} state
   * @param {Match} match
   * @param {Report} report
   * @param {string} headline Against the computer. Two people are told whose move it is.
   * @param {Child} [offer]
   */
  #announce(state, { human }, report, headline, offer) {
    const { setup, check } = report;
    const last = state.plies.at(-1);
    const heard = last && html("span", { class: "unseen" }, `${t.lastMove}: ${last.move}`);
    /** @type {[string, ...Child[]]} */
    const words =
      human === "both"
        ? [t.toMove[setup.side], check && html("b", {}, t.check), offer, pips(setup)]
        : [headline, offer || standing(state, human, report), turn(setup, check)];
    this.#layout.announce(announcement(setup, setup.side, ...words, heard));
  }

  /**
   * @param {State} state
   * @param {Match} match
   * @param {Report} report
   * @param {AbortSignal} signal
   */
  async #conclude(state, match, report, signal) {
    const [layout, { setup, worth }] = [this.#layout, report];
    layout.answer();
    // Nobody has won or lost a game that was over before it began.
    if (match.plies.length === match.from) return layout.announce(verdict(report));
    const won = match.drawn ? null : worth && winner(setup.side, worth);
    const outcome = won === match.human ? t.youWon : t.youLost;
    const headline = won ? (match.human === "both" ? t.hasWon[won] : outcome) : t.draw;
    const how = match.drawn ? t.byRepetition : ending(setup, won);
    layout.announce(announcement(setup, won ?? "=", headline, how));
    if (match.human === "both") return;
    try {
      const review = knownReview(state) ?? (await judge(state, match, signal));
      layout.lead(reviewCard(state, match, review));
      showRecord(layout.record, state, signsOf(state, review));
    } catch (error) {
      signal.throwIfAborted();
      layout.lead(failure(error));
    }
  }
}

/**
 * The game after the first of these plies. The others are planned.
 * @param {State} state
 * @param {Match} match
 * @param {Played[]} plies
 */
function extended(state, match, plies) {
  const made = [...match.plies, ...plies.slice(0, 1)];
  return playing(state, { ...match, plies: made, planned: plies.slice(1) });
}

/**
 * The game after the next move of the reply. The search chooses its whole turn at once.
 * @param {State} state
 * @param {Match} match
 * @param {Report} report
 * @param {AbortSignal} signal
 */
async function replied(state, match, report, signal) {
  if (match.planned.length > 0 || !report.trouble) {
    await pause(MILLISECONDS_A_MOVE, signal);
    const best = report.moves.slice(0, 1).map(({ move, position }) => ({ move, position }));
    return extended(state, match, match.planned.length > 0 ? match.planned : best);
  }
  const found = await search(positionOf(state), state.seconds, signal);
  const findings = { proved: provedBy(found), turnsSearched: found.turns_searched };
  const plies = found.play.map((ply, index) => (index === 0 ? { ...ply, ...findings } : ply));
  return extended(state, match, plies);
}

/**
 * @param {State} state
 * @param {Match} match
 */
function drawOffer(state, match) {
  const click = () => go(playing(state, { ...match, drawn: true }));
  const take = button({ id: "take-draw", class: "small", click }, t.takeDraw);
  return html("span", {}, t.repeated, " ", take);
}

/** @type {(state: State, match: Match) => number} The index of the person's last ply, or -1. */
const lastOwn = (state, match) =>
  match.plies.findLastIndex((_, at) => at >= match.from && isHuman(match, setupOf(state, at).side));

/**
 * The same game with other players.
 * @param {State} state
 * @param {Match} match
 * @param {Match["human"]} human
 */
function seated(state, match, human) {
  return playing(state, { ...match, human, planned: [] });
}

/**
 * @param {State} state
 * @param {Match} match
 */
function takeBackButton(state, match) {
  const own = lastOwn(state, match);
  const earlier = { ...match, plies: match.plies.slice(0, own), planned: [], drawn: false };
  return undoButton("take-back", t.takeBack, () => go(playing(state, earlier)), own < 0);
}

/**
 * @param {State} state
 * @param {Match} match
 */
function actions(state, match) {
  const { human, plies } = match;
  // A game with no move yet can only be begun anew from further back.
  const from = plies.length === match.from ? 0 : match.from;
  const restart = toolButton(
    "restart",
    t.restart,
    () => go(newGame(state, human, from)),
    plies.length === 0,
  );
  if (human === "both") {
    const mover = drawingOf(state, plies.length)?.side ?? "w";
    return [restart, toolButton("seat", t.playComputer, () => go(seated(state, match, mover)))];
  }
  const other = opponent(human);
  return [
    restart,
    toolButton("swap", t.playAs[other], () => go(newGame(state, other, match.from))),
    toolButton("seat", t.twoPlayers, () => go(seated(state, match, "both"))),
    toolButton("give-up", t.reviewIt, () => go(inReview(state, match)), lastOwn(state, match) < 0),
  ];
}
