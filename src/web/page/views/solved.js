// Who wins each board of Knight Break from its start, by the published results.

import { publishedResults } from "../api.js";
import { html, refill } from "../dom.js";
import { wordsOf } from "../families/index.js";
import { knights, LIMITS, nameOf, startOf } from "../families/knights.js";
import { between } from "../notation.js";
import { dataTable } from "../parts/data-table.js";
import { entitle } from "../parts/header.js";
import { link } from "../router.js";
import { seenIn, setUp } from "../state.js";
import { t } from "../words/language.js";

/** @import { Result } from "../api.js" */
/** @import { State } from "../state.js" */

/** @param {Result} result Its class, its few signs, and the same in words. */
function shown({ value, distance = 0, bound = false, turns = 0 }) {
  if (value === "unknown") return { kind: "open", sign: `?${turns}`, words: t.noWinWithin(turns) };
  if (value === "draw") return { kind: "even", sign: "=", words: t.draw };
  const side = value === "win" ? "w" : "b";
  const words = `${t.wins[side]} ${wordsOf(knights).distance(distance, bound)}`;
  return { kind: side, sign: `${bound ? "≤" : ""}${distance}`, words };
}

/**
 * The boards of one length of turn: a column for each width, and a row for each height and army.
 * @param {State} state
 * @param {Record<string, Result>} results
 * @param {number} jumps
 */
function boards(state, results, jumps) {
  const widths = between(...LIMITS.files);
  const lines = between(...LIMITS.ranks).flatMap((height) =>
    between(1, Math.floor(height / 2)).flatMap((rows) => {
      const cells = widths.map((width) => {
        const variant = { width, height, rows, jumps };
        const [game, result] = [nameOf(variant), results[nameOf(variant)]];
        if (!result) return null;
        const { kind, sign, words } = shown(result);
        const label = `${game}: ${words}`;
        const traits = {
          class: `outcome ${kind}`,
          "data-game": game,
          title: label,
          "aria-label": label,
        };
        return link(seenIn(setUp(state, knights.name, startOf(variant)), "explore"), traits, sign);
      });
      return cells.some(Boolean) ? [[t.solved.row(height, rows), ...cells]] : [];
    }),
  );
  const title = t.solved.jumps(jumps);
  const headings = [t.dials.files, ...widths.map(String)];
  return html("div", {}, html("h2", {}, title), dataTable(title, headings, lines));
}

export class Solved {
  element = html("div", { class: "sheet solved" }, html("p", { class: "late" }, t.waiting));

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async show(state, signal) {
    const results = await publishedResults(signal);
    const solved = Object.values(results).filter(({ value }) => value !== "unknown");
    const key = Object.entries(t.solved.key).map(([kind, [sign, words]]) =>
      html("span", {}, html("b", { class: `outcome ${kind}` }, sign), words),
    );
    refill(
      this.element,
      html("h1", {}, entitle(t.solved.title)),
      html("p", {}, t.solved.lead(solved.length)),
      html("p", { class: "key" }, ...key),
      html(
        "div",
        { class: "turns" },
        ...between(...LIMITS.jumps).map((it) => boards(state, results, it)),
      ),
    );
  }
}
