// A value in a few signs. The sign tells it as well as the colour does.

import { html } from "../dom.js";
import { t } from "../words/language.js";

/** @import { Worth } from "../report.js" */

export const SIGNS = { win: "▲", draw: "=", loss: "▼" };

/** @param {Worth} worth Such as `▲7`. */
export function brief({ value, distance, bound }) {
  return SIGNS[value] + (distance === null ? "" : `${bound ? "≤" : ""}${distance}`);
}

/** @param {Worth} worth Such as "win in 7". */
export function spoken({ value, distance, bound }) {
  return distance === null ? t.values[value] : t.valueIn(t.values[value], distance, Boolean(bound));
}

/** @param {Worth} worth */
export function badge(worth) {
  const label = spoken(worth);
  const traits = { class: `badge ${worth.value}`, role: "img", "aria-label": label, title: label };
  return html("span", traits, brief(worth));
}
