// Moves between states, and keeps the browser's history in step.

import { addressOf, stateAt } from "./address.js";
import { html } from "./dom.js";

/** @import { Child, Traits } from "./dom.js" */
/** @import { State } from "./state.js" */

/** @typedef {(find: (signal: AbortSignal) => Promise<State> | State) => void} Show */

/** @type {Show} */
let show = () => {};
let lastKind = "";

/** @param {Show} shower Called with the means to find each new state. */
export function start(shower) {
  show = shower;
  addEventListener("popstate", () => {
    lastKind = "";
    reload();
  });
  reload();
}

/** Shows the current entry of the history again. */
export function reload() {
  show(async (signal) => {
    if (history.state) return history.state;
    const state = await stateAt(new URLSearchParams(location.search), signal);
    remember("replaceState", state);
    return state;
  });
}

/**
 * Goes to a state, as an entry that the back button undoes.
 * @param {State} state
 * @param {string} kind Changes of one kind that follow each other share an entry.
 */
export function go(state, kind = "") {
  remember(kind && kind === lastKind ? "replaceState" : "pushState", state);
  lastKind = kind;
  show(() => state);
}

/** @param {State} state Takes the place of the current entry. */
export function amend(state) {
  remember("replaceState", state);
  show(() => state);
}

/**
 * @param {"pushState" | "replaceState"} how
 * @param {State} state
 */
function remember(how, state) {
  try {
    history[how]({ ...state, running: false }, "", addressOf(state));
  } catch {
    // Safari refuses entries that come fast. The page goes on without this one.
  }
}

/**
 * A real link, which a plain click follows without loading the page again.
 * @param {State} state
 * @param {Traits} traits
 * @param {Child[]} children
 */
export function link(state, traits, ...children) {
  const anchor = html("a", { href: addressOf(state), ...traits }, ...children);
  anchor.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(state);
  });
  return anchor;
}

/**
 * Goes where a link with this query leads, once the server has read its position.
 * @param {Record<string, string>} query
 */
export function open(query) {
  show(async (signal) => {
    const state = await stateAt(new URLSearchParams(query), signal);
    remember("pushState", state);
    lastKind = "";
    return state;
  });
}
