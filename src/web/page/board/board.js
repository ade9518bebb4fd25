// A board to make moves on: it selects a man, marks its moves and lights its rays.

import { html } from "../dom.js";
import { ends } from "../notation.js";
import { moveButton } from "../parts/moves.js";
import { brief, spoken } from "../parts/worth.js";
import { drawingOf, positionOf, setupOf } from "../state.js";
import { t } from "../words/language.js";
import { arrows } from "./arrows.js";
import { Grid } from "./grid.js";
import { listen } from "./input.js";

/** @import { Move } from "../report.js" */
/** @import { State } from "../state.js" */

/** In squares of fewer pixels the arrows' labels cannot be read, so each gets one mark instead. */
const ROOMY = 60;

/** @param {State} state The latest moves that one side made in a row. */
function lastTurn(state) {
  /** @type {{side: string, from: string, to: string, captured: boolean}[]} */
  const recent = [];
  for (let index = state.cursor - 1; index >= 0; index--) {
    const { side, men } = setupOf(state, index);
    const { from, to } = ends(state.plies[index]?.move ?? "");
    if (recent[0] && recent[0].side !== side) break;
    recent.push({ side, from, to, captured: men.has(to) });
  }
  return recent;
}

export class Board {
  #grid = new Grid();
  element = this.#grid.element;
  /** @type {State | null} */
  #state = null;
  /** @type {Move[]} */
  #moves = [];
  /** @type {string | null} */
  #selected = null;
  /** @type {(move: Move) => void} */
  #play = () => {};
  #dropped = "";
  /** @type {Move[]} The moves to one cell, while the board asks which is meant. */
  #asked = [];
  /** @type {(string | null)[] | null} Taps that wait for the moves, or null once those have come. */
  #early = null;
  /** @type {(string | null)[]} Those of them that came after a move, and are for the next position. */
  #later = [];
  #check = false;

