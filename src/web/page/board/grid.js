// The cells of a board or of the cube's five levels, and the men on them.

import { html } from "../dom.js";
import { cellName, coordinates, range, sideOf } from "../notation.js";
import { t } from "../words/language.js";
import { piece } from "./pieces.js";

/** @import { Setup, Shape } from "../notation.js" */

const calm = matchMedia("(prefers-reduced-motion: reduce)");

export class Grid {
  element = html("div", { class: "board" });
  /** @type {Map<string, HTMLElement>} */
  cells = new Map();
  /** @type {Shape} */
  shape = { levels: 0, width: 0, height: 0 };
  flipped = false;
  #layout = "";

  /**
   * Puts the men on the board, and takes away all marks.
   * @param {Setup} setup
   * @param {boolean} flipped
   */
  draw(setup, flipped) {
    const layout = JSON.stringify([setup.family.name, setup.shape, flipped]);
    if (layout !== this.#layout) {
      this.#layout = layout;
      this.shape = setup.shape;
      this.flipped = flipped;
      this.#lay(setup);
    }
    for (const [name, cell] of this.cells) {
      const man = setup.men.get(name) ?? "";
      if (man !== cell.dataset.man) cell.replaceChildren(...(man ? [piece(man)] : []));
      cell.dataset.man = man;
      cell.querySelector(".mark")?.remove();
      cell.className = "cell";
      delete cell.dataset.again;
      cell.ariaSelected = "false";
      cell.ariaLabel = man ? `${name}, ${t.man(sideOf(man), man.toUpperCase())}` : name;
    }
  }

  /** Shows no board at all. */
  clear() {
    this.#layout = "";
    this.cells.clear();
    this.element.replaceChildren();
  }

  /** @param {string} name A cell's column and row on the screen. */
  place(name) {
    const { file, rank } = coordinates(name);
    const { width, height } = this.shape;
    return this.flipped ? { x: width - 1 - file, y: rank } : { x: file, y: height - 1 - rank };
  }

  /**
   * Shows the man on `to` arriving from `from`.
   * @param {string} from
   * @param {string} to
   */
  slide(from, to) {
    const start = this.cells.get(from)?.getBoundingClientRect();
    const end = this.cells.get(to)?.getBoundingClientRect();
    if (!start || !end || calm.matches) return;
    const translate = [`${start.x - end.x}px ${start.y - end.y}px`, "0 0"];
    const man = this.cells.get(to)?.querySelector(".piece");
    man?.animate({ translate, zIndex: [3, 3] }, { duration: 220, easing: "ease-out" });
  }

  /** @param {Setup} setup */
  #lay({ family, shape }) {
    const focused = [...this.cells].find(([, cell]) => cell === document.activeElement)?.[0];
    this.cells.clear();
    this.element.dataset.family = family.name;
    this.element.classList.toggle("cube", shape.levels > 1);
    this.element.style.setProperty("--files", String(shape.width));
    this.element.style.setProperty("--ranks", String(shape.height));
    this.element.replaceChildren(...range(shape.levels).map((level) => this.#level(level)));
    const entry = this.cells.get(focused ?? "") ?? this.cells.values().next().value;
    entry?.setAttribute("tabindex", "0");
    if (focused) entry?.focus({ preventScroll: true });
  }

  /** @param {number} level */
  #level(level) {
    const [files, ranks] = [range(this.shape.width), range(this.shape.height)];
    (this.flipped ? files : ranks).reverse();
    const rows = ranks.map((rank) =>
      html("div", { role: "row" }, ...files.map((file) => this.#cell(level, file, rank))),
    );
    /** @type {(kind: string, labels: string[]) => HTMLElement} */
    const ruler = (kind, labels) =>
      html("div", { class: kind, "aria-hidden": "true" }, ...labels.map((it) => html("i", {}, it)));
    const title = this.shape.levels > 1 && t.level(level + 1);
    const numbers = ranks.map((rank) => String(rank + 1));
    const letters = files.map((file) => String.fromCharCode(97 + file));
    return html(
      "div",
      { class: "level" },
      title && html("div", { class: "title", "aria-hidden": "true" }, title),
      ruler("ranks", numbers),
      html("div", { role: "grid", "aria-label": title || t.board }, ...rows),
      ruler("files", letters),
    );
  }

  /**
   * @param {number} level
   * @param {number} file
   * @param {number} rank
   */
  #cell(level, file, rank) {
    const name = cellName(this.shape, level, file, rank);
    const shade = (level + file + rank) % 2 ? "light" : "dark";
    const traits = { role: "gridcell", tabindex: -1, "data-cell": name, "data-shade": shade };
    const cell = html("div", traits);
    this.cells.set(name, cell);
    return cell;
  }
}
