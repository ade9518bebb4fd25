// The server's tables, as the games that they make up.

import { familyNamed } from "../families/index.js";

/** @import { Entry } from "../api.js" */

/**
 * One entry for each series of readable tables, named by its largest and as big as all of them.
 * @param {Entry[]} tables
 */
export function byGame(tables) {
  /** @type {Map<string, Entry>} */
  const games = new Map();
  const sorted = tables.toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  for (const table of sorted.filter(({ code }) => !code)) {
    const key = familyNamed(table.family)?.series(table.name) ?? table.name;
    games.set(key, { ...table, bytes: (table.bytes ?? 0) + (games.get(key)?.bytes ?? 0) });
  }
  return [...games.values()];
}

/** @param {string} game Without its family, for where a heading gives that. */
export function shortName(game) {
  return game.replace(/.*:/, "");
}
