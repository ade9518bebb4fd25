// Moves between states, and keeps the browser's history in step.

import { addressOf, stateAt } from "./address.js";
import { html } from "./dom.js";
import { HOME } from "./state.js";

/** @import { Child, Listener, Traits } from "./dom.js" */
/** @import { State } from "./state.js" */

/** @typedef {(signal: AbortSignal) => Promise<State> | State} Find */
/** @typedef {(find: Find, anew: boolean) => void} Show */

/** @type {Show} */
let show = () => {};
/** @type {Find} The way to the state that is on the page, or that failed to come. */
let latest = () => HOME;
let lastKind = "";

/** @param {Show} shower Called with the means to find each new state. */
export function start(shower) {
  show = shower;
  addEventListener("popstate", restore);
  restore();
}

function restore() {
  const query = new URLSearchParams(location.search);
  lastKind = "";
  if (history.state?.version === HOME.version) amend(history.state);
  else seek("replaceState", (signal) => stateAt(query, signal));
}

/** Builds the page again, and asks the server again. */
export function retry() {
  show(latest, true);
}

/**
 * Goes to a state, as an entry that the back button undoes.
 * @param {State} state
 * @param {string} kind Changes of one kind that follow each other share an entry.
 */
export function go(state, kind = "") {
  remember(kind && kind === lastKind ? "replaceState" : "pushState", state);
  lastKind = kind;
  show(latest, false);
}

/** @param {State} state Takes the place of the current entry. */
export function amend(state) {
  remember("replaceState", state);
  show(latest, false);
}

/** @param {Find} find Goes to a state that only the server can tell. */
export function travel(find) {
  lastKind = "";
  seek("pushState", find);
}

/**
 * @param {"pushState" | "replaceState"} how
 * @param {Find} find
 */
function seek(how, find) {
  latest = async (signal) => {
    const state = await find(signal);
    signal.throwIfAborted();
    remember(how, state);
    return state;
  };
  show(latest, false);
}

/**
 * @param {"pushState" | "replaceState"} how
 * @param {State} state
 */
function remember(how, state) {
  latest = () => state;
  try {
    history[how]({ ...state, line: null }, "", addressOf(state));
  } catch {
    // Browsers refuse entries that come too fast. The page goes on without this one.
  }
}

/**
 * A real link, which a plain click follows without loading the page again.
 * @param {State} state
 * @param {Traits} traits Their `click` comes first, and may prevent the rest.
 * @param {Child[]} children
 */
export function link(state, traits, ...children) {
  /** @type {Listener} */
  const click = (event) => {
    const held = event instanceof MouseEvent && event;
    if (held && (held.ctrlKey || held.metaKey || held.shiftKey || held.altKey)) return;
    if (typeof traits.click === "function") traits.click(event);
    if (event.defaultPrevented) return;
    event.preventDefault();
    go(state);
  };
  return html("a", { href: addressOf(state), ...traits, click }, ...children);
}
