// Solving a puzzle. The page defends as well as can be, and judges each whole turn by the tables,
// so any order of jumps, and any later turn that wins in time, is right.

import { Board } from "../board/board.js";
import { html, pause, refill } from "../dom.js";
import { wordsOf } from "../families/index.js";
import { moveText } from "../notation.js";
import { shareButton } from "../parts/copy.js";
import { Layout } from "../parts/layout.js";
import { moveList, unrated } from "../parts/moves.js";
import { puzzleLink } from "../parts/puzzle-link.js";
import { showRecord } from "../parts/record.js";
import { flipButton, toolButton, undoButton } from "../parts/tools.js";
import { announcement, ending, turn } from "../parts/verdict.js";
import { Reports, winner } from "../report.js";
import { amend, go, link } from "../router.js";
import { after, seenIn, setupOf } from "../state.js";
import { t } from "../words/language.js";

/** @import { Ply } from "../api.js" */
/** @import { Report } from "../report.js" */
/** @import { State, Task } from "../state.js" */

/** The time before each move of a defence, so that the eye can follow it. */
const MILLISECONDS_A_MOVE = 600;

export class Puzzle {
  #board = new Board();
  #others = html("div");
  #layout = new Layout(this.#board.element, this.#others);
  #reports = new Reports();
  element = this.#layout.element;

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async show(state, signal) {
    const [layout, { puzzle }] = [this.#layout, state];
    if (!puzzle) return;
    layout.suit(state, signal);
    this.#board.show(state);
    if (!this.#reports.has(state)) layout.wait();
    const list = link(
      seenIn(state, "puzzles"),
      { id: "to-puzzles", class: "button" },
      t.puzzles.others,
    );
    refill(this.#others, list);
    this.#offerTools(state, puzzle, null);
    refill(layout.actions, ...actions(state));
    showRecord(layout.record, state);
    await this.#goOn(state, puzzle, signal).catch((error) => layout.fail(state, error, signal));
  }

  /**
   * @param {State} state
   * @param {Task} puzzle
   * @param {"back" | "next" | null} wanted The one that stands out.
   */
  #offerTools(state, puzzle, wanted) {
    const back = undoButton(
      "take-back",
      t.takeBack,
      () => go(takenBack(state)),
      state.cursor === 0,
    );
    const following = { ...puzzle, seed: puzzle.seed + 1 };
    const next = puzzleLink(state, following, { id: "next", class: "button" }, t.puzzles.next);
    if (wanted) ({ back, next })[wanted].classList.add("primary");
    refill(this.#layout.tools, back, next, flipButton(state));
  }

  /**
   * @param {State} state
   * @param {Task} puzzle
   * @param {AbortSignal} signal
   */
  async #goOn(state, puzzle, signal) {
    const [layout, report] = [this.#layout, await this.#reports.lookUp(state, signal)];
    const { setup, finished, check } = report;
    if (report.trouble) throw report.trouble;
    const startsTurn = setup.side === "w" && setup.jumpsLeft === setup.jumps;
    const fault = (finished || startsTurn) && faultOf(state, puzzle, report);
    layout.answer();
    if (fault) {
      layout.announce(announcement(setup, "?", t.puzzles.wrong, fault), true);
      this.#offerTools(state, puzzle, "back");
    } else if (finished) {
      layout.announce(announcement(setup, "w", t.puzzles.solved, ending(setup, "w")));
      this.#offerTools(state, puzzle, "next");
    } else if (setup.side === "w") {
      this.#invite(state, puzzle, report);
    } else if (state.cursor < state.plies.length) {
      layout.announce(announcement(setup, "?", t.lookingBack, turn(setup, check)));
    } else {
      layout.announce(announcement(setup, "b", t.puzzles.defending, turn(setup, check)));
      await pause(MILLISECONDS_A_MOVE, signal);
      const [best] = report.moves;
      if (best) amend(after(state, best));
    }
  }

  /**
   * @param {State} state
   * @param {Task} puzzle
   * @param {Report} report
   */
  #invite(state, { turns }, { setup, check, moves }) {
    const made = Math.floor(state.cursor / (2 * setup.jumps));
    const task = wordsOf(setup.family).task(turns - made);
    const remark = made > 0 && t.puzzles.right;
    /** @param {Ply} ply */
    const play = (ply) => go(after(upTo(state, state.cursor), ply));
    this.#layout.announce(announcement(setup, "w", task, remark, turn(setup, check)));
    this.#layout.answer(...moveList(setup, unrated(moves), this.#board, play));
    this.#board.offer(unrated(moves), play, check);
  }
}

/** @type {(state: State, cursor: number) => State} */
const upTo = (state, cursor) => ({ ...state, plies: state.plies.slice(0, cursor), cursor });

/** @param {State} state The number of plies before White's last turn, whole or begun. */
function lastTurnAt(state) {
  const round = 2 * setupOf(state, 0).jumps;
  return Math.floor(Math.max(state.cursor - 1, 0) / round) * round;
}

/** @type {(state: State) => State} */
const takenBack = (state) => upTo(state, lastTurnAt(state));

/**
 * Why White's last turn fails, now that it has been answered; or null if White still wins in time.
 * @param {State} state
 * @param {Task} puzzle
 * @param {Report} report
 */
function faultOf(state, { turns }, { setup, worth, finished }) {
  const won = worth && winner(setup.side, worth);
  const distance = worth?.distance ?? 0;
  const needed = Math.ceil((state.cursor + distance) / (2 * setup.jumps));
  if (won === "w" && needed <= turns) return null;

  const first = lastTurnAt(state) + setup.jumps;
  const defence = state.plies
    .slice(first, state.cursor)
    .map(({ move }, at) => moveText(setupOf(state, first + at), move, t.letters));
  const answer = defence.length > 0 ? `${t.puzzles.answer(defence.join(" "))} ` : "";
  const words = wordsOf(setup.family);
  if (finished) return `${answer}${ending(setup, won)} ${won ? t.hasWon[won] : t.draw}.`;
  if (won === "w") return answer + t.puzzles.tooSlow(words.turns(needed), turns);
  return answer + (won ? t.puzzles.lost(words.span(distance)) : t.puzzles.drawn);
}

/** @param {State} state */
function actions(state) {
  const solve = () => go({ ...seenIn(upTo(state, 0), "explore"), line: "asked" });
  return [
    toolButton("restart", t.restart, () => go(upTo(state, 0)), state.plies.length === 0),
    toolButton("solution", t.puzzles.solution, solve),
    shareButton(state),
  ];
}
