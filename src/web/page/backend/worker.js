// Runs an engine away from the page, which therefore never stalls.

import { Engine } from "./engine.js";

/** @type {Engine} */
let engine;
/** @type {Map<number, AbortController>} */
const underWay = new Map();

/** @param {import("./wasm.js").Question} question */
async function answer({ id, route, query }) {
  const work = new AbortController();
  underWay.set(id, work);
  postMessage({ id, reply: await engine.answer(route, query, work.signal) });
  underWay.delete(id);
}

addEventListener("message", ({ data }) => {
  if ("edition" in data) engine = new Engine(data.edition);
  else if ("abandoned" in data) underWay.get(data.abandoned)?.abort();
  else answer(data);
});
