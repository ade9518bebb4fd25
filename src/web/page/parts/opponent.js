// Who the person plays against, and what the search has proved so far.

import { choice, html } from "../dom.js";
import { opponent } from "../notation.js";
import { searchable, winner } from "../report.js";
import { amend } from "../router.js";
import { t } from "../words/language.js";
import { spoken } from "./worth.js";

/** @import { Side } from "../notation.js" */
/** @import { Report, Worth } from "../report.js" */
/** @import { State } from "../state.js" */

const SECONDS_A_TURN = [1, 2, 5, 10];

/** @param {State} state The ply that opened the search's last turn. */
function lastSearched({ plies, cursor }) {
  return plies.slice(0, cursor).findLast(({ turnsSearched }) => turnsSearched !== undefined);
}

/**
 * What is proved of the position on the board, in a game against the search.
 * @param {State} state
 * @param {Side} human
 * @param {Report} report
 */
export function standing(state, human, report) {
  if (!searchable(report)) return null;
  if (report.worth) return provedFor(report.setup.side, report.worth);
  const proved = lastSearched(state)?.proved;
  const { side, jumps, jumpsLeft } = report.setup;
  // The person's next jump may throw a win or a draw away, but nothing mends a loss.
  const untouched = side === human && jumpsLeft === jumps;
  if (!proved || (proved.value !== "win" && !untouched)) return t.valueUnknown;
  return provedFor(opponent(human), proved);
}

/**
 * @param {Side} mover
 * @param {Worth} worth
 */
function provedFor(mover, worth) {
  const won = winner(mover, worth);
  return t.proved(won ? t.wins[won] : t.draw);
}

/**
 * @param {State} state
 * @param {Side} human
 * @param {boolean} isSearch
 */
export function opponentCard(state, human, isSearch) {
  if (!isSearch) return html("p", { class: "hint" }, t.againstTables(human));
  const { proved, turnsSearched } = lastSearched(state) ?? {};
  const found = proved
    ? t.provedFor(opponent(human), spoken(proved))
    : turnsSearched && t.noWinWithin(turnsSearched);
  const list = { id: "seconds", label: t.timeForTurn, options: SECONDS_A_TURN, name: t.seconds };
  return html(
    "div",
    { id: "opponent", class: "notice" },
    html("p", {}, t.againstSearch(human)),
    choice({ ...list, chosen: state.seconds }, (seconds) => amend({ ...state, seconds })),
    found
      ? html("p", { id: "proof" }, html("small", {}, t.beforeItsTurn), html("br"), found)
      : null,
  );
}
