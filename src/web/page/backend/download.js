// One request for a file, or for a range of it.

import { Refusal } from "./refusal.js";

/** A download may take any time, as long as it never stalls for this long. */
const PATIENCE_MILLISECONDS = 30_000;

/**
 * @param {string} url
 * @param {string | null} range Such as `0-99`. A host that ignores it sends the whole file.
 */
export async function download(url, range) {
  const stalled = new AbortController();
  let timer = 0;
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(() => stalled.abort(), PATIENCE_MILLISECONDS);
  };
  try {
    wait();
    // A bad copy in the browser's own cache could not be dropped.
    const headers = new Headers(range ? { range: `bytes=${range}` } : {});
    const response = await fetch(url, { headers, cache: "no-store", signal: stalled.signal });
    // The site has been published anew since this page was loaded.
    if (response.status === 404) throw new Refusal(404, "no_route");
    if (!response.ok || !response.body) throw new Refusal(0, "unreachable");
    const [reader, parts] = [response.body.getReader(), /** @type {BlobPart[]} */ ([])];
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      parts.push(part.value);
      wait();
    }
    const bytes = new Uint8Array(await new Blob(parts).arrayBuffer());
    return { bytes, isWhole: response.status !== 206 };
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(0, "unreachable");
  } finally {
    clearTimeout(timer);
  }
}
