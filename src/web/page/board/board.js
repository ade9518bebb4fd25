// A board to make moves on: it selects a man, marks its moves and lights its rays.

import { html } from "../dom.js";
import { ends, read } from "../notation.js";
import { brief, spoken } from "../parts/worth.js";
import { positionOf } from "../state.js";
import { t } from "../words/language.js";
import { arrows } from "./arrows.js";
import { Grid } from "./grid.js";
import { listen } from "./input.js";
import { rays } from "./rays.js";

/** @import { Move } from "../report.js" */
/** @import { State } from "../state.js" */

/** @param {State} state The latest moves that one side made in a row. */
function lastTurn(state) {
  /** @type {{side: string, from: string, to: string, captured: boolean}[]} */
  const recent = [];
  for (let index = state.cursor - 1; index >= 0; index--) {
    const { side, men } = read(state.family, positionOf(state, index));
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
    this.#select(null);
    if (last && last.move !== this.#dropped && before === positionOf(state, state.cursor - 1)) {
      this.#grid.slide(ends(last.move).from, ends(last.move).to);
    }
    this.#dropped = "";
  }

  /**
   * @param {Move[]} moves The best come first. Those with a worth are marked with it.
   * @param {(move: Move) => void} play
   */
  offer(moves, play) {
    this.#moves = moves;
    this.#play = play;
    this.#select(this.#selected);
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
    const arriving = this.#moves.filter(({ move }) => ends(move).to === cell);
    const chosen = arriving.find(({ move }) => ends(move).from === this.#selected);
    const occupied = Boolean(cell && this.#grid.cells.get(cell)?.dataset.man);
    // With nothing selected, an empty cell that only one man can reach names its move.
    const move = chosen ?? (!this.#selected && !occupied && arriving.length === 1 && arriving[0]);
    if (move) this.#play(move);
    else this.#select(occupied && cell !== this.#selected ? cell : null);
  }

  /** @param {string | null} selected */
  #select(selected) {
    this.#selected = selected;
    if (!this.#state) return;
    const { family, flipped } = this.#state;
    const setup = read(family, positionOf(this.#state));
    const { cells } = this.#grid;
    this.#grid.draw(setup, flipped);
    this.element.querySelector(".arrows")?.remove();

    /** @type {(names: string[], kind: string) => void} */
    const tint = (names, kind) => {
      for (const name of names) cells.get(name)?.classList.add(kind);
    };
    const movable = this.#moves.map(({ move }) => ends(move).from);
    tint(movable, "movable");
    for (const { from, to, captured } of lastTurn(this.#state)) {
      tint([from, to], "last");
      if (captured && !setup.men.has(to)) tint([to], "taken");
    }
    if (selected) {
      cells.get(selected)?.setAttribute("aria-selected", "true");
      tint(rays(setup, selected), "ray");
      this.#mark(this.#moves.filter(({ move }) => ends(move).from === selected));
    } else if (family === "knights") {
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
