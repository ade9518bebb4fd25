// What went wrong, and what to do about it. The server's errors are put into words by their codes.

import { Refusal } from "../api.js";
import { button, html } from "../dom.js";
import { retry } from "../router.js";
import { bytes, t } from "../words/language.js";
import { copyButton } from "./copy.js";

/** @import { Report } from "../report.js" */

/** Nobody should be told to build tables beyond this size. */
const MOST_BYTES = 1e13;

/** @param {unknown} error */
export function explain(error) {
  if (!(error instanceof Refusal)) {
    reportError(error);
    return html("p", {}, t.pageFault);
  }
  const text = t.causes[error.code]?.(error.fields) ?? t.otherCause(error.code);
  const parts = text.split("`").map((part, at) => (at % 2 ? html("code", {}, part) : part));
  return html("p", {}, ...parts);
}

export function retryButton() {
  return button({ id: "retry", click: retry }, t.tryAgain);
}

/** @param {unknown} error With a way to try again, where that can help. */
export function failure(error) {
  const again = !(error instanceof Refusal && error.isBadInput) && retryButton();
  return html("div", { class: "notice bad", role: "alert" }, explain(error), again);
}

/**
 * @param {string} text
 * @param {HTMLElement[]} buttons For when it has been run.
 */
export function command(text, ...buttons) {
  const copy = copyButton("copy-command", t.copy, () => text);
  return html("div", { class: "command" }, html("code", {}, text), copy, ...buttons);
}

/** @param {Report} report Says why the tables gave no answer, if they gave none. */
export function tableNotice({ trouble, build, tableless }) {
  if (!trouble) return null;
  if (!tableless) return failure(trouble);
  if (!build || build.bytes > MOST_BYTES) {
    // A back end that cannot build tables gives no command for those that it lacks.
    const elsewhere = !build && trouble.code === "missing_table";
    return html("p", { id: "tableless", class: "hint" }, elsewhere ? t.notOnSite : t.beyondTables);
  }
  const advice = html("p", {}, t.missingTable(bytes(build.bytes)));
  return html("div", { class: "notice" }, advice, command(build.command, retryButton()));
}
