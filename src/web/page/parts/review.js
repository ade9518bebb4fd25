// After a game: which of the person's moves threw a value away.

import { probe, Refusal, refused } from "../api.js";
import { button, html } from "../dom.js";
import { ignoreSecondClick } from "../double-click.js";
import { moveText } from "../notation.js";
import { lacksTable } from "../report.js";
import { go } from "../router.js";
import { positionOf, setupOf } from "../state.js";
import { t } from "../words/language.js";

/** @import { RatedPly, Value } from "../api.js" */
/** @import { Match, State } from "../state.js" */

/** @typedef {{index: number, played: RatedPly, best: RatedPly}} Mistake */
/**
 * @typedef {object} Review
 * @property {Mistake[]} mistakes
 * @property {Value | null} first What the person's first position was worth, if the tables say.
 * @property {number} unjudged The person's moves that no table covers.
 */

/** @type {{game: string, review: Review} | null} */
let latest = null;

/** @type {(state: State) => string} */
const gameOf = ({ family, start, match }) => JSON.stringify([family, start, match]);

/** @param {State} state The review of its game, if that has been made. */
export function knownReview(state) {
  return latest?.game === gameOf(state) ? latest.review : null;
}

/**
 * Reviews the game, whatever the record holds now. It fails if any request does.
 * @param {State} state
 * @param {Match} match
 * @param {AbortSignal} signal
 */
export async function judge(state, { plies, from, human }, signal) {
  const game = { ...state, plies };
  /** @type {Review} */
  const review = { mistakes: [], first: null, unjudged: 0 };
  for (const [index, { move }] of plies.entries()) {
    const { family, side } = setupOf(game, index);
    if (index < from || side !== human) continue;
    const probed = await probe(family, positionOf(game, index), signal).catch(refused);
    if (probed instanceof Refusal) {
      if (!lacksTable(probed)) throw probed;
      review.unjudged++;
      continue;
    }
    const [best, played] = [probed.moves[0], probed.moves.find((other) => other.move === move)];
    review.first ??= probed.value;
    if (best && played && played.value !== best.value) {
      review.mistakes.push({ index, played, best });
    }
  }
  latest = { game: gameOf(state), review };
  return review;
}

/**
 * The mistakes that are in the record, which may have left the game.
 * @param {State} state
 * @param {Review | null} review
 */
export function faultyPlies({ plies, match }, review) {
  const parted = plies.findIndex(({ move }, index) => move !== match?.plies[index]?.move);
  const faulty = review?.mistakes.map(({ index }) => index) ?? [];
  return faulty.filter((index) => parted < 0 || index < parted);
}

/**
 * The explorer on a position of the game, with the review beside it.
 * @param {State} state
 * @param {Match} match
 * @returns {State}
 */
export function inReview(state, { plies }, cursor = plies.length) {
  return { ...state, view: "explore", plies, cursor, reviewing: true, line: null };
}

/**
 * @param {State} state
 * @param {Match} match
 * @param {Review} review
 */
export function reviewCard(state, match, { mistakes, first, unjudged }) {
  /** @type {(id: string, text: string, cursor: number) => HTMLElement} */
  const item = (id, text, cursor) => {
    const click = () => {
      ignoreSecondClick();
      go(inReview(state, match, cursor));
    };
    return html("li", {}, html("span", {}, text), button({ id, click }, t.showMe));
  };
  const items = mistakes.map(({ index, played, best }) => {
    const setup = setupOf({ ...state, plies: match.plies }, index);
    const [bad = "", good = ""] = [played, best].map(({ move }) =>
      moveText(setup, move, t.letters),
    );
    return item(`mistake-${index}`, t.mistake(bad, played.value, good, best.value), index);
  });
  const proof = match.plies.findIndex(({ proved }) => proved?.value === "win");
  if (unjudged > 0 && proof >= 0) items.push(item("show-proof", t.firstProof, proof));
  const clean = first === "win" && match.drawn ? t.winLeftUnused : t.noMistake[first ?? "none"];
  return html(
    "section",
    { id: "review", class: "notice" },
    html("h3", {}, t.review),
    mistakes.length === 0 && unjudged === 0 && html("p", {}, clean),
    unjudged > 0 && html("p", {}, t.unjudged(unjudged)),
    items.length > 0 && html("ul", {}, ...items),
  );
}
