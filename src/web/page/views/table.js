// The page of one game's tables: counts, a chart of distances, and the longest wins.

import { get } from "../api.js";
import { choice, html, refill } from "../dom.js";
import { familyOf } from "../notation.js";
import { chart } from "../parts/chart.js";
import { dataTable } from "../parts/data-table.js";
import { entitle } from "../parts/header.js";
import { command } from "../parts/notices.js";
import { SIGNS } from "../parts/worth.js";
import { link } from "../router.js";
import { HOME } from "../state.js";
import { count, t } from "../words/language.js";

/** @import { Family, Side } from "../notation.js" */
/** @import { Bar } from "../parts/chart.js" */
/** @import { State } from "../state.js" */

/**
 * @typedef {object} Row
 * @property {number} [knights]
 * @property {number} [jumps_left]
 * @property {string} [material]
 * @property {Side} [side]
 * @property {number} positions
 * @property {number} wins
 * @property {number} draws
 * @property {number} losses
 * @property {number | null} longest_win
 * @property {number | null} longest_loss
 * @property {string | null} longest_win_example
 * @property {string | null} longest_loss_example
 * @property {Bar[]} histogram
 */
/** @typedef {{name: string, bytes: number, digest: string}} TableFile */
/** @typedef {{game: string, scope: "legal" | "calm", tables: Row[], files: TableFile[]}} Stats */

/**
 * @param {Row} row
 * @param {Row[]} rows
 */
function label({ knights = 0, jumps_left = 1, material, side = "w" }, rows) {
  if (material) return `${material}, ${t.toMove[side]}`;
  const jumps = Math.max(...rows.map((row) => row.jumps_left ?? 1));
  return t.knightsASide(knights) + (jumps > 1 ? `, ${t.jumpsLeft(jumps_left, jumps)}` : "");
}

/**
 * @param {Family} family
 * @param {string | null} start
 * @param {string} text
 */
function example(family, start, text, kind = "") {
  return start && link({ ...HOME, view: "explore", family, start }, { class: kind }, text);
}

/** @param {Row} row */
function shares({ wins, draws, losses, positions }) {
  const parts = /** @type {const} */ ([
    ["win", wins],
    ["draw", draws],
    ["loss", losses],
  ]);
  const [bar, key] = [html("div", { class: "shares" }), html("p", { class: "key" })];
  for (const [value, number] of parts) {
    const share = number / (positions || 1);
    const percent = share.toLocaleString(t.code, { style: "percent", maximumFractionDigits: 1 });
    const part = html("i", { class: value });
    part.style.flexGrow = String(share);
    bar.append(part);
    const sign = html("span", { class: `badge ${value}`, "aria-hidden": "true" }, SIGNS[value]);
    key.append(html("span", {}, sign, ` ${t.columns[value]} ${percent}`));
  }
  return [bar, key];
}

/** @param {Stats} stats */
function counts({ game, tables }) {
  const { positions, win, draw, loss, longestWin, longestLoss } = t.columns;
  const cells = tables.map((row) => [
    label(row, tables),
    ...[row.positions, row.wins, row.draws, row.losses].map(count),
    example(familyOf(game), row.longest_win_example, String(row.longest_win)) ?? "–",
    example(familyOf(game), row.longest_loss_example, String(row.longest_loss)) ?? "–",
  ]);
  return dataTable(t.counts, [t.part, positions, win, draw, loss, longestWin, longestLoss], cells);
}

export class TablePage {
  element = html("div", { class: "sheet" });
  #detail = html("div");

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async show(state, signal) {
    /** @type {Stats} */
    const stats = await get("stats", { game: state.start }, signal);
    const { game, scope, tables, files } = stats;
    const family = familyOf(game);
    const chosen = family === "knights" ? tables.length - 1 : 0;
    const names = tables.map((row) => label(row, tables));
    const list = { id: "row", label: t.part, options: [...names.keys()], chosen };
    const picker = choice({ ...list, name: (index) => names[index] ?? "" }, (index) =>
      this.#describe(family, tables[index]),
    );
    const hasStart = family === "knights" && !game.includes("k");
    const start = html("a", { class: "button", href: `?position=${game}` }, t.openStart);
    const listed = files.map(({ name, bytes, digest }) => [
      name,
      count(bytes),
      html("code", {}, digest),
    ]);
    refill(
      this.element,
      html("h1", {}, entitle(`${t.families[family]}: ${game.replace(/.*:/, "")}`)),
      html("div", { class: "actions" }, picker, hasStart && start),
      this.#detail,
      html("h2", {}, t.counts),
      html("p", { class: "hint" }, t.scopes[scope]),
      scope === "calm" && command(`knightbreak stats ${game}`),
      counts(stats),
      html("h2", {}, t.files),
      dataTable(t.files, t.fileColumns, listed),
    );
    this.#describe(family, tables[chosen]);
  }

  /**
   * @param {Family} family
   * @param {Row | undefined} row
   */
  #describe(family, row) {
    if (!row) return;
    const [win, loss] = [t.longestWin(row.longest_win ?? 0), t.longestLoss(row.longest_loss ?? 0)];
    refill(
      this.#detail,
      html("h2", {}, t.positionsForMover(count(row.positions))),
      ...shares(row),
      html(
        "p",
        { id: "longest", class: "actions" },
        example(family, row.longest_win_example, win, "button primary"),
        example(family, row.longest_loss_example, loss, "button"),
      ),
      ...chart(
        row.histogram,
        t.distanceIn[family === "knights" ? "jumps" : "plies"],
        this.element.clientWidth,
      ),
    );
  }
}