  constructor() {
    listen(this.#grid, {
      tap: (cell) => this.#tap(cell),
      lift: (cell) => this.#select(cell),
      drop: (from, to) => {
        const move = this.#moves.find(({ move }) => move === from + to);
        this.#dropped = move?.move ?? "";
        if (move) this.#play(move);
      },
    });
  }

  /** @param {State} state Its position is shown at once, with no moves on offer yet. */
  show(state) {
    const before = this.#state && positionOf(this.#state);
    const last = state.plies[state.cursor - 1];
    this.#state = state;
    this.#moves = [];
    this.#check = false;
    this.#early = this.#later;
    this.#later = [];
    this.#select(null);
    if (last && last.move !== this.#dropped && before === positionOf(state, state.cursor - 1)) {
      this.#grid.slide(ends(last.move).from, ends(last.move).to);
    }
    this.#dropped = "";
  }

  /**
   * @param {Move[]} moves The best come first. Those with a worth are marked with it.
   * @param {(move: Move) => void} play
   * @param {boolean} check Whether the mover's king is marked as in check.
   */
  offer(moves, play, check = false) {
    const early = this.#early ?? [];
    this.#early = null;
    this.#moves = moves;
    this.#check = check;
    this.#play = (move) => {
      this.#later = early.splice(0);
      play(move);
    };
    // So far those taps could only select. They are made again, now that they can move.
    this.#select(early.length > 0 ? null : this.#selected);
    while (early.length > 0) this.#tap(early.shift() ?? null);
  }

  /** @param {string | null} move Outlines its two cells. */
  point(move) {
    const pointed = move ? Object.values(ends(move)) : [];
    for (const [name, cell] of this.#grid.cells) {
      cell.classList.toggle("pointed", pointed.includes(name));
    }
  }

  /** @param {string | null} cell */
  #tap(cell) {
    this.#early?.push(cell);
    const arriving = this.#moves.filter(({ move }) => ends(move).to === cell);
    const chosen =
      arriving.find(({ move }) => ends(move).from === this.#selected) ??
      this.#asked.find(({ move }) => ends(move).from === cell);
    const element = this.#grid.cells.get(cell ?? "");
    const occupied = Boolean(element?.dataset.man);
    // With nothing selected, a tap on an empty cell or on a mark means a move to it.
    const aimed = !this.#selected && (!occupied || element?.classList.contains("target"));
    const move = chosen ?? (aimed && !occupied && arriving.length === 1 && arriving[0]);
    if (move) return this.#play(move);
    this.#select(occupied && cell !== this.#selected ? cell : null);
    if (aimed && element && arriving.length > 0) this.#ask(element, arriving);
  }

  /**
   * Lists the moves to a cell beside it. A tap on one of the men answers too.
   * @param {HTMLElement} cell
   * @param {Move[]} moves
   */
  #ask(cell, moves) {
    if (!this.#state) return;
    const setup = setupOf(this.#state);
    this.#asked = moves;
    for (const { move } of moves) this.#grid.cells.get(ends(move).from)?.classList.add("candidate");
    const back = () => this.element.contains(document.activeElement) && cell.focus();
    const buttons = moves.map((move) =>
      moveButton(setup, move, this, () => {
        back();
        this.#play(move);
      }),
    );
    /** @param {Event} event */
    const keydown = (event) => {
      if (!(event instanceof KeyboardEvent) || event.key !== "Escape") return;
      back();
      this.#select(null);
    };
    const traits = { class: "which", role: "group", "aria-label": t.whichMan, keydown };
    const list = html("div", traits, html("b", {}, t.whichMan), ...buttons);
    this.element.append(list);
    const [board, at] = [this.element.getBoundingClientRect(), cell.getBoundingClientRect()];
    list.style.left = `${Math.min(at.left - board.left, board.width - list.offsetWidth)}px`;
    const fitsBelow = at.bottom + list.offsetHeight + 4 < innerHeight;
    const top = fitsBelow ? at.bottom + 4 : Math.max(at.top - list.offsetHeight - 4, 0);
    list.style.top = `${top - board.top}px`;
    if (document.activeElement === cell) buttons[0]?.focus();
  }

  /** @param {string | null} selected */
  #select(selected) {
    this.#selected = selected;
    this.#asked = [];
    const setup = this.#state && drawingOf(this.#state);
    if (!this.#state || !setup) return this.#grid.clear();
    const { cells } = this.#grid;
    this.#grid.draw(setup, this.#state.flipped);
    for (const overlay of this.element.querySelectorAll(".arrows, .which")) overlay.remove();

    /** @type {(names: string[], kind: string) => void} */
    const tint = (names, kind) => {
      for (const name of names) cells.get(name)?.classList.add(kind);
    };
    const movable = this.#moves.map(({ move }) => ends(move).from);
    tint(movable, "movable");
    for (const { side, from, to, captured } of lastTurn(this.#state)) {
      // The man that has just jumped may be taken up again at once.
      if (side === setup.side) cells.get(to)?.setAttribute("data-again", "");
      tint([from, to], "last");
      if (captured && !setup.men.has(to)) tint([to], "taken");
    }
    const king = setup.side === "w" ? "K" : "k";
    if (this.#check)
      tint(
        [...setup.men.keys()].filter((it) => setup.men.get(it) === king),
        "check",
      );
    if (selected) {
      cells.get(selected)?.setAttribute("aria-selected", "true");
      tint(setup.family.rays(setup, selected), "ray");
      this.#mark(this.#moves.filter(({ move }) => ends(move).from === selected));
    } else if (setup.family.arrows && this.element.clientWidth >= ROOMY * setup.shape.width) {
      this.element.querySelector(".level")?.append(arrows(this.#grid, this.#moves, this.#play));
    } else {
      this.#mark(this.#moves.filter(({ worth }) => worth));
    }
  }

  /** @param {Move[]} moves A cell that several reach shows the best of them. */
  #mark(moves) {
    for (const { move, worth } of moves) {
      const cell = this.#grid.cells.get(ends(move).to);
      if (!cell || cell.classList.contains("target")) continue;
      cell.classList.add("target");
      cell.ariaLabel += `, ${worth ? spoken(worth) : t.legalMove}`;
      cell.append(
        html("span", { class: `mark ${worth?.value ?? "plain"}` }, worth && brief(worth)),
      );
    }
  }
}
