// A real server on tables of its own, and a real browser that visits it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { launch } from "./browsers.js";
import { Front } from "./front.js";
import { Tab } from "./tab.js";

const BINARY =
  process.env.KNIGHTBREAK ??
  fileURLToPath(new URL("../../target/debug/knightbreak", import.meta.url));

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
  tables = mkdtempSync(join(tmpdir(), "knightbreak-"));
  front = new Front();
  #cases = 0;

  constructor(browserName) {
    this.browserName = browserName;
  }

  run(...args) {
    return execFileSync(BINARY, [...args, "--tables", this.tables], { stdio: "pipe" });
  }

  async start(games) {
    const args = ["serve", "--json", "--bind", "0", "--tables", this.tables];
    this.server = spawn(BINARY, args, { cwd: tmpdir(), stdio: ["ignore", "pipe", "inherit"] });
    const [line] = await once(createInterface(this.server.stdout), "line");
    await this.front.start(JSON.parse(line).url);
    this.url = this.front.url;
    this.run("build", ...games);
    this.browser = await launch[this.browserName](this.front.port);
    this.page = await this.browser.newPage();
  }

  async stop() {
    this.server?.kill();
    await this.browser?.close();
    this.front.stop();
    rmSync(this.tables, { recursive: true });
  }

  /** Asks the server itself, past the front. */
  async api(route, query = {}) {
    return (await fetch(`${this.front.behind}api/${route}?${new URLSearchParams(query)}`)).json();
  }

  /**
   * A case that opens `query`. To save time it runs at one size in Chromium and at the other in
   * Firefox, unless it names its `sizes`, or the variable SIZES does.
   */
  test(name, query, use, options = {}) {
    const turn = (this.#cases++ + Number(this.browserName === "firefox")) % 2;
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
