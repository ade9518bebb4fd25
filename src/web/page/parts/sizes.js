// Lists that name any game of Knight Break.

import { choice, html } from "../dom.js";
import { LIMITS } from "../families/knights.js";
import { between } from "../notation.js";
import { t } from "../words/language.js";

/** @import { Variant } from "../families/knights.js" */

/** @type {(height: number) => number} */
const mostRows = (height) => Math.floor(height / 2);

/**
 * @param {Variant} variant
 * @param {(variant: Variant) => void} change
 */
export function sizes(variant, change) {
  /** @type {(key: keyof Variant, label: string, range: [number, number]) => HTMLElement} */
  const list = (key, label, range) =>
    choice({ id: `size-${key}`, label, options: between(...range), chosen: variant[key] }, (it) => {
      const next = { ...variant, [key]: it };
      change({ ...next, rows: Math.min(next.rows, mostRows(next.height)) });
    });
  return html(
    "div",
    { class: "settings sizes" },
    list("width", t.dials.files, LIMITS.files),
    list("height", t.dials.ranks, LIMITS.ranks),
    list("rows", t.dials.rows, [1, mostRows(variant.height)]),
    list("jumps", t.dials.jumps, LIMITS.jumps),
  );
}
