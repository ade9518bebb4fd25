// A static host, which has a site under a sub-path.

import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";

export const SUB_PATH = "/some/path/";
export const TYPES = {
  html: "text/html",
  js: "text/javascript",
  css: "text/css",
  json: "application/json",
  svg: "image/svg+xml",
};

export class Host {
  heedsRange = true;
  isDown = false;
  cacheControl = "max-age=3600";
  /** Gives the bytes to send of a file, or nothing to drop the request. */
  alter = (_name, bytes) => bytes;
  /** Each answer, as `{name, status, bytes}`. */
  sent = [];
  #sockets = [];
  // A busy client may send on an idle connection just as it is closed, so none is.
  #server = createServer({ keepAliveTimeout: 0 }, (...both) => this.answer(...both));

  constructor(folder) {
    this.folder = folder;
  }

  /** A port of its own makes it an origin of which the browser has kept nothing. */
  async start() {
    this.#server.on("connection", (socket) => this.#sockets.push(socket));
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.#server.address().port}${SUB_PATH}`;
    return this;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  /** All bytes that it has sent, headers included. It compresses nothing. */
  get transfer() {
    return this.#sockets.reduce((sum, it) => sum + it.bytesWritten, 0);
  }

  answer(request, response) {
    if (this.isDown) return response.destroy();
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    const name = pathname.slice(SUB_PATH.length) || "index.html";
    const path = join(this.folder, name);
    if (!pathname.startsWith(SUB_PATH) || !existsSync(path)) return response.writeHead(404).end();
    const whole = this.alter(name, readFileSync(path));
    if (!whole) return response.destroy();

    const range = this.heedsRange && /^bytes=(\d+)-(\d+)$/.exec(request.headers.range ?? "");
    const body = range ? whole.subarray(Number(range[1]), Number(range[2]) + 1) : whole;
    const status = range ? 206 : 200;
    this.sent.push({ name, status, bytes: body.length });
    response.writeHead(status, {
      "content-type": TYPES[name.split(".").at(-1)] ?? "application/octet-stream",
      "content-length": body.length,
      "cache-control": this.cacheControl,
      ...(range && { "content-range": `bytes ${range[1]}-${range[2]}/${whole.length}` }),
    });
    response.end(body);
  }
}
