// Stands between the browser and the real back end, to make its answers slow, wrong or lost.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { Host, SUB_PATH, TYPES } from "./host.js";

const PAGE = new URL("../../src/web/page/", import.meta.url);

/** Takes the place of a static site's `backend/index.js`, so that each question passes the front. */
const THROUGH_THE_FRONT = `
  import { fetchJson } from "./fetch-json.js";
  import { ask as askWasm } from "./wasm.js";
  export async function ask(route, query, signal) {
    const body = await fetchJson("/api/" + route + "?" + new URLSearchParams(query), signal);
    return body.passed ? askWasm(route, body.passed, signal) : body;
  }`;

export class Front {
  /**
   * Called with each request to the API, as `{route, query}`, which it may change. It may wait,
   * and may return "drop" or `{status, body}` in place of the server's answer.
   */
  meddle = () => {};
  #host;
  #server = createServer((request, response) =>
    this.#answer(request, response).catch(() => response.destroy()),
  );

  /** With the folder of a static site, it serves that, and the server gets no request. */
  async start(behind, folder) {
    this.behind = behind;
    if (folder) {
      this.#host = new Host(folder);
      this.#host.alter = (name, bytes) =>
        name.endsWith("backend/index.js") ? Buffer.from(THROUGH_THE_FRONT) : bytes;
    }
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.port = this.#server.address().port;
    this.url = `http://127.0.0.1:${this.port}${folder ? SUB_PATH : "/"}`;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  /** Holds back the answers of a route, until the function that it returns is called. */
  hold(held) {
    let release;
    const released = new Promise((resolve) => {
      release = resolve;
    });
    this.meddle = ({ route }) => (route === held ? released : undefined);
    return () => release();
  }

  async #answer(request, response) {
    if (!/^\/(?!\/)/.test(request.url)) return response.writeHead(403).end();
    const url = new URL(this.behind + request.url.slice(1));
    const route = /^\/api\/(\w+)$/.exec(url.pathname)?.[1];
    const instead = route && (await this.meddle({ route, query: url.searchParams }));
    if (instead === "drop") return response.destroy();
    if (instead) return response.writeHead(instead.status).end(JSON.stringify(instead.body));
    if (this.#host && !route) return this.#host.answer(request, response);
    if (this.#host)
      return response.end(JSON.stringify({ passed: Object.fromEntries(url.searchParams) }));

    const type = TYPES[url.pathname.split(".").at(-1)];
    // No file changes during a run, so the browser need not ask for one twice.
    const kept = type ? { "cache-control": "max-age=3600" } : {};
    if (type && process.env.PAGE_FROM_DISK) {
      const text = readFileSync(new URL(`.${url.pathname}`, PAGE));
      return response.writeHead(200, { "content-type": type, ...kept }).end(text);
    }
    const answer = await fetch(url);
    const { "content-length": _, ...headers } = Object.fromEntries(answer.headers);
    const fromDisk = url.pathname === "/" && process.env.PAGE_FROM_DISK;
    const body = Buffer.from(await answer.arrayBuffer());
    response.writeHead(answer.status, { ...headers, ...kept });
    response.end(fromDisk ? readFileSync(new URL("index.html", PAGE)) : body);
  }
}

/** A refusal as the server gives it. */
export const refusal = (status, code, fields = {}) => ({
  status,
  body: { error: "in English, with a --flag", code, fields },
});
