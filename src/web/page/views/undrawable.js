// A position of a family that the server has, and that the page cannot draw.

import { html, refill } from "../dom.js";
import { Chooser } from "../parts/chooser.js";
import { entitle } from "../parts/header.js";
import { positionOf } from "../state.js";
import { t } from "../words/language.js";

/** @import { State } from "../state.js" */

export class Undrawable {
  #chooser = new Chooser();
  #text = html("div");
  element = html("div", { class: "sheet" }, this.#text, this.#chooser.element);

  /** @param {State} state */
  async show(state) {
    this.#chooser.show(state);
    const position = html("code", {}, positionOf(state));
    refill(
      this.#text,
      html("h1", {}, entitle(state.family)),
      html("div", { class: "notice" }, html("p", {}, t.cannotDraw(state.family)), position),
    );
  }
}
