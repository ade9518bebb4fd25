// Setting up a position by hand or from its text. The server says whether it is legal, and why not.

import { legalMoves, Refusal, refused } from "../api.js";
import { Grid } from "../board/grid.js";
import { listen } from "../board/input.js";
import { piece } from "../board/pieces.js";
import { button, html, refill } from "../dom.js";
import { MEN, read, sideOf, tryRead, write } from "../notation.js";
import { Layout } from "../parts/layout.js";
import { explain } from "../parts/notices.js";
import { PositionForm } from "../parts/position-form.js";
import { SAMPLES, settings } from "../parts/settings.js";
import { flipButton } from "../parts/tools.js";
import { go, link, open } from "../router.js";
import { HOME, newGame } from "../state.js";
import { t } from "../words/language.js";

/** @import { Setup } from "../notation.js" */
/** @import { State } from "../state.js" */

export class Editor {
  #grid = new Grid();
  #layout = new Layout(this.#grid.element);
  #form = new PositionForm((game, position) => open({ game, position, view: "edit" }));
  element = this.#layout.element;
  #state = HOME;
  #setup = read(HOME.family, HOME.start);
  /** The man that a tap places, or nothing for the eraser. */
  #brush = "N";

  constructor() {
    this.#layout.footer.append(this.#form.element);
    listen(this.#grid, {
      tap: (cell) => {
        if (cell) this.#place([cell, this.#setup.men.get(cell) === this.#brush ? "" : this.#brush]);
      },
      lift: () => {},
      drop: (from, to) => {
        if (to !== from) this.#place([from, ""], [to, this.#setup.men.get(from) ?? ""]);
      },
    });
  }

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async show(state, signal) {
    const { family, start } = state;
    // Text that is no board at all leaves the last board standing.
    const standing = this.#setup.family === family ? this.#setup : read(family, SAMPLES[family]);
    const setup = tryRead(family, start) ?? standing;
    if (!MEN[family].includes(this.#brush.toUpperCase())) this.#brush = "N";
    this.#state = state;
    this.#setup = setup;
    this.#grid.draw(setup, state.flipped);
    for (const name of setup.men.keys()) this.#grid.cells.get(name)?.classList.add("movable");
    this.#layout.suit(setup);
    this.#form.show(family, start);
    this.#drawTools();
    const hint = html("p", { class: "hint" }, t.editHint);
    refill(
      this.#layout.panel,
      hint,
      settings(setup, (changed) => this.#change(changed)),
    );

    const legal = await legalMoves(family, start, signal).catch(refused);
    const { verdict } = this.#layout;
    verdict.classList.toggle("bad", legal instanceof Refusal);
    if (legal instanceof Refusal) {
      refill(verdict, html("div", {}, html("h2", {}, t.illegal), explain(legal)));
      return;
    }
    const ready = { ...state, start: legal.position };
    const ways = html(
      "p",
      { class: "actions" },
      link({ ...ready, view: "explore" }, { id: "explore", class: "button primary" }, t.exploreIt),
      !legal.result && link(newGame(ready, setup.side), { id: "play", class: "button" }, t.playIt),
    );
    refill(verdict, html("div", {}, html("h2", {}, legal.result ? t.finished : t.legal), ways));
  }

  #drawTools() {
    const men = MEN[this.#setup.family];
    /** @param {string} man */
    const brush = (man) => {
      const label = man ? t.man(sideOf(man), man.toUpperCase()) : t.eraser;
      const click = () => {
        this.#brush = man;
        this.#drawTools();
      };
      const traits = { id: `brush-${man}`, title: label, "aria-label": label, click };
      const pressed = String(man === this.#brush);
      return button({ ...traits, class: "brush", "aria-pressed": pressed }, man ? piece(man) : "✕");
    };
    const clear = () => this.#change({ ...this.#setup, men: new Map() });
    refill(
      this.#layout.tools,
      ...[...men, ...men.toLowerCase(), ""].map(brush),
      button({ id: "clear", click: clear }, t.clear),
      flipButton(this.#state),
    );
  }

  /** @param {[string | null, string][]} placements A cell, and its new man or nothing. */
  #place(...placements) {
    const men = new Map(this.#setup.men);
    for (const [cell, man] of placements) {
      if (cell && man) men.set(cell, man);
      else if (cell) men.delete(cell);
    }
    this.#change({ ...this.#setup, men });
  }

  /** @param {Setup} setup */
  #change(setup) {
    go({ ...this.#state, family: setup.family, start: write(setup) }, "edit");
  }
}
