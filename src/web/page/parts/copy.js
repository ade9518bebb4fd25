// A button that copies text.

import { button } from "../dom.js";
import { t } from "../words/language.js";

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
