import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

export function tables(site) {
  test("a table's page has counts, a chart and a link to the longest win", () =>
    site.visit("?view=tables", async (tab) => {
      await tab.click('[data-game="4x4"]');
      assert.match(await tab.text(".command"), /knightbreak stats 4x4/);
      site.run("stats", "4x4");
      await tab.page.reload();
      await tab.settled();
      assert.match(
        await tab.text('[aria-label="Counts"]'),
        /79,459\s+72,773\s+513\s+6,173\s+17\s+16/,
      );
      const { histogram } = (await site.api("stats", { game: "4x4" })).tables[3];
      assert.equal(await tab.count(".chart .win"), histogram.filter(({ wins }) => wins).length);
      await tab.click("#longest .primary");
      await tab.says(/White wins\s+in 17 jumps/);
    }));

  test("an ending's page links to its longest mate", () =>
    site.visit("?view=table&game=chess:KRvK", async (tab) => {
      await tab.click("#longest .primary");
      await tab.says(/Mate in 16 moves/);
    }));

  test("a missing table shows its command, and is picked up once it is built", () =>
    site.visit("?game=chess&position=k7/8/8/8/8/8/8/1Q2K3_w", async (tab) => {
      await tab.says(/Value unknown/);
      assert.match(await tab.text(".command code"), /^knightbreak build chess:KQvK /);
      await tab.move("e1e2");
      site.run("build", "chess:KQvK");
      await tab.click("#retry");
      await tab.says(/White wins.*Black to move/s);
    }));

  test("a damaged table is named", async () => {
    writeFileSync(join(site.tables, "3x5-k3.kbt"), "damaged");
    for (const query of ["?position=3x5", "?position=3x5&view=play", "?view=tables"]) {
      await site.visit(query, async (tab) => {
        assert.match(await tab.text(".notice.bad"), /3x5-k3.kbt is damaged/);
      });
    }
  });
}
