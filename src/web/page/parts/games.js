// The server's tables, as the games that they make up.

import { familyNamed } from "../families/index.js";

/** @import { Entry } from "../api.js" */

/**
 * One entry for each game whose tables can be read, as big as its own and those below them. Of the
 * steps between two games, only the last that has been built is listed.
 * @param {Entry[]} tables
 */
export function byGame(tables) {
  /** @type {(table: Entry) => string} */
  const series = ({ family, name }) => familyNamed(family)?.series(name) ?? name;
  const sound = tables.filter(({ code }) => !code);
  sound.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  /** @type {Map<string, Entry>} */
  const games = new Map();
  let bytes = 0;
  for (const [at, table] of sound.entries()) {
    const next = sound[at + 1];
    const isLast = !next || series(next) !== series(table);
    bytes += table.bytes ?? 0;
    if (isLast || !familyNamed(table.family)?.isPartial(table.game)) {
      games.set(table.game, { ...table, bytes });
    }
    if (isLast) bytes = 0;
  }
  return [...games.values()];
}

/** @param {string} game Without its family, for where a heading gives that. */
export function shortName(game) {
  return game.replace(/.*:/, "");
}
