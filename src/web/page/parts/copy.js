// A button that copies text.

import { addressOf } from "../address.js";
import { button } from "../dom.js";
import { t } from "../words/language.js";

/** @import { State } from "../state.js" */

/**
 * @param {string} id
 * @param {string} label
 * @param {() => string} text
 */
export function copyButton(id, label, text) {
  /** @param {Event} event */
  const copy = async ({ currentTarget: element }) => {
    if (!(element instanceof Element)) return;
    try {
      await navigator.clipboard.writeText(text());
      element.textContent = t.copied;
      setTimeout(() => element.replaceChildren(label), 1500);
    } catch {
      // Browsers keep the clipboard from pages that another machine serves without TLS.
      prompt(t.copyByHand, text());
    }
  };
  return button({ id, "aria-live": "polite", click: copy }, label);
}

/** @param {State} state */
export function shareButton(state) {
  return copyButton("share", t.share, () => new URL(addressOf(state), location.href).href);
}
