// One request for JSON.

import { Refusal } from "./refusal.js";

/** Longer than the server lets any request wait and run. */
const PATIENCE_MILLISECONDS = 30_000;

/**
 * @template T
 * @param {string | URL} url
 * @param {AbortSignal} signal
 * @returns {Promise<T>}
 */
export async function fetchJson(url, signal = new AbortController().signal) {
  const ended = AbortSignal.any([signal, AbortSignal.timeout(PATIENCE_MILLISECONDS)]);
  const response = await fetch(url, { signal: ended }).catch(() => null);
  const body = await response?.json().catch(() => null);
  signal.throwIfAborted();
  if (response?.ok && body) return body;
  // A refusal without a code is that of a proxy, and says nothing of the question.
  if (!response || !body?.code) throw new Refusal(0, "unreachable");
  throw new Refusal(response.status, body.code, body.fields);
}
