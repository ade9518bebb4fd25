// The back end that asks `knightbreak serve`.

import { fetchJson } from "./fetch-json.js";

/** @type {import("./refusal.js").Ask} */
export const ask = (route, query, signal) =>
  fetchJson(`api/${route}?${new URLSearchParams(query)}`, signal);
