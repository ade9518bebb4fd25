// The editor's lists: the game, the side to move, and the numbers that the family has.

import { choice, html } from "../dom.js";
import { FAMILIES, familyNamed, titleOf } from "../families/index.js";
import { between, tryRead } from "../notation.js";
import { t } from "../words/language.js";

/** @import { Setup, Side } from "../notation.js" */

/** @type {Side[]} */
const SIDES = ["w", "b"];

/**
 * A family with the same board and men keeps the position. Any other starts from its sample.
 * @param {Setup} setup
 * @param {string} name
 */
function inFamily(setup, name) {
  const family = familyNamed(name) ?? setup.family;
  const alike = family.men === setup.family.men && family.fits(setup.shape);
  return (alike ? null : tryRead(family, family.sample)) ?? { ...setup, family };
}

/**
 * @param {Setup} setup
 * @param {(setup: Setup) => void} change
 */
export function settings(setup, change) {
  const { family, side } = setup;
  const options = FAMILIES.map(({ name }) => name);
  const families = choice(
    { id: "family", label: t.game, options, chosen: family.name, name: titleOf },
    (name) => change(inFamily(setup, name)),
  );
  const sides = choice(
    { id: "side", label: t.sideToMove, options: SIDES, chosen: side, name: (it) => t.sides[it] },
    (side) => change({ ...setup, side }),
  );
  const dials = family.dials(setup).map(({ id, range, chosen, turned }) => {
    const options = between(...range);
    return choice({ id, label: t.dials[id], options, chosen }, (it) => change(turned(it)));
  });
  return html("div", { class: "settings" }, families, sides, ...dials);
}
