// What went wrong, and what to do about it.

import { Refusal } from "../api.js";
import { button, html } from "../dom.js";
import { reload } from "../router.js";
import { bytes, t } from "../words/language.js";
import { copyButton } from "./copy.js";

/** @import { Report } from "../report.js" */

/** Nobody should be told to build tables beyond this size. */
const MOST_BYTES = 1e13;

/** @param {unknown} error The server speaks English, so its usual causes are translated here. */
export function explain(error) {
  if (error instanceof Refusal && error.status === 0) return html("p", {}, t.unreachable);
  const message = error instanceof Error ? error.message : String(error);
  // The position stands right beside the message, which need not repeat it.
  const cause = message.replace(/^`.*?` is not a position[^:]*: /, "");
  const known = t.causes.find(([pattern]) => pattern.test(cause));
  const text = known ? (known[0].exec(cause)?.[0].replace(...known) ?? cause) : cause;
  const parts = (text.charAt(0).toUpperCase() + text.slice(1)).split("`");
  const spans = parts.map((part, index) => (index % 2 ? html("code", {}, part) : part));
  return html("p", { lang: !known && "en" }, ...spans);
}

/** @param {string} text */
export function command(text) {
  const copy = copyButton("copy-command", t.copy, () => text);
  return html("div", { class: "command" }, html("code", {}, text), copy);
}

/** @param {Report} report Says why the tables gave no answer, if they gave none. */
export function tableNotice({ trouble, build }) {
  if (!trouble) return null;
  const again = button({ id: "retry", click: reload }, t.tryAgain);
  // A legal position gets status 400 if it has more men than any table.
  if (trouble.status !== 404 && trouble.status !== 400) {
    return html("div", { class: "notice bad", role: "alert" }, explain(trouble), again);
  }
  if (!build || build.bytes > MOST_BYTES) {
    return html("div", { class: "notice" }, html("p", {}, t.beyondTables));
  }
  const advice = html("p", {}, t.missingTable(bytes(build.bytes)));
  return html("div", { class: "notice" }, advice, command(build.command), again);
}
