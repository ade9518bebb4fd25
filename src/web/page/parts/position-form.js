// A position's text, to copy or to paste over.

import { html } from "../dom.js";
import { FAMILIES, isCube } from "../notation.js";
import { t } from "../words/language.js";

/** @import { Family } from "../notation.js" */

/**
 * The family that a text must belong to, where its look rules out the chosen one.
 * @param {string} text
 * @param {Family} chosen
 * @returns {Family}
 */
function likelyFamily(text, chosen) {
  if (text.includes("|")) return isCube(chosen) ? chosen : "km1";
  if (/^[\sn\d._]+(\/[\sn\d._]+){3,}[wb]/i.test(text)) return "knights";
  return text.split("/").length === 8 && /k/i.test(text) ? "chess" : chosen;
}

export class PositionForm {
  #input = html("input", {
    id: "position",
    required: true,
    maxlength: 1024,
    spellcheck: "false",
    autocomplete: "off",
    autocapitalize: "off",
  });
  #family = html(
    "select",
    { id: "position-game", "aria-label": t.game },
    ...FAMILIES.map((value) => html("option", { value }, t.families[value])),
  );
  element = html(
    "form",
    { class: "position" },
    html("label", { class: "field" }, html("span", {}, t.positionText), this.#input),
    this.#family,
    html("button", { id: "load", type: "submit" }, t.load),
  );

  /** @param {(family: Family, text: string) => void} load */
  constructor(load) {
    const chosen = () => FAMILIES[this.#family.selectedIndex] ?? "knights";
    this.#input.addEventListener("input", () => {
      this.#family.value = likelyFamily(this.#input.value, chosen());
    });
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      load(chosen(), this.#input.value);
    });
  }

  /**
   * @param {Family} family
   * @param {string} text
   */
  show(family, text) {
    this.#family.value = family;
    this.#input.value = text;
  }
}
