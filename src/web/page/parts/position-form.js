// A position's text, to copy or to paste over.

import { withText } from "../address.js";
import { refused } from "../api.js";
import { html } from "../dom.js";
import { travel } from "../router.js";
import { HOME, positionOf, seenIn, setUp } from "../state.js";
import { t } from "../words/language.js";

/** @import { State } from "../state.js" */

export class PositionForm {
  #input = html("input", {
    id: "position",
    required: true,
    maxlength: 1024,
    spellcheck: "false",
    autocomplete: "off",
    autocapitalize: "off",
  });
  element = html(
    "form",
    { class: "position", submit: (event) => this.#load(event) },
    html("label", { class: "field" }, html("span", {}, t.positionText), this.#input),
    html("button", { id: "load", type: "submit" }, t.load),
  );
  #state = HOME;
  /** @type {string | null} The position whose text was last put into the field. */
  #shown = null;

  /** @param {State} state What is being typed stays for as long as the position does. */
  show(state) {
    this.#state = state;
    if (this.#shown !== positionOf(state)) this.#input.value = positionOf(state);
    this.#shown = positionOf(state);
  }

  /** @param {Event} event */
  #load(event) {
    event.preventDefault();
    const [state, text] = [this.#state, this.#input.value];
    this.#shown = null;
    travel((signal) =>
      withText(state, text, signal).catch((error) => {
        // The editor keeps the text, and says what is wrong with it or with the server.
        refused(error);
        return seenIn(setUp(state, state.family, text), "edit");
      }),
    );
  }
}
