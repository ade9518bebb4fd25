// What only a static site has to get right. Each case has a host of its own, with no front.

import assert from "node:assert/strict";
import { cpSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { after, before } from "node:test";
import { Host } from "../host.js";
import { newFolder, writeSite } from "../program.js";
import { Tab } from "../tab.js";

const GAMES = ["4x4", "5x4", "chess:KQvKR"];
/** It is in a table of many pieces. */
const LARGE = "?game=chess&position=8/8/8/3k4/8/8/r7/4K1Q1_w";
const isTable = (name) => name.endsWith(".kbt");

export function hosting(site) {
  if (site.backend !== "wasm") return;
  const [tables, written] = [newFolder(), newFolder()];
  before(() => writeSite(written, tables, GAMES));
  after(() => {
    for (const folder of [tables, written]) rmSync(folder, { recursive: true });
  });

  const test = (name, use, folder = () => written) => {
    const visit = async ({ page, isPhone }) => {
      const host = await new Host(folder()).start();
      await use(new Tab(page, host.url, isPhone), host).finally(() => host.stop());
    };
    site.test(name, "", visit);
  };
  const kept = (tab) =>
    tab.page.evaluate(async () => {
      const page = document.querySelector("script").src.split("/").at(-2);
      const isReady = (it) => it?.state === "activated" && it.scriptURL.endsWith(page);
      while (!isReady(navigator.serviceWorker.controller)) {
        await new Promise((resolve) => later(resolve, 20));
      }
    });
  const tablesSent = (host) => host.sent.filter(({ name }) => isTable(name));

  const firstValue = async (tab, host) => {
    await tab.open("");
    await kept(tab);
    await tab.click("#explore");
    await tab.says(/Black wins\s+in 10 jumps/);
    console.log(`the first value took ${host.transfer} bytes`);
    assert.ok(host.transfer <= 600_000);
  };
  test("the first value takes at most 600 kB", firstValue);

  if (process.env.DEFAULT_SITE) {
    const tenTurns = async (tab, host) => {
      await firstValue(tab, host);
      const before = host.transfer;
      await tab.paste("5x6r3j3");
      await tab.says(/Black wins\s+in 36 jumps with best play/);
      for (let jumps = 0; jumps < 30; jumps++) await tab.click(".moves button");
      await tab.says(/Black wins\s+in 6 jumps/);
      console.log(`ten turns took ${host.transfer - before} bytes more`);
      assert.ok(host.transfer - before <= 3_000_000);
    };
    test("ten turns of 5x6r3j3 take at most 3 MB more", tenTurns, () => process.env.DEFAULT_SITE);
  }

  test("only pieces of a table are fetched, and only once", async (tab, host) => {
    await tab.open(LARGE);
    await tab.says(/White wins/);
    const pieces = tablesSent(host).filter(({ status }) => status === 206);
    const fetched = pieces.reduce((sum, { bytes }) => sum + bytes, 0);
    assert.ok(fetched < statSync(join(host.folder, pieces[0].name)).size);
    host.sent = [];
    await tab.reload();
    await tab.says(/White wins/);
    assert.deepEqual(tablesSent(host), []);
  });

  test("a host that ignores Range sends each table once", async (tab, host) => {
    host.heedsRange = false;
    await tab.open(LARGE);
    await tab.reload();
    await tab.click("#best-line");
    await tab.says(/White has won/);
    const names = tablesSent(host).map(({ name }) => name);
    assert.deepEqual(names, [...new Set(names)]);
    assert.ok(names.length > 0);
  });

  test("what was fetched works offline, and the rest is tried again", async (tab, host) => {
    host.cacheControl = "no-store";
    const searched = "?position=3x4";
    for (const query of [searched, LARGE]) await tab.open(query);
    await kept(tab);
    host.isDown = true;
    await tab.open(searched);
    await tab.says(/proved by search/i);
    await tab.open(LARGE);
    await tab.says(/White wins/);
    await tab.paste("4x4");
    await tab.says(/No answer\s+The server cannot be reached/);
    host.isDown = false;
    await tab.click("#retry");
    await tab.says(/Black wins/);
  });

  test("any part of the back end that fails to come is tried again", async (tab, host) => {
    const parts = ["data.json", "module.packed", "worker.js"];
    host.alter = (name, bytes) => !parts.some((part) => name.endsWith(part)) && bytes;
    host.cacheControl = "no-store";
    // A page that is kept would stand in for the host.
    parts.push("offline.js");
    await tab.open("?position=4x4");
    while (parts.length > 1) {
      assert.match(await tab.text("main"), /cannot be reached/);
      parts.shift();
      await tab.click("#retry");
    }
    await tab.says(/Black wins/);
  });

  test("probes go on during a search, and one that is left is cut off", async (tab) => {
    await tab.open("");
    const happened = await tab.page.evaluate(async () => {
      const api = await import(new URL("api.js", document.querySelector("script").src));
      const [leaving, { signal }, happened] = [new AbortController(), new AbortController(), []];
      const { terminate } = Worker.prototype;
      Worker.prototype.terminate = function () {
        happened.push("cut off");
        terminate.call(this);
      };
      const note = (asked) => asked.then(({ value }) => happened.push(value));
      note(api.search("8x8r4j3", 10, leaving.signal)).catch(() => {});
      const queued = note(api.search("3x4", 10, signal));
      await note(api.probe({ game: "" }, "4x4", signal));
      leaving.abort();
      await queued;
      return happened;
    });
    assert.deepEqual(happened, ["loss", "cut off", "draw"]);
  });

  test("a damaged range is named, and is not kept", async (tab, host) => {
    // The header is sound, and so the pages must fail their own checksums.
    const spoil = (bytes) => bytes.map((byte, at) => (at < 20_000 ? byte : byte ^ 1));
    const spoiling = (name, bytes) => (name.endsWith("chess-KQvKR.kbt") ? spoil(bytes) : bytes);
    host.alter = spoiling;
    await tab.open(LARGE);
    assert.match(await tab.text(".notice.bad"), /chess-KQvKR.kbt is damaged/);
    assert.equal(await tab.count(".badge"), 0);
    host.alter = (_, bytes) => bytes;
    await tab.click("#retry");
    await tab.says(/White wins/);

    await tab.page.evaluate(async () => {
      for (const name of (await caches.keys()).filter((name) => name.endsWith(".kbt"))) {
        const cache = await caches.open(name);
        for (const key of await cache.keys()) {
          const { byteLength } = await (await cache.match(key)).arrayBuffer();
          await cache.put(key, new Response(new Uint8Array(byteLength)));
        }
      }
    });
    host.sent = [];
    await tab.reload();
    await tab.says(/White wins/);
    assert.ok(tablesSent(host).length > 0);
  });

  test(
    "a site that is published anew takes the place of the old",
    async (tab, host) => {
      cpSync(written, host.folder, { recursive: true });
      await tab.open("?position=4x4");
      await kept(tab);
      await writeSite(host.folder, tables, ["3x5"]);
      await tab.paste("5x4");
      await tab.says(/Reload the page/);
      await tab.open("?view=tables");
      assert.deepEqual(await tab.all(".tiles a", "data-game"), ["3x5"]);
      await kept(tab);
      const names = [...readdirSync(host.folder), ...readdirSync(join(host.folder, "data"))];
      const cached = await tab.page.evaluate(() => caches.keys());
      const stale = cached.filter((url) => !names.includes(url.match(/([^/]+)\/?$/)[1]));
      assert.deepEqual(stale, []);
      rmSync(host.folder, { recursive: true });
    },
    newFolder,
  );
}
