// After a game: which of the person's moves threw a value away.

import { probe, Refusal, refused } from "../api.js";
import { button, html } from "../dom.js";
import { moveText, read } from "../notation.js";
import { positionOf } from "../state.js";
import { t } from "../words/language.js";

/** @import { RatedPly, Value } from "../api.js" */
/** @import { State } from "../state.js" */

/** @typedef {{index: number, played: RatedPly, best: RatedPly}} Mistake */
/**
 * @typedef {object} Review
 * @property {Mistake[]} mistakes
 * @property {Value | null} first What the person's first position was worth, if the tables say.
 * @property {number} unjudged The person's moves that no table covers.
 */

/**
 * @param {State} state
 * @param {AbortSignal} signal
 * @returns {Promise<Review>}
 */
export async function judge(state, signal) {
  /** @type {Review} */
  const review = { mistakes: [], first: null, unjudged: 0 };
  for (const [index, { move }] of state.plies.entries()) {
    const position = positionOf(state, index);
    if (read(state.family, position).side !== state.human) continue;
    const probed = await probe(state.family, position, signal).catch(refused);
    if (probed instanceof Refusal) {
      review.unjudged++;
      continue;
    }
    const [best, played] = [probed.moves[0], probed.moves.find((other) => other.move === move)];
    review.first ??= probed.value;
    if (best && played && played.value !== best.value)
      review.mistakes.push({ index, played, best });
  }
  return review;
}

/**
 * @param {State} state
 * @param {Review} review
 * @param {(cursor: number) => void} visit
 */
export function reviewCard(state, { mistakes, first, unjudged }, visit) {
  /** @param {Mistake} mistake */
  const item = ({ index, played, best }) => {
    const setup = read(state.family, positionOf(state, index));
    const [bad, good] = [played, best].map(({ move }) => moveText(setup, move, t.letters));
    const show = button({ id: `mistake-${index}`, click: () => visit(index) }, t.showMe);
    const text = t.mistake(bad ?? "", played.value, good ?? "", best.value);
    return html("li", {}, html("span", {}, text), show);
  };
  const proof = state.plies.findIndex(({ proved }) => proved?.value === "win");
  const showProof = button({ id: "show-proof", click: () => visit(proof) }, t.showMe);
  return html(
    "section",
    { id: "review", class: "notice" },
    html("h3", {}, t.review),
    mistakes.length > 0 && html("ul", {}, ...mistakes.map(item)),
    mistakes.length === 0 && !unjudged && html("p", {}, t.noMistake[first ?? "draw"]),
    unjudged > 0 && html("p", {}, t.unjudged(unjudged)),
    unjudged > 0 && proof >= 0 && html("ul", {}, html("li", {}, t.firstProof, showProof)),
  );
}
