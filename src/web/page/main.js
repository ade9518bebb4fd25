// Starts the page, and hands each state to its view.

import { html, refill } from "./dom.js";
import { dropSecondClicks } from "./double-click.js";
import { familyNamed } from "./families/index.js";
import { header } from "./parts/header.js";
import { failure } from "./parts/notices.js";
import { start } from "./router.js";
import { HOME } from "./state.js";
import { Editor } from "./views/editor.js";
import { Explorer } from "./views/explorer.js";
import { Home } from "./views/home.js";
import { Play } from "./views/play.js";
import { Puzzle } from "./views/puzzle.js";
import { PuzzleList } from "./views/puzzles.js";
import { Solved } from "./views/solved.js";
import { Strategy } from "./views/strategy.js";
import { TablePage } from "./views/table.js";
import { TableList } from "./views/tables.js";
import { Undrawable } from "./views/undrawable.js";

/** @import { State } from "./state.js" */

/**
 * A view stays on the page while its states change, so that pieces slide and the focus is kept.
 * Before it first waits, `show` takes down all that the server said of another position.
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {(state: State, signal: AbortSignal) => Promise<void>} show
 */

/** @type {Record<State["view"], new () => View>} */
const VIEWS = {
  home: Home,
  strategy: Strategy,
  solved: Solved,
  explore: Explorer,
  play: Play,
  puzzles: PuzzleList,
  puzzle: Puzzle,
  edit: Editor,
  tables: TableList,
  table: TablePage,
};

const top = document.querySelector("header") ?? html("header");
const main = document.querySelector("main") ?? html("main");
let work = new AbortController();
let shown = HOME;
/** @type {View | null} */
let mounted = null;

/** @param {HTMLElement} element */
function mount(element) {
  const focused = main.contains(document.activeElement);
  main.replaceChildren(element);
  if (focused) main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** @param {State} state */
function viewOf({ view, family }) {
  const needsBoard = ["explore", "play", "puzzle", "edit"].includes(view);
  const Wanted = needsBoard && !familyNamed(family) ? Undrawable : VIEWS[view];
  if (mounted instanceof Wanted) return mounted;
  mounted = new Wanted();
  mount(mounted.element);
  return mounted;
}

dropSecondClicks();
start(async (find, anew) => {
  work.abort();
  work = new AbortController();
  const { signal } = work;
  if (anew) mounted = null;
  main.ariaBusy = "true";
  refill(top, ...header(shown));
  try {
    const state = await find(signal);
    signal.throwIfAborted();
    shown = state;
    refill(top, ...header(state));
    await viewOf(state).show(state, signal);
  } catch (error) {
    if (signal.aborted) return;
    mounted = null;
    mount(failure(error));
  }
  if (!signal.aborted) main.ariaBusy = "false";
});
