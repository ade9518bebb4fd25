// What `scripts/site.sh` has written for the workers: the wasm module, and the list of the data.

import { fetchJson } from "./fetch-json.js";
import { RemoteFile } from "./remote-file.js";

/** @import { Listed } from "./remote-file.js" */

/** @typedef {{module: WebAssembly.Module, files: Listed[]}} Edition */

/**
 * @param {URL} list Where `data.json` is.
 * @returns {Promise<Edition>}
 */
export async function loadEdition(list) {
  /** @type {Record<string, {path: string, bytes: number}>} */
  const listed = await fetchJson(list);
  const files = Object.entries(listed).map(([name, { path, bytes }]) => {
    return { name, url: new URL(`../../data/${path}`, list).href, length: bytes };
  });
  const packed = /** @type {Listed} */ (files.find(({ name }) => name === "module.packed"));
  return { module: await WebAssembly.compile(await unpacked(new RemoteFile(packed))), files };
}

/** @param {RemoteFile} file In gzip, which has a checksum of its own. */
async function unpacked(file) {
  const stream = new Blob([await file.whole()]).stream();
  try {
    return await new Response(stream.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  } catch {
    await file.forget();
    throw file.damaged();
  }
}
