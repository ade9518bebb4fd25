// The tables that the server has, by game.

import { get } from "../api.js";
import { html, refill } from "../dom.js";
import { FAMILIES, familyOf } from "../notation.js";
import { entitle } from "../parts/header.js";
import { command, explain } from "../parts/notices.js";
import { link } from "../router.js";
import { HOME } from "../state.js";
import { bytes, t } from "../words/language.js";

/** @import { State } from "../state.js" */

/** @typedef {{name: string, game: string, bytes?: number, error?: string}} Entry */

/**
 * One entry for each ending, and for each board and turn length, named by its largest tier.
 * @param {Entry[]} tables
 */
function byGame(tables) {
  /** @type {Map<string, Entry>} */
  const games = new Map();
  const sorted = tables.toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  for (const table of sorted.filter(({ error }) => !error)) {
    const key = table.name.replace(/-k\d+$/, "");
    games.set(key, { ...table, bytes: (table.bytes ?? 0) + (games.get(key)?.bytes ?? 0) });
  }
  return [...games.values()];
}

/** @param {Entry} entry */
function tile({ game, bytes: size = 0 }) {
  const name = html("b", {}, game.replace(/.*:/, ""));
  const state = { ...HOME, view: /** @type {const} */ ("table"), start: game };
  return html("li", {}, link(state, { "data-game": game }, name, html("small", {}, bytes(size))));
}

export class TableList {
  element = html("div", { class: "sheet" });

  /**
   * @param {State} _state
   * @param {AbortSignal} signal
   */
  async show(_state, signal) {
    /** @type {{tables: Entry[]}} */
    const { tables } = await get("tables", {}, signal);
    const games = byGame(tables);
    const sections = FAMILIES.flatMap((family) => {
      const own = games.filter(({ game }) => familyOf(game) === family);
      if (own.length === 0) return [];
      return [
        html("h2", {}, t.families[family]),
        html("p", { class: "hint" }, family === "knights" ? t.gameNames : t.endingNames),
        html("ul", { class: "tiles" }, ...own.map(tile)),
      ];
    });
    refill(
      this.element,
      html("h1", {}, entitle(t.tables)),
      ...tables.map(({ error }) => error && html("div", { class: "notice bad" }, explain(error))),
      ...sections,
      html("h2", {}, games.length > 0 ? t.moreTables : t.noTables),
      html("p", { class: "hint" }, t.howToBuild),
      command(games.length > 0 ? "knightbreak build 5x5 4x6j3 km1:3" : "knightbreak build 4x4"),
    );
  }
}
