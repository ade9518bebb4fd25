// The chooser of games: each family's usual ones, and all that the server has tables for.

import { withText } from "../address.js";
import { identify, listTables, Refusal, refused, stats } from "../api.js";
import { button, html, refill } from "../dom.js";
import { FAMILIES, wordsOf } from "../families/index.js";
import { travel } from "../router.js";
import { HOME, seenIn, setUp } from "../state.js";
import { t } from "../words/language.js";
import { byGame, shortName } from "./games.js";
import { explain } from "./notices.js";

/** @import { Entry } from "../api.js" */
/** @import { Family } from "../families/index.js" */
/** @import { State } from "../state.js" */

/**
 * A game's start. One that has none opens on its longest win, if its tables have one.
 * @param {State} state
 * @param {Family} family
 * @param {string} game
 * @param {AbortSignal} signal
 */
async function opened(state, family, game, signal) {
  const start = (await identify(game, family.name, signal)).readings[0]?.position;
  if (start) return seenIn(setUp(state, family.name, start), state.view);
  const counted = await stats(game, signal).catch(refused);
  if (counted instanceof Refusal && counted.code !== "missing_table") throw counted;
  const rows = counted instanceof Refusal ? [] : counted.tables;
  const longest = rows.toSorted((a, b) => (b.longest_win ?? 0) - (a.longest_win ?? 0))[0];
  const text = longest?.longest_win_example ?? family.example?.(game) ?? family.sample;
  return withText(state, text, signal, family.name);
}

export class Chooser {
  #list = html("div", { id: "games", popover: true, toggle: () => this.#fill() });
  element = html("div", {}, button({ id: "choose", popovertarget: "games" }, t.games), this.#list);
  #state = HOME;
  #asking = new AbortController();

  /** @param {State} state The chosen game opens in its view. */
  show(state) {
    this.#state = state;
  }

  async #fill() {
    this.#asking.abort();
    if (!this.#list.matches(":popover-open")) return;
    this.#asking = new AbortController();
    const { signal } = this.#asking;
    if (!this.#list.firstChild) refill(this.#list, html("p", { class: "late" }, t.waiting));
    this.#list.ariaBusy = "true";
    try {
      refill(this.#list, ...this.#sections(byGame((await listTables(signal)).tables)));
    } catch (error) {
      if (signal.aborted) return;
      refill(this.#list, ...this.#sections([]), html("div", { role: "alert" }, explain(error)));
    }
    this.#list.ariaBusy = "false";
  }

  /** @param {Entry[]} built */
  #sections(built) {
    const sections = FAMILIES.flatMap((family) => {
      const own = built.filter((it) => it.family === family.name).map(({ game }) => game);
      /** @param {string} game */
      const item = (game) => {
        const click = () => {
          this.#list.hidePopover();
          travel((signal) => opened(this.#state, family, game, signal));
        };
        const traits = { "data-game": game, class: !own.includes(game) && "unbuilt", click };
        return button(traits, game === family.name ? t.theStart : shortName(game));
      };
      const games = [...new Set([...family.games, ...own])];
      const list = html("p", { class: "actions" }, ...games.map(item));
      return [html("h2", {}, wordsOf(family).title), list];
    });
    return [...sections, built.length > 0 && html("p", { class: "hint" }, t.unbuilt)];
  }
}
