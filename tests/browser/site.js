// A real server on tables of its own, and a real browser that visits it or a static site of them.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { launch } from "./browsers.js";
import { Front } from "./front.js";
import { BINARY, newFolder, writeSite } from "./program.js";
import { Tab } from "./tab.js";

const SIZES = {
  desktop: { width: 1280, height: 800 },
  phone: { width: 360, height: 740 },
  short: { width: 390, height: 720 },
};

/** Runs in each page before its own scripts. */
function prepare({ language, pace }) {
  Object.defineProperty(navigator, "language", { value: language });
  const later = setTimeout;
  window.later = later.bind(window);
  window.setTimeout = (action, milliseconds) => later(action, milliseconds * pace);
  const fault = (text) => {
    sessionStorage.faults = `${sessionStorage.faults ?? ""}${text}\n`;
  };
  addEventListener("error", ({ message, error }) => fault(`${message} ${error?.stack}`));
  addEventListener("unhandledrejection", ({ reason }) => fault(`${reason} ${reason?.stack}`));
  addEventListener("securitypolicyviolation", ({ violatedDirective }) => fault(violatedDirective));
}

export class Site {
  tables = newFolder();
  #written = newFolder();
  front = new Front();
  #cases = 0;

  constructor(browserName, backend) {
    assert.match(backend, /^(server|wasm)$/);
    this.backend = backend;
    this.browserName = browserName;
  }

  run(...args) {
    return execFileSync(BINARY, [...args, "--tables", this.tables], { stdio: "pipe" });
  }

  async start(games) {
    const args = ["serve", "--json", "--bind", "0", "--tables", this.tables];
    this.server = spawn(BINARY, args, { cwd: tmpdir(), stdio: ["ignore", "pipe", "inherit"] });
    const [line] = await once(createInterface(this.server.stdout), "line");
    this.run("build", ...games);
    if (this.backend === "wasm") {
      // Writing a site keeps counts beside the tables, which would change the server's answers.
      const tables = newFolder();
      cpSync(this.tables, tables, { recursive: true });
      await writeSite(this.#written, tables, games);
      rmSync(tables, { recursive: true });
    }
    await this.front.start(JSON.parse(line).url, this.backend === "wasm" && this.#written);
    this.url = this.front.url;
    this.browser = await launch[this.browserName](this.front.port);
    this.page = await this.browser.newPage();
  }

  async stop() {
    this.server?.kill();
    await this.browser?.close();
    this.front.stop();
    for (const folder of [this.tables, this.#written]) rmSync(folder, { recursive: true });
  }

  /** Asks the server itself, past the front. */
  async api(route, query = {}) {
    return (await fetch(`${this.front.behind}api/${route}?${new URLSearchParams(query)}`)).json();
  }

  /**
   * A case that opens `query`. To save time it runs at one size in Chromium and at the other in
   * Firefox, unless it names its `sizes`, or the variable SIZES does. It runs on both back ends,
   * unless it `needs` one.
   */
  test(name, query, use, options = {}) {
    const turn = (this.#cases++ + Number(this.browserName === "firefox")) % 2;
    if ((options.needs ?? this.backend) !== this.backend) return;
    const sizes = options.sizes ?? process.env.SIZES?.split(",") ?? [Object.keys(SIZES)[turn]];
    for (const size of sizes) {
      test(`${name} (${size})`, () => this.visit(query, use, { ...options, size }));
    }
  }

  /**
   * A script error or a breach of the security policy is a failure. The page's pauses are cut to
   * the share `pace` of their length.
   */
  async visit(query, use, { size, language = "en-GB", pace = 0.02, watch = () => {} }) {
    const { page } = this;
    this.front.meddle = () => {};
    await page.setViewport(SIZES[size]);
    const script = `(${prepare})(${JSON.stringify({ language, pace })}); (${watch})();`;
    const { identifier } = await page.evaluateOnNewDocument(script);
    try {
      const tab = new Tab(page, this.url, size !== "desktop");
      await tab.open(query);
      await use(tab);
      assert.equal(await page.evaluate(() => sessionStorage.faults), undefined);
    } finally {
      await page.removeScriptToEvaluateOnNewDocument(identifier);
      await page.evaluate(() => {
        localStorage.clear();
        sessionStorage.clear();
        // Opening the same address again would keep this entry's state.
        history.replaceState(null, "", "?left");
      });
    }
  }
}
