// The chooser of games: each family's usual ones, all that have tables, and any size of Knight Break.

import { withText } from "../address.js";
import { identify, listTables, Refusal, refused, stats } from "../api.js";
import { button, html, refill } from "../dom.js";
import { FAMILIES, wordsOf } from "../families/index.js";
import { knights, nameOf } from "../families/knights.js";
import { link, travel } from "../router.js";
import { HOME, newGame, seenIn, setUp } from "../state.js";
import { t } from "../words/language.js";
import { byGame, shortName } from "./games.js";
import { explain } from "./notices.js";
import { sizes } from "./sizes.js";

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

/** @type {typeof opened} Two people stay at the board. */
async function chosen(state, ...game) {
  const next = await opened(state, ...game);
  return next.view === "play" && state.match?.human === "both" ? newGame(next, "both") : next;
}

export class Chooser {
  #list = html("div", { id: "games", popover: true, toggle: () => this.#fill() });
  element = html("div", {}, button({ id: "choose", popovertarget: "games" }, t.games), this.#list);
  #state = HOME;
  #asking = new AbortController();
  #variant = { width: 6, height: 6, rows: 1, jumps: 1 };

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
      this.#draw(byGame((await listTables(signal)).tables));
    } catch (error) {
      if (signal.aborted) return;
      this.#draw([], html("div", { role: "alert" }, explain(error)));
    }
    this.#list.ariaBusy = "false";
  }

  /**
   * @param {Entry[]} built
   * @param {HTMLElement} [failure]
   */
  #draw(built, failure) {
    /** @type {(family: Family, game: string, label: string, id?: string) => HTMLElement} */
    const item = (family, game, label, id) => {
      const click = () => {
        this.#list.hidePopover();
        travel((signal) => chosen(this.#state, family, game, signal));
      };
      const unbuilt = !failure && !built.some((it) => it.game === game);
      return button({ id, "data-game": game, class: unbuilt && "unbuilt", click }, label);
    };
    const custom = nameOf(this.#variant);
    const anySize = [
      sizes(this.#variant, (variant) => {
        this.#variant = variant;
        this.#draw(built, failure);
      }),
      html(
        "p",
        { class: "actions" },
        item(knights, custom, t.openGame(custom), "open-size"),
        link(seenIn(this.#state, "solved"), { class: "button" }, t.solved.title),
      ),
    ];
    const sections = FAMILIES.flatMap((family) => {
      const own = built.filter((it) => it.family === family.name).map(({ game }) => game);
      const games = [...new Set([...family.games, ...own])];
      if (family === knights) games.sort();
      const items = games.map((game) =>
        item(family, game, game === family.name ? t.theStart : shortName(game)),
      );
      const { title, names } = wordsOf(family);
      const more = family === knights ? [html("p", { class: "hint" }, names), ...anySize] : [];
      return [html("h2", {}, title), html("p", { class: "actions" }, ...items), ...more];
    });
    const close = button({ id: "close", popovertarget: "games", "aria-label": t.close }, "✕");
    const top = html(
      "div",
      { class: "heading" },
      failure ?? html("p", { class: "hint" }, t.unbuilt),
      close,
    );
    refill(this.#list, top, ...sections);
  }
}
