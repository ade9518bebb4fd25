// How Black wins 4×4: three rules, and the ten positions that the second one lists.

import { Grid } from "../board/grid.js";
import { html, refill } from "../dom.js";
import { knights } from "../families/knights.js";
import { ends, moveText } from "../notation.js";
import { entitle } from "../parts/header.js";
import { link } from "../router.js";
import { newGame, seenIn, setUp, setupOf } from "../state.js";
import { t } from "../words/language.js";

/** @import { State } from "../state.js" */

/** Each board, with Black's jump. They are those of `docs/answers.md`. */
const EXCEPTIONS = {
  "1nnn/1NnN/4/1N1N": "b4d3",
  "1nnn/1Nn1/N3/1N1N": "b4a2",
  "1nnn/1Nn1/2N1/1N1N": "b4c2",
  "1nnn/2n1/N1N1/1N1N": "d4c2",
  "1nnn/2nN/2N1/1N1N": "d4c2",
  "nnn1/1nN1/1N2/N1N1": "c4b2",
  "1nn1/2n1/1N2/1N1N": "c4b2",
  "1nn1/1n2/2N1/N1N1": "b4c2",
  "1nn1/3N/4/1N2": "c4b2",
  "1nn1/N3/4/2N1": "b4c2",
};

/**
 * @param {State} state
 * @param {string} board
 * @param {string} move
 */
function diagram(state, board, move) {
  const there = seenIn({ ...setUp(state, knights.name, `${board} b`), flipped: false }, "explore");
  const [grid, setup] = [new Grid(), setupOf(there)];
  grid.draw(setup, false);
  for (const cell of Object.values(ends(move))) grid.cells.get(cell)?.classList.add("pointed");
  grid.element.inert = true;
  const caption = html("b", {}, moveText(setup, move, t.letters));
  return html("li", {}, link(there, { "data-move": move }, grid.element, caption));
}

export class Strategy {
  element = html("div", { class: "sheet strategy" });

  /** @param {State} state */
  async show(state) {
    const { title, terms, rules, diagrams } = t.strategy;
    const game = newGame(setUp(state, knights.name, knights.sample), "b");
    const boards = Object.entries(EXCEPTIONS).map(([board, move]) => diagram(state, board, move));
    refill(
      this.element,
      html("h1", {}, entitle(title)),
      html("p", {}, terms),
      html("ol", { class: "rules" }, ...rules.map((rule) => html("li", {}, rule))),
      html("p", {}, link(game, { id: "play-b", class: "button primary" }, t.playAs.b)),
      html("h2", {}, diagrams),
      html("ul", { class: "diagrams" }, ...boards),
    );
  }
}
