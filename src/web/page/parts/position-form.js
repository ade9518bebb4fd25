// A position's text, to copy or to paste over.

import { withText } from "../address.js";
import { refused } from "../api.js";
import { html } from "../dom.js";
import { travel } from "../router.js";
import { HOME, positionOf, seenIn, setUp } from "../state.js";
import { t } from "../words/language.js";

/** @import { State } from "../state.js" */

/**
 * What has been typed over a position and not loaded yet. It outlives the form, which a change of
 * view or of language builds anew.
 * @type {{over: string, text: string} | null}
 */
let draft = null;

export class PositionForm {
  #input = html("input", {
    id: "position",
    required: true,
    maxlength: 1024,
    spellcheck: "false",
    autocomplete: "off",
    autocapitalize: "off",
    input: () => {
      draft = { over: positionOf(this.#state), text: this.#input.value };
    },
  });
  element = html(
    "form",
    { class: "position", submit: (event) => this.#load(event, this.#state.view) },
    html("label", { class: "field" }, html("span", {}, t.positionText), this.#input),
    html("button", { id: "load", type: "submit" }, t.load),
  );
  #state = HOME;

  /** @param {State} state What is being typed stays for as long as the position does. */
  show(state) {
    this.#state = state;
    if (draft?.over !== positionOf(state)) draft = null;
    const text = draft?.text ?? positionOf(state);
    if (this.#input.value !== text) this.#input.value = text;
  }

  /**
   * For a link that takes the position to another view: it takes what has been typed, if anything.
   * @param {State["view"]} view
   * @returns {(event: Event) => void}
   */
  typedInto(view) {
    return (event) => {
      if (draft?.text.trim() && draft.text !== draft.over) this.#load(event, view);
    };
  }

  /**
   * @param {Event} event
   * @param {State["view"]} view
   */
  #load(event, view) {
    event.preventDefault();
    const [state, text] = [{ ...this.#state, view }, this.#input.value];
    draft = null;
    travel((signal) =>
      withText(state, text, signal).catch((error) => {
        // The editor keeps the text, and says what is wrong with it or with the server.
        refused(error);
        return seenIn(setUp(state, state.family, text), "edit");
      }),
    );
  }
}
