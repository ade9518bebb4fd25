// Who the person plays against, and what the search has proved so far.

import { choice, html } from "../dom.js";
import { opponent } from "../notation.js";
import { winner } from "../report.js";
import { amend } from "../router.js";
import { t } from "../words/language.js";
import { spoken } from "./worth.js";

/** @import { Report } from "../report.js" */
/** @import { State } from "../state.js" */

const SECONDS_A_TURN = [1, 2, 5, 10];

/** @param {Report} report */
function isSearch({ setup, build }) {
  return setup.family === "knights" && build !== null;
}

/** @param {State} state The ply that opened the search's last turn. */
function lastSearched({ plies, cursor }) {
  return plies.slice(0, cursor).findLast(({ turnsSearched }) => turnsSearched !== undefined);
}

/**
 * What is proved of the position on the board, in a game against the search.
 * @param {State} state
 * @param {Report} report
 */
export function standing(state, report) {
  if (!isSearch(report)) return null;
  const proved = lastSearched(state)?.proved;
  const { side, jumps, jumpsLeft } = report.setup;
  // The person's next jump may throw a win or a draw away, but nothing mends a loss.
  const untouched = side === state.human && jumpsLeft === jumps;
  if (!proved || (proved.value !== "win" && !untouched)) return t.valueUnknown;
  const won = winner(opponent(state.human), proved);
  return t.proved(won ? t.wins[won] : t.draw);
}

/**
 * @param {State} state
 * @param {Report} report
 */
export function opponentCard(state, report) {
  if (!isSearch(report)) return html("p", { class: "hint" }, t.againstTables(state.human));
  const { proved, turnsSearched } = lastSearched(state) ?? {};
  const found = proved
    ? t.provedFor(opponent(state.human), spoken(proved))
    : turnsSearched && t.noWinWithin(turnsSearched);
  const list = { id: "seconds", label: t.timeForTurn, options: SECONDS_A_TURN, name: t.seconds };
  return html(
    "div",
    { class: "notice" },
    html("p", {}, t.againstSearch(state.human)),
    choice({ ...list, chosen: state.seconds }, (seconds) => amend({ ...state, seconds })),
    found
      ? html("p", { id: "proof" }, html("small", {}, t.beforeItsTurn), html("br"), found)
      : null,
  );
}
