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

/** @param {number} size In bytes. */
export function bytes(size) {
  const units = ["byte", "kilobyte", "megabyte", "gigabyte", "terabyte"];
  const power = Math.min(Math.max(Math.floor(Math.log10(size) / 3), 1), units.length - 1);
  const format = { unit: units[power], maximumSignificantDigits: 2 };
  return (size / 1000 ** power).toLocaleString(t.code, { style: "unit", ...format });
}

const asked = new URLSearchParams(location.search).get("lang");
if (asked) chooseLanguage(asked);
else speak(withStorage((storage) => storage.getItem(KEY)) ?? navigator.language);
