// A real server on tables of its own, and a real Chromium that visits it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const BINARY =
  process.env.KNIGHTBREAK ??
  fileURLToPath(new URL("../../target/debug/knightbreak", import.meta.url));

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

function findChromium() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const found = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert.ok(found, "install chromium, or set CHROMIUM to its path");
  return found;
}

export class Site {
  tables = mkdtempSync(join(tmpdir(), "knightbreak-"));

  run(...args) {
    return execFileSync(BINARY, [...args, "--tables", this.tables], { stdio: "pipe" });
  }

  async start(games) {
    this.run("build", ...games);
    const args = ["serve", "--json", "--bind", "0", "--tables", this.tables];
    this.server = spawn(BINARY, args, { cwd: tmpdir(), stdio: ["ignore", "pipe", "inherit"] });
    const [line] = await once(createInterface(this.server.stdout), "line");
    this.url = JSON.parse(line).url;
    const quiet = ["--disable-gpu", "--disable-quic"];
    this.browser = await chromium.launch({ executablePath: findChromium(), args: quiet });
  }

  async stop() {
    this.server?.kill();
    await this.browser?.close();
    rmSync(this.tables, { recursive: true });
  }

  async api(route, query) {
    return (await fetch(`${this.url}api/${route}?${new URLSearchParams(query)}`)).json();
  }

  /** Runs `use` in a new tab. A script error or a breach of the security policy is a failure. */
  async visit(query, use, options = {}) {
    const settings = { viewport: { width: 1280, height: 800 }, reducedMotion: "reduce" };
    const context = await this.browser.newContext({ locale: "en-GB", ...settings, ...options });
    try {
      const page = await context.newPage();
      const faults = [];
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (message) => {
        // A refusal by the API is logged too, and is the page's to handle.
        const expected = message.location().url.includes("/api/");
        if (message.type() === "error" && !expected) faults.push(message.text());
      });
      await page.goto(this.url + query);
      const tab = new Tab(page);
      await tab.settled();
      await use(tab);
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  }
}

/** What a person does on the page. Each action waits until the page has caught up. */
class Tab {
  constructor(page) {
    this.page = page;
  }

  settled() {
    return this.page.waitForFunction(() => document.querySelector("main").ariaBusy === "false");
  }

  cell(name) {
    return this.page.locator(`[data-cell="${name}"]`);
  }

  async click(selector) {
    await this.page.click(selector);
    await this.settled();
  }

  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.settled();
    }
  }

  async choose(selector, value) {
    await this.page.selectOption(selector, value);
    await this.settled();
  }

  /** Clicks a move's two cells. */
  async move(move) {
    await this.click(`[data-cell="${move.slice(0, move.length / 2)}"]`);
    await this.click(`[data-cell="${move.slice(move.length / 2)}"]`);
  }

  async drag(from, target) {
    await this.cell(from).hover();
    await this.page.mouse.down();
    const { x, y, width, height } = await target.boundingBox();
    await this.page.mouse.move(x + width / 2, y + height / 2, { steps: 3 });
    await this.page.mouse.up();
    await this.settled();
  }

  async paste(text) {
    await this.page.fill("#position", text);
    await this.press("Enter");
  }

  async back() {
    await this.page.goBack();
    await this.settled();
  }

  /** The position that the address bar gives. */
  async position() {
    const query = new URLSearchParams(await this.page.evaluate(() => location.search));
    return query.get("position")?.replaceAll("_", " ");
  }

  text(selector) {
    return this.page.locator(selector).innerText();
  }

  count(selector) {
    return this.page.locator(selector).count();
  }

  attributes(selector, name) {
    const read = (all, name) => all.map((element) => element.getAttribute(name));
    return this.page.locator(selector).evaluateAll(read, name);
  }

  async says(pattern) {
    assert.match(await this.text(".verdict"), pattern);
  }
}
