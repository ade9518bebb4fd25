// Choosing a puzzle: its length, and one of the games that have tables.

import { listTables } from "../api.js";
import { choice, html, refill } from "../dom.js";
import { FAMILIES, wordsOf } from "../families/index.js";
import { between } from "../notation.js";
import { byGame, shortName } from "../parts/games.js";
import { entitle } from "../parts/header.js";
import { puzzleLink } from "../parts/puzzle-link.js";
import { amend, link } from "../router.js";
import { seenIn } from "../state.js";
import { t } from "../words/language.js";

/** @import { State } from "../state.js" */

/** The list offers so many. A link may ask for more. */
const MOST_TURNS = 8;

export class PuzzleList {
  element = html("div", { class: "sheet" }, html("p", { class: "late" }, t.waiting));

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async show(state, signal) {
    const { turns, barren } = state;
    // Nobody mates with a bare king.
    const games = byGame((await listTables(signal)).tables).filter(
      (it) => !it.game.endsWith(":KvK"),
    );
    const sections = FAMILIES.flatMap((family) => {
      const own = games.filter((it) => it.family === family.name);
      const tiles = own.map(({ game }) =>
        html(
          "li",
          {},
          puzzleLink(state, { game, turns, seed: 0 }, { "data-game": game }, shortName(game)),
        ),
      );
      const { title, names } = wordsOf(family);
      const about = [html("h2", {}, title), html("p", { class: "hint" }, names)];
      return own.length > 0 ? [...about, html("ul", { class: "tiles" }, ...tiles)] : [];
    });
    const options = [...new Set([...between(1, MOST_TURNS), turns])];
    const lengths = choice({ id: "turns", label: t.puzzles.length, options, chosen: turns }, (it) =>
      amend({ ...state, turns: it, barren: null }),
    );
    const notice =
      barren &&
      html("p", { id: "barren", class: "notice", role: "alert" }, t.puzzles.none(barren, turns));
    refill(
      this.element,
      html("h1", {}, entitle(t.puzzle)),
      html("p", {}, t.puzzles.lead),
      html("div", { class: "actions" }, lengths),
      notice,
      ...sections,
      sections.length === 0 && html("p", {}, link(seenIn(state, "tables"), {}, t.noTables)),
    );
    this.element.querySelector("#barren")?.scrollIntoView({ block: "nearest" });
  }
}
