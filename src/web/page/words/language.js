// The page's language: the one that a link names, else the last chosen, else the browser's.

import { en } from "./en.js";
import { ru } from "./ru.js";

const KEY = "knightbreak-language";

/** The words of the current language. */
export let t = en;

/** @param {string} code */
function speak(code) {
  t = code.toLowerCase().startsWith("ru") ? ru : en;
  document.documentElement.lang = t.code;
}

/** @param {(storage: Storage) => string | null | undefined} use Storage may be forbidden. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

/** @param {string} code It is remembered for the next visit. */
export function chooseLanguage(code) {
  speak(code);
  withStorage((storage) => void storage.setItem(KEY, t.code));
}

/** @param {number} number */
export function count(number) {
  return number.toLocaleString(t.code);
}

/**
 * A percentage, which is 0% or 100% only if it is exactly that.
 * @param {number} part
 * @param {number} whole
 */
export function share(part, whole) {
  const exact = part / (whole || 1);
  const shown = part === 0 || part === whole ? exact : Math.min(Math.max(exact, 0.001), 0.999);
  const sign = shown > exact ? "<" : shown < exact ? ">" : "";
  return sign + shown.toLocaleString(t.code, { style: "percent", maximumFractionDigits: 1 });
}

/** @param {number} size In bytes. */
export function bytes(size) {
  const units = ["byte", "kilobyte", "megabyte", "gigabyte", "terabyte"];
  const rounded = size < 1000 ? size : Number(size.toPrecision(2));
  const power = Math.min(Math.max(Math.floor(Math.log10(rounded) / 3), 0), units.length - 1);
  const unitDisplay = power === 0 ? "long" : "short";
  const format = /** @type {const} */ ({ style: "unit", unit: units[power], unitDisplay });
  return (rounded / 1000 ** power).toLocaleString(t.code, format);
}

const asked = new URLSearchParams(location.search).get("lang");
if (asked) chooseLanguage(asked);
else speak(withStorage((storage) => storage.getItem(KEY)) ?? navigator.language);
