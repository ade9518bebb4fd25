// Setting up a position by hand or from its text. The server gives its value, or says what is wrong.

import { identify, Refusal, refused } from "../api.js";
import { Grid } from "../board/grid.js";
import { listen } from "../board/input.js";
import { piece } from "../board/pieces.js";
import { button, html, refill } from "../dom.js";
import { titleOf } from "../families/index.js";
import { sideOf, write } from "../notation.js";
import { isTaken, Layout } from "../parts/layout.js";
import { tableNotice } from "../parts/notices.js";
import { PositionForm } from "../parts/position-form.js";
import { settings } from "../parts/settings.js";
import { flipButton, toolButton, undoButton } from "../parts/tools.js";
import { verdict } from "../parts/verdict.js";
import { Reports, searchable } from "../report.js";
import { go, link } from "../router.js";
import { drawingOf, HOME, newGame, positionOf, seenIn, setUp, setupOf, undone } from "../state.js";
import { t } from "../words/language.js";

/** @import { Setup } from "../notation.js" */
/** @import { State } from "../state.js" */

export class Editor {
  #grid = new Grid();
  #layout = new Layout(this.#grid.element);
  #form = new PositionForm();
  #settings = html("div", { class: "lists" });
  #reports = new Reports();
  element = this.#layout.element;
  #state = HOME;
  /** The man that a tap places, or nothing for the eraser. */
  #brush = "N";

  constructor() {
    this.element.classList.add("editor");
    this.#layout.record.remove();
    this.#layout.answers.replaceWith(this.#form.element, this.#settings);
    const manOn = (/** @type {string} */ cell) => setupOf(this.#state).men.get(cell) ?? "";
    listen(this.#grid, {
      tap: (cell) => {
        if (cell) this.#place([cell, manOn(cell) === this.#brush ? "" : this.#brush]);
      },
      lift: () => {},
      drop: (from, to) => {
        if (to !== from) this.#place([from, ""], [to, manOn(from)]);
      },
    });
  }

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async show(state, signal) {
    const [layout, setup] = [this.#layout, drawingOf(state)];
    this.#state = state;
    layout.suit(state, signal);
    this.#form.show(state);
    this.#draw(setup);
    this.#offerWays(state, true);
    addEventListener("keydown", (event) => this.#press(event), { signal });
    if (!this.#reports.has(state)) layout.wait();
    try {
      const report = await this.#reports.lookUp(state, signal);
      layout.announce(verdict(report));
      layout.lead(tableNotice(report));
      this.#offerWays(state, !report.finished);
      if (searchable(report)) layout.announce(verdict(await this.#reports.search(report, signal)));
    } catch (error) {
      layout.fail(state, error, signal);
      if (error instanceof Refusal && error.isBadInput) await this.#offerOtherGames(state, signal);
    }
  }

  /** @param {Setup | null} setup */
  #draw(setup) {
    const state = this.#state;
    if (!setup) {
      this.#grid.clear();
      refill(this.#layout.tools);
      refill(this.#settings);
      return;
    }
    this.#grid.draw(setup, state.flipped);
    for (const name of setup.men.keys()) this.#grid.cells.get(name)?.classList.add("movable");
    const { men } = setup.family;
    if (!men.includes(this.#brush.toUpperCase())) this.#brush = men.charAt(0);
    const brushes = [...men, "", ...men.toLowerCase()].map((man) => this.#brushButton(man));
    this.#layout.tools.style.setProperty("--row", String(Math.max(men.length + 1, 4)));
    refill(this.#layout.tools, ...brushes, flipButton(state));
    const lists = settings(setup, (changed) => this.#change(changed));
    refill(this.#settings, lists, html("p", { class: "hint" }, t.editHint));
  }

  /**
   * The ways on are there even for an illegal position, since the text may have been mended.
   * @param {State} state
   * @param {boolean} playable
   */
  #offerWays(state, playable) {
    const [setup, resumed] = [drawingOf(state), seenIn(state, "play")];
    const here = positionOf(resumed) === positionOf(state);
    const game = here ? resumed : newGame(state, setup?.side ?? "w");
    const explore = {
      id: "explore",
      class: "button primary",
      click: this.#form.typedInto("explore"),
    };
    const play = { id: "play", class: "button", click: this.#form.typedInto("play") };
    refill(
      this.#layout.actions,
      undoButton("undo", t.undo, () => this.#undo(), state.undo.length === 0),
      setup && toolButton("clear", t.clear, () => this.#change({ ...setup, men: new Map() })),
      link(seenIn(state, "explore"), explore, t.exploreIt),
      playable && link(game, play, t.playIt),
    );
  }

  /** @param {string} man */
  #brushButton(man) {
    const label = man ? t.man(sideOf(man), man.toUpperCase()) : t.eraser;
    const click = () => {
      this.#brush = man;
      this.#draw(drawingOf(this.#state));
    };
    const traits = { id: `brush-${man}`, class: "brush", title: label, "aria-label": label, click };
    const pressed = String(man === this.#brush);
    return button({ ...traits, "aria-pressed": pressed }, man ? piece(man) : "✕");
  }

  /**
   * Offers the families in which the text is legal, and those that it fits better than this one.
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async #offerOtherGames(state, signal) {
    const found = await identify(positionOf(state), state.family, signal).catch(refused);
    if (found instanceof Refusal) return;
    const others = found.readings.filter((it) => it.position || found.family !== state.family);
    const offers = others.map(({ family, position = positionOf(state) }) =>
      link(
        setUp(state, family, position),
        { id: `as-${family}`, class: "button" },
        titleOf(family),
      ),
    );
    if (offers.length === 0) return;
    const list = html("p", { class: "actions" }, ...offers);
    const notice = html("div", { class: "notice" }, html("p", {}, t.readAs), list);
    this.#layout.lead(notice);
  }

  /** @param {[string | null, string][]} placements A cell, and its new man or nothing. */
  #place(...placements) {
    const setup = setupOf(this.#state);
    for (const [cell, man] of placements) {
      if (cell && man) setup.men.set(cell, man);
      else if (cell) setup.men.delete(cell);
    }
    this.#change(setup);
  }

  /** @param {Setup} setup */
  #change(setup) {
    const [state, family, text] = [this.#state, setup.family.name, write(setup)];
    const before = drawingOf(state);
    const same = family === state.family && before && write(before) === text;
    if (!same) go(setUp(state, family, text), "edit");
  }

  #undo() {
    if (this.#state.undo.length > 0) go(undone(this.#state), "edit");
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const held = (event.ctrlKey || event.metaKey) && !event.shiftKey;
    if (held && event.code === "KeyZ" && !isTaken(event)) this.#undo();
  }
}
