// Links to states, and states from links.

import { legalMoves, Refusal, refused } from "./api.js";
import { familyOf, read } from "./notation.js";
import { HOME, newGame, positionOf } from "./state.js";

/** @import { State } from "./state.js" */

/** @param {State} state A link gives the position on the board, not the moves that led to it. */
export function addressOf(state) {
  const { view, family } = state;
  if (view === "home") return "./";
  if (view === "tables") return "?view=tables";
  const query = new URLSearchParams();
  if (view === "table") {
    query.set("game", state.start);
  } else {
    query.set("position", positionOf(state).replaceAll(" ", "_"));
    if (family !== "knights") query.set("game", family);
  }
  if (view !== "explore" && view !== "review") query.set("view", view);
  if (view === "play") query.set("side", state.human);
  return `?${query}`.replaceAll("%2F", "/").replaceAll("%3A", ":");
}

/**
 * The state that a link asks for. A position that the server refuses opens in the editor.
 * @param {URLSearchParams} query
 * @param {AbortSignal} signal
 * @returns {Promise<State>}
 */
export async function stateAt(query, signal) {
  const [view, game, side] = ["view", "game", "side"].map((name) => query.get(name));
  if (view === "table" && game) return { ...HOME, view, start: game };
  if (view === "table" || view === "tables") return { ...HOME, view: "tables" };
  const text = query.get("position") ?? game;
  if (!text) return HOME;

  const legal = await legalMoves(familyOf(game), text, signal).catch(refused);
  if (legal instanceof Refusal) {
    if (legal.status === 0 || legal.status >= 500) throw legal;
    return { ...HOME, view: "edit", family: familyOf(game), start: text.replaceAll("_", " ") };
  }
  const state = { ...HOME, family: familyOf(legal.game), start: legal.position };
  if (view !== "play") return { ...state, view: view === "edit" ? view : "explore" };
  return newGame(state, side === "w" || side === "b" ? side : read(state.family, state.start).side);
}
