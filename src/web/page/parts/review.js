// After a game: which of the person's moves threw a value away, and which only lost or gave time.

import { probe, Refusal, refused } from "../api.js";
import { button, html } from "../dom.js";
import { wordsOf } from "../families/index.js";
import { moveText } from "../notation.js";
import { lacksTable } from "../report.js";
import { go } from "../router.js";
import { positionOf, setupOf } from "../state.js";
import { t } from "../words/language.js";

/** @import { RatedPly, Value } from "../api.js" */
/** @import { Setup } from "../notation.js" */
/** @import { Match, State } from "../state.js" */

/** @typedef {{index: number, played: RatedPly, best: RatedPly}} Mistake */
/**
 * @typedef {object} Review
 * @property {Mistake[]} mistakes The gravest come first.
 * @property {Value | null} first What the person's first position was worth, if the tables say.
 * @property {number} unjudged The person's moves that no table covers.
 */

/** @type {{game: string, review: Review} | null} */
let latest = null;

/** @type {(state: State) => string} */
const gameOf = ({ family, start, match }) => JSON.stringify([family, start, match]);

/** @type {(mistake: Mistake) => boolean} */
const changesValue = ({ played, best }) => played.value !== best.value;

/** @type {(mistake: Mistake) => boolean} */
const missesWinInOne = ({ best }) => best.value === "win" && best.distance === 1;

/** @param {Mistake} mistake No distance is near these numbers. */
function gravity(mistake) {
  if (changesValue(mistake)) return 2e6;
  if (missesWinInOne(mistake)) return 1e6;
  return Math.abs((mistake.played.distance ?? 0) - (mistake.best.distance ?? 0));
}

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
    if (best && played && (played.value !== best.value || played.distance !== best.distance)) {
      review.mistakes.push({ index, played, best });
    }
  }
  review.mistakes.sort((a, b) => gravity(b) - gravity(a));
  latest = { game: gameOf(state), review };
  return review;
}

/**
 * The signs of the mistakes that are in the record, which may have left the game.
 * @param {State} state
 * @param {Review | null} review
 */
export function signsOf({ plies, match }, review) {
  const parted = plies.findIndex(({ move }, index) => move !== match?.plies[index]?.move);
  const kept = review?.mistakes.filter(({ index }) => parted < 0 || index < parted) ?? [];
  return new Map(kept.map((it) => [it.index, changesValue(it) ? "??" : "?"]));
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
 * @param {Setup} setup
 * @param {Mistake} mistake
 */
function describe(setup, mistake) {
  const { played, best } = mistake;
  const [bad = "", good = ""] = [played, best].map(({ move }) => moveText(setup, move, t.letters));
  if (changesValue(mistake)) return t.mistake(bad, played.value, good, best.value);
  if (missesWinInOne(mistake)) return t.missedWin(bad, good);
  const words = best.value === "win" ? t.slowerWin : t.quickerLoss;
  return words(bad, good, best.distance ?? 0, wordsOf(setup.family).span(played.distance ?? 0));
}

/**
 * @param {State} state
 * @param {Match} match
 * @param {Review} review
 */
export function reviewCard(state, match, { mistakes, first, unjudged }) {
  /** @type {(id: string, text: string, cursor: number) => HTMLElement} */
  const item = (id, text, cursor) => {
    const click = () => go(inReview(state, match, cursor));
    return html("li", {}, html("span", {}, text), button({ id, click }, t.showMe));
  };
  const items = mistakes.map((mistake) => {
    const setup = setupOf({ ...state, plies: match.plies }, mistake.index);
    return item(`mistake-${mistake.index}`, describe(setup, mistake), mistake.index);
  });
  const proof = match.plies.findIndex(({ proved }) => proved?.value === "win");
  if (unjudged > 0 && proof >= 0) items.push(item("show-proof", t.firstProof, proof));
  const unused = first === "win" && match.drawn && !mistakes.some(changesValue);
  const clean = mistakes.length === 0 && unjudged === 0 && t.noMistake[first ?? "none"];
  const summary = unused ? t.winLeftUnused : clean;
  return html(
    "section",
    { id: "review", class: "notice", "aria-label": t.review },
    summary && html("p", {}, summary),
    unjudged > 0 && html("p", {}, t.unjudged(unjudged)),
    items.length > 0 && html("ul", {}, ...items),
  );
}
