// `scripts/site.sh`, and the wasm that it writes held against the program. No browser is needed.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { loadEdition } from "../../src/web/page/backend/edition.js";
import { Engine } from "../../src/web/page/backend/engine.js";
import { Host } from "./host.js";
import { BINARY, newFolder, writeSite } from "./program.js";

const GAMES = ["4x4", "4x4j3", "3x6r2j3", "km1:KQvK", "km2:KRvK", "chess:KRvK"];
const { DEFAULT_SITE, KNIGHTBREAK_TABLES } = process.env;
const POSITIONS = DEFAULT_SITE ? 2000 : 200;

const scratch = newFolder();
const tables = DEFAULT_SITE ? KNIGHTBREAK_TABLES : join(scratch, "tables");
const host = new Host(DEFAULT_SITE ?? join(scratch, "a site"));
let engine;

function run(args, input) {
  const options = { input, encoding: "utf8", maxBuffer: 1 << 30, stdio: "pipe" };
  const lines = execFileSync(BINARY, [...args, "--json", "--tables", tables], options);
  return lines.split("\n").filter(Boolean).map(JSON.parse);
}

before(async () => {
  if (!DEFAULT_SITE) {
    run(["build", "3x6r2j3", "--method", "turns"]);
    await writeSite(host.folder, tables, GAMES);
  }
  await host.start();
  const page = readdirSync(host.folder).find((name) => name.startsWith("page-"));
  const list = new URL(`${page}/backend/data.json`, host.url);
  engine = new Engine(await loadEdition(list));
});

after(() => {
  host.stop();
  rmSync(scratch, { recursive: true });
});

async function answers(route, query, body) {
  assert.deepEqual(await engine.answer(route, query), { status: 200, body });
}

test("wasm gives the program's answers", async (all) => {
  const listed = (await engine.answer("tables", {})).body.tables.map(({ game }) => game);
  const games = new Set(listed.filter((game) => !/\dk\d|:KvK$/.test(game)));
  assert.ok(games.size >= GAMES.length);
  for (const game of games) {
    await all.test(game, async () => {
      const family = game.includes(":") ? game.split(":")[0] : "";
      // Most random positions are won at once, so as many again are spread over all distances.
      const sample = (...how) => run(["export", game, "--sample", String(POSITIONS), ...how]);
      const positions = [...sample(), ...sample("--balanced")].map((it) => it.position);
      const probed = run(["probe", "-", "--game", family], positions.join("\n"));
      assert.equal(probed.length, 2 * POSITIONS);
      for (const [at, position] of positions.entries()) {
        await answers("probe", { position, game: family }, probed[at]);
      }

      const { position } = probed.reduce((a, b) => (b.distance > a.distance ? b : a));
      const [line] = run(["line", position, "--game", family]);
      await answers("line", { position, game: family }, line);
      const puzzles = run(["puzzles", game, "--turns", "2", "--count", "2", "--seed", "3"]);
      await answers("puzzles", { game, turns: "2", count: "2", seed: "3" }, { puzzles });
    });
  }
});

test("the counts are those of the program, under any name of their game", async () => {
  const counts = (game) => {
    const [printed] = run(["stats", game]);
    delete printed.digest;
    delete printed.published;
    return printed;
  };
  await answers("stats", { game: "4x4" }, counts("4x4"));
  await answers("stats", { game: "chess:KvKR" }, counts("chess:KRvK"));
  assert.equal((await engine.answer("stats", { game: "8x8" })).body.code, "missing_table");
  assert.equal((await engine.answer("stats", { game: "9x9" })).status, 400);
});

test("the search proves what the tables say", async () => {
  const { body } = await engine.answer("search", { position: "4x4", seconds: "10" });
  assert.deepEqual([body.winner, body.distance, body.distance_exact], ["black", 10, true]);
});

test("a folder that is not a site is left alone", async () => {
  const out = join(scratch, "thesis");
  mkdirSync(out);
  writeFileSync(join(out, "index.html"), "mine");
  for (const path of [out, join(out, "index.html")]) {
    await assert.rejects(writeSite(path, tables, ["4x4"]), /neither empty nor a site/);
  }
  assert.deepEqual(readdirSync(out), ["index.html"]);
  assert.equal(readFileSync(join(out, "index.html"), "utf8"), "mine");
});

test("a site is replaced only on success, and keeps its owner's files", async () => {
  const out = join(scratch, "published");
  const all = () => readdirSync(out, { recursive: true }).sort();
  await writeSite(out, tables, ["4x4"]);
  writeFileSync(join(out, "CNAME"), "mine");
  const first = all();
  await assert.rejects(writeSite(out, tables, ["9x9"]), /9x9/);
  assert.deepEqual(all(), first);
  await writeSite(out, tables, ["4x4j3"]);
  assert.deepEqual(
    all().filter((name) => /CNAME|4x4-k1/.test(name)),
    ["CNAME"],
  );
  assert.equal(all().length, first.length);
});
