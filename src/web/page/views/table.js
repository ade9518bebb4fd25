// The page of one game's tables: counts, a chart of distances, and the longest wins.

import { identify, listTables, Refusal, refused, stats } from "../api.js";
import { choice, html, refill, svg } from "../dom.js";
import { familyNamed, titleOf, wordsOf } from "../families/index.js";
import { chart } from "../parts/chart.js";
import { dataTable } from "../parts/data-table.js";
import { shortName } from "../parts/games.js";
import { entitle } from "../parts/header.js";
import { command, explain, retryButton } from "../parts/notices.js";
import { SIGNS } from "../parts/worth.js";
import { amend, link } from "../router.js";
import { seenIn, setUp } from "../state.js";
import { count, share, t } from "../words/language.js";

/** @import { Row, Stats } from "../api.js" */
/** @import { State } from "../state.js" */

/**
 * A game's counts, with what the server says of the game.
 * @typedef {Stats & {family: string, start: string | undefined, folderOption: string | null}} Counts
 */

export class TablePage {
  element = html("div", { class: "sheet" });
  /** @type {{table: string, counts: Counts} | null} */
  #known = null;

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async show(state, signal) {
    const { table } = state;
    if (this.#known?.table !== table) {
      refill(this.element, html("p", { class: "late" }, t.waiting));
      const [counted, listing, { readings }] = await Promise.all([
        stats(table, signal).catch(refused),
        listTables(signal),
        identify(table, "", signal),
      ]);
      const folderOption = listing.folder_option;
      if (counted instanceof Refusal) {
        return refill(this.element, ...refusal(table, counted, folderOption));
      }
      const { family = "" } = listing.tables.find((it) => it.name === counted.files[0]?.name) ?? {};
      const start = readings[0]?.position;
      this.#known = { table, counts: { ...counted, family, start, folderOption } };
    }
    const { counts } = this.#known;
    const draw = () => refill(this.element, ...page(state, counts, this.element.clientWidth));
    addEventListener("resize", draw, { signal });
    draw();
  }
}

/**
 * @param {string} table
 * @param {Refusal} error
 * @param {string | null} folderOption
 */
function refusal(table, error, folderOption) {
  const missing = error.code === "missing_table";
  const build = missing && command(`knightbreak build ${error.fields.game} ${folderOption}`);
  const mendable = [explain(error), build, !error.isBadInput && retryButton()];
  const parts = missing && folderOption === null ? [html("p", {}, t.noSuchTables)] : mendable;
  return [
    html("h1", {}, entitle(table)),
    html("div", { class: "notice bad", role: "alert" }, ...parts),
  ];
}

/**
 * @param {State} state
 * @param {Counts} counts
 * @param {number} width
 */
function page(state, counts, width) {
  const { game, scope, tables: rows, files } = counts;
  const family = familyNamed(counts.family);
  const words = family && wordsOf(family);
  const scoped = t.scopes[scope];
  const span = (/** @type {number | null} */ distance) =>
    (words?.span ?? t.moveCount)(distance ?? 0);
  const names = rows.map((row, index) => words?.row(row, rows) ?? String(index + 1));
  /** @type {(position: string | null | undefined, text: string, kind?: string) => HTMLElement | null} */
  const example = (position, text, kind = "") =>
    position
      ? link(seenIn(setUp(state, counts.family, position), "explore"), { class: kind }, text)
      : null;

  // Unless a row was chosen, it is the one with the game's longest win.
  const longest = rows.map((row) => row.longest_win ?? 0);
  const usual = longest.lastIndexOf(Math.max(...longest));
  const chosen = state.row !== null && rows[state.row] ? state.row : usual;
  const row = rows[chosen];
  if (!row) return [];
  const list = { id: "row", label: t.part, options: [...names.keys()], chosen };
  const picker = choice({ ...list, name: (index) => names[index] ?? "" }, (index) =>
    amend({ ...state, row: index }),
  );

  const { positions, win, draw, loss } = t.columns;
  const cells = rows.map((it, index) => [
    names[index],
    ...[it.positions, it.wins, it.draws, it.losses].map(count),
    example(it.longest_win_example, span(it.longest_win)) ?? "–",
    example(it.longest_loss_example, span(it.longest_loss)) ?? "–",
  ]);
  const headings = [t.part, positions, win, draw, loss, scoped.longestWin, scoped.longestLoss];
  const listed = files.map((it) => [it.name, count(it.bytes), html("code", {}, it.digest)]);
  const note = html("p", {}, scoped.note);
  const counting = command(`knightbreak stats ${game} ${counts.folderOption}`, retryButton());
  const countAll = counts.folderOption === null ? [] : [html("p", {}, t.toCountAll), counting];
  return [
    html("h1", {}, entitle(`${titleOf(counts.family)}: ${shortName(game)}`)),
    scope !== "legal" && html("div", { id: "calm", class: "notice" }, note, ...countAll),
    html("div", { class: "actions" }, picker, example(counts.start, t.openStart, "button")),
    html("h2", {}, scoped.positions(count(row.positions))),
    ...shares(row),
    html(
      "p",
      { id: "longest", class: "actions" },
      example(
        row.longest_win_example,
        `${scoped.longestWin}: ${span(row.longest_win)}`,
        "button primary",
      ),
      example(
        row.longest_loss_example,
        `${scoped.longestLoss}: ${span(row.longest_loss)}`,
        "button",
      ),
    ),
    ...chart(row.histogram, words?.axis ?? t.columns.distance, width),
    html("h2", {}, scoped.counts),
    scope === "legal" && html("p", { class: "hint" }, scoped.note),
    dataTable(scoped.counts, headings, cells),
    html("h2", {}, t.files),
    dataTable(t.files, t.fileColumns, listed),
  ];
}

/** @param {Row} row */
function shares({ wins, draws, losses, positions }) {
  const parts = /** @type {const} */ ([
    ["win", wins],
    ["draw", draws],
    ["loss", losses],
  ]);
  const bar = svg("svg", { class: "shares", "aria-hidden": "true" });
  const key = html("p", { class: "key" });
  const percent = (/** @type {number} */ number) => `${(100 * number) / (positions || 1)}%`;
  let before = 0;
  for (const [value, number] of parts) {
    const place = { x: percent(before), width: percent(number), height: "100%" };
    bar.append(svg("rect", { class: value, ...place }));
    before += number;
    const sign = html("span", { class: `badge ${value}`, "aria-hidden": "true" }, SIGNS[value]);
    key.append(html("span", {}, sign, ` ${t.columns[value]} ${share(number, positions)}`));
  }
  return [bar, key];
}
