// Links to states, and states from links and from texts.

import { identify, puzzles } from "./api.js";
import { familyNamed } from "./families/index.js";
import { HOME, newGame, positionOf, seenIn, setUp } from "./state.js";

/** @import { State, Task } from "./state.js" */

/** @param {State} state A link gives the position on the board, not the moves that led to it. */
export function addressOf(state) {
  const { view, family, match } = state;
  if (view === "home") return "./";
  const query = new URLSearchParams();
  if (view === "table") {
    query.set("game", state.table);
    if (state.row !== null) query.set("row", String(state.row));
  } else if (view === "puzzle") {
    for (const [name, value] of Object.entries(state.puzzle ?? {})) query.set(name, String(value));
  } else if (view === "explore" || view === "play" || view === "edit") {
    const game = familyNamed(family)?.game ?? family;
    query.set("position", positionOf(state).replaceAll(" ", "_"));
    if (game) query.set("game", game);
  }
  if (view !== "explore") query.set("view", view);
  if (view === "play" && match) query.set("side", match.human);
  return `?${query}`.replaceAll("%2F", "/").replaceAll("%3A", ":");
}

/**
 * The state that a link asks for.
 * @param {URLSearchParams} query
 * @param {AbortSignal} signal
 * @returns {Promise<State>}
 */
export async function stateAt(query, signal) {
  const [view, game, side, row] = ["view", "game", "side", "row"].map((name) => query.get(name));
  if (view === "table" && game) {
    return { ...HOME, view, table: game, row: row ? Number(row) : null };
  }
  if (view === "table" || view === "tables") return { ...HOME, view: "tables" };
  if (view === "strategy" || view === "solved") return { ...HOME, view };
  if (view === "puzzle" && game) {
    const [turns, seed] = [Number(query.get("turns") ?? HOME.turns), Number(query.get("seed"))];
    return { ...(await withPuzzle(HOME, { game, turns, seed }, signal)), undo: [] };
  }
  if (view === "puzzle" || view === "puzzles") return seenIn(HOME, view);
  const text = query.get("position") || game;
  if (!text) return HOME;

  const wanted = view === "play" || view === "edit" ? view : "explore";
  const read = await withText({ ...HOME, view: wanted }, text, signal, game || HOME.family);
  const state = { ...read, undo: [] };
  const named = side === "w" || side === "b" || side === "both";
  return state.view === "play" && named ? newGame(state, side) : state;
}

/**
 * The same view on a position's text or a game's name, in the family that the server finds for it.
 * A text that is illegal, or that several families could mean, opens in the editor as it was typed.
 * @param {State} state
 * @param {string} text
 * @param {AbortSignal} signal
 */
export async function withText(state, text, signal, likely = state.family) {
  const { family, readings } = await identify(text, likely, signal);
  const position = readings.find((reading) => reading.family === family)?.position;
  const next = setUp(state, family ?? state.family, position ?? text.replaceAll("_", " "));
  return seenIn(next, position ? state.view : "edit");
}

/**
 * A puzzle to solve, or else the list of games, which then says that this one has none.
 * @param {State} state
 * @param {Task} puzzle
 * @param {AbortSignal} signal
 * @returns {Promise<State>}
 */
export async function withPuzzle(state, puzzle, signal) {
  const { game, turns, seed } = puzzle;
  const [found] = (await puzzles(game, turns, seed, signal)).puzzles;
  if (!found) return { ...seenIn(state, "puzzles"), turns, barren: game };
  const set = await withText(seenIn(state, "explore"), found.position, signal, game);
  return { ...set, view: "puzzle", puzzle, turns, flipped: false };
}
