import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

export function tables(site) {
  const folder = `--tables ${site.tables}`;
  const onServer = (command) =>
    site.backend === "server" ? `knightbreak ${command} ${folder}` : "";

  site.test("a table's page gives the figures of the whole game", "?view=tables", async (tab) => {
    assert.equal(await tab.text(".command code"), onServer("build 5x5 4x6j3 km1:3"));
    assert.match(await tab.text('[data-game="chess:KvK"] small'), /^\d+ bytes$/);
    await tab.click('[data-game="4x4"]');
    assert.match(
      await tab.text('[aria-label="Counts"]'),
      /79,459\s+72,773\s+513\s+6,173\s+17 jumps\s+16 jumps/,
    );
    const { histogram } = (await site.api("stats", { game: "4x4", scope: "legal" })).tables[3];
    assert.equal(await tab.count(".chart .win"), histogram.filter(({ wins }) => wins).length);
    await tab.click("#longest .primary");
    await tab.says(/White wins\s+in 17 jumps/);
  });

  site.test("figures of calm positions say so, and a small share is not 0%", "", async (tab) => {
    const body = await site.api("stats", { game: "4x4" });
    Object.assign(body.tables[3], { positions: 100_000, wins: 99_999, draws: 1, losses: 0 });
    site.front.meddle = ({ route }) => route === "stats" && { status: 200, body };
    await tab.open("?view=table&game=4x4&row=3");
    assert.match(await tab.text("#calm"), /not the figures of the whole game/);
    assert.equal(await tab.text("#calm code"), onServer("stats 4x4"));
    assert.equal(await tab.text("#longest .primary"), "Longest calm win: 15 jumps");
    assert.match(await tab.text(".key"), /Wins >99.9%.*Draws <0.1%.*Losses 0%/s);
  });

  site.test(
    "an ending's page links to its longest mate",
    "?view=table&game=chess:KRvK",
    async (tab) => {
      assert.equal(await tab.text("#longest .primary"), "Longest win: 31 plies");
      await tab.click("#longest .primary");
      await tab.says(/Mate in 16 moves/);
    },
  );

  site.test(
    "a missing table shows its command, and is picked up",
    "?view=table&game=chess:KQvK",
    async (tab) => {
      const command = `knightbreak build chess:KQvK ${folder}`;
      assert.equal(await tab.text(".command code"), command);
      await tab.open("?game=chess&position=k7/8/8/8/8/8/8/1Q2K3_w");
      await tab.says(/Value unknown/);
      assert.equal(await tab.text(".command code"), command);
      await tab.move("e1e2");
      site.run("build", "chess:KQvK");
      await tab.click("#retry");
      await tab.says(/White wins.*Black to move/s);
    },
    { sizes: ["desktop"], needs: "server" },
  );

  site.test("a back end that cannot build offers no command", "", async (tab) => {
    const position = "k7/8/8/8/8/8/8/1Q2KR2 w";
    const bodies = {
      moves: { ...(await site.api("moves", { game: "chess", position })), build: null },
      tables: { ...(await site.api("tables")), folder_option: null },
    };
    if (site.backend === "server") {
      site.front.meddle = ({ route }) => route in bodies && { status: 200, body: bodies[route] };
    }
    for (const [query, words] of [
      [`?game=chess&position=${position}`, /This site has no tables for this position/],
      ["?view=table&game=chess:KQRvK", /This site has no tables of this game/],
      ["?view=tables", /This site has only these tables/],
    ]) {
      await tab.open(query);
      assert.match(await tab.text("main"), words);
      assert.equal(await tab.count(".command"), 0);
    }
  });

  site.test(
    "a damaged table is named",
    "",
    async (tab) => {
      writeFileSync(join(site.tables, "3x5-k3.kbt"), "damaged");
      for (const query of ["?position=3x5", "?position=3x5&view=play", "?view=tables"]) {
        await tab.open(query);
        assert.match(await tab.text(".notice.bad"), /3x5-k3.kbt is damaged/);
      }
    },
    { needs: "server" },
  );
}
