// Starts the page, and hands each state to its view.

import { button, html, refill } from "./dom.js";
import { header } from "./parts/header.js";
import { explain } from "./parts/notices.js";
import { reload, start } from "./router.js";
import { HOME } from "./state.js";
import { Editor } from "./views/editor.js";
import { Explorer } from "./views/explorer.js";
import { Home } from "./views/home.js";
import { Match } from "./views/match.js";
import { TablePage } from "./views/table.js";
import { TableList } from "./views/tables.js";
import { t } from "./words/language.js";

/** @import { State } from "./state.js" */

/**
 * A view stays on the page while its states change, so that pieces slide and the focus is kept.
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {(state: State, signal: AbortSignal) => Promise<void>} show
 */

/** @type {Record<State["view"], new () => View>} */
const VIEWS = {
  home: Home,
  explore: Explorer,
  review: Explorer,
  play: Match,
  edit: Editor,
  tables: TableList,
  table: TablePage,
};

const top = document.querySelector("header") ?? html("header");
const main = document.querySelector("main") ?? html("main");
let work = new AbortController();
/** @type {{view: View, words: typeof t} | null} */
let mounted = null;

/** @param {State} state */
function viewOf(state) {
  if (mounted?.view instanceof VIEWS[state.view] && mounted.words === t) return mounted.view;
  mounted = { view: new VIEWS[state.view](), words: t };
  refill(main, mounted.view.element);
  scrollTo(0, 0);
  return mounted.view;
}

/** @param {unknown} error */
function showFailure(error) {
  mounted = null;
  const again = button({ id: "retry", click: reload }, t.tryAgain);
  refill(main, html("div", { class: "notice bad", role: "alert" }, explain(error), again));
}

refill(top, ...header(HOME));
start(async (find) => {
  work.abort();
  work = new AbortController();
  const { signal } = work;
  main.ariaBusy = "true";
  try {
    const state = await find(signal);
    signal.throwIfAborted();
    refill(top, ...header(state));
    await viewOf(state).show(state, signal);
  } catch (error) {
    if (!signal.aborted) showFailure(error);
  }
  if (!signal.aborted) main.ariaBusy = "false";
});
