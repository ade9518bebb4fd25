// The tables that the server has, by game.

import { listTables, Refusal } from "../api.js";
import { html, refill } from "../dom.js";
import { FAMILIES, familyNamed, titleOf, wordsOf } from "../families/index.js";
import { byGame, shortName } from "../parts/games.js";
import { entitle } from "../parts/header.js";
import { command, explain } from "../parts/notices.js";
import { link } from "../router.js";
import { seenIn } from "../state.js";
import { bytes, t } from "../words/language.js";

/** @import { Entry } from "../api.js" */
/** @import { State } from "../state.js" */

/**
 * @param {State} state
 * @param {Entry} entry
 */
function tile(state, { game, bytes: size = 0 }) {
  const row = game === state.table ? state.row : null;
  const label = [html("b", {}, shortName(game)), html("small", {}, bytes(size))];
  const traits = { "data-game": game };
  return html("li", {}, link({ ...state, view: "table", table: game, row }, traits, ...label));
}

/** @param {Entry} entry */
function fault({ code, fields }) {
  return code && html("div", { class: "notice bad" }, explain(new Refusal(500, code, fields)));
}

export class TableList {
  element = html("div", { class: "sheet" }, html("p", { class: "late" }, t.waiting));

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async show(state, signal) {
    const { tables, folder_option } = await listTables(signal);
    const games = byGame(tables);
    const names = new Set([...FAMILIES.map((it) => it.name), ...games.map((it) => it.family)]);
    const sections = [...names].flatMap((name) => {
      const [family, own] = [familyNamed(name), games.filter((it) => it.family === name)];
      if (own.length === 0) return [];
      return [
        html("h2", {}, titleOf(name)),
        html("p", { class: "hint" }, family ? wordsOf(family).names : t.cannotDraw(name)),
        html("ul", { class: "tiles" }, ...own.map((entry) => tile(state, entry))),
      ];
    });
    const more = games.length > 0 ? "5x5 4x6j3 km1:3" : "4x4";
    const building = [
      html("h2", {}, games.length > 0 ? t.moreTables : t.noTables),
      html("p", { class: "hint" }, t.howToBuild),
      command(`knightbreak build ${more} ${folder_option}`),
    ];
    refill(
      this.element,
      html("h1", {}, entitle(t.tables)),
      html(
        "p",
        {},
        link(seenIn(state, "solved"), { id: "to-solved", class: "button" }, t.solved.title),
      ),
      ...tables.map(fault),
      ...sections,
      ...(folder_option === null ? [html("p", { class: "hint" }, t.onlyThese)] : building),
    );
  }
}
