// A table of figures, which scrolls sideways on a narrow screen.

import { html } from "../dom.js";

/** @import { Child } from "../dom.js" */

/**
 * @param {string} name
 * @param {string[]} headings
 * @param {Child[][]} rows The first cell of each names it.
 */
export function dataTable(name, headings, rows) {
  const head = html("tr", {}, ...headings.map((text) => html("th", { scope: "col" }, text)));
  const body = rows.map(([first, ...rest]) =>
    html("tr", {}, html("th", { scope: "row" }, first), ...rest.map((it) => html("td", {}, it))),
  );
  const table = html("table", {}, html("thead", {}, head), html("tbody", {}, ...body));
  return html("section", { class: "scroll", tabindex: 0, "aria-label": name }, table);
}
