// The frame that exploring, playing and editing share: a board, its tools, a verdict and a panel.

import { html, refill } from "../dom.js";
import { isCube } from "../notation.js";
import { t } from "../words/language.js";
import { entitle } from "./header.js";

/** @import { Family, Setup } from "../notation.js" */

export class Layout {
  verdict = html("section", { class: "verdict", role: "status" });
  tools = html("div", { class: "tools" });
  panel = html("section", { class: "panel" });
  footer = html("div", { class: "footer" });
  #heading = html("h1");
  #rules = html("div");

  /** @param {HTMLElement} board */
  constructor(board) {
    const help = html(
      "details",
      { class: "help" },
      html("summary", {}, t.rulesAndKeys),
      this.#rules,
    );
    this.element = html(
      "div",
      { class: "game" },
      this.#heading,
      this.verdict,
      html("div", { class: "stage" }, board, this.tools),
      html("div", { class: "side" }, this.panel, this.footer, help),
    );
  }

  /** @param {Setup} setup Names the game and gives its rules. */
  suit({ family, shape, jumps }) {
    const size = family === "knights" ? t.variant(shape.width, shape.height, jumps) : "";
    this.#heading.textContent = entitle(`${t.families[family]} ${size}`.trim());
    this.element.classList.toggle("wide", isCube(family));
    refill(this.#rules, rules(family), html("p", {}, t.legend), html("p", {}, t.keys));
  }
}

/** @param {Family} family */
export function rules(family) {
  return html("ul", { class: "rules" }, ...t.rules[family].map((rule) => html("li", {}, rule)));
}
