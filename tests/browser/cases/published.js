import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { hurry } from "./searching.js";

function records(name) {
  const text = readFileSync(new URL(`../../../docs/${name}.jsonl`, import.meta.url), "utf8");
  return text.trim().split("\n").map(JSON.parse);
}

export function published(site) {
  site.test("a start that has no table has its published value", "", async (tab) => {
    const fetched = () =>
      performance.getEntries().filter(({ name }) => name.endsWith("/published.json")).length;
    await tab.click("#explore");
    assert.equal(await tab.page.evaluate(fetched), 0);
    hurry(site);
    await tab.paste("6x6");
    await tab.says(/White wins\s+in 21 jumps, by the published results/);
    await tab.click(".moves button");
    await tab.says(/Value unknown/);
    await tab.paste("nnnnnn/6/6/6/6/NNNNNN b");
    await tab.says(/Black wins\s+in 21 jumps/);
    await tab.click("#to-play");
    await tab.says(/Your move\s+Proved: Black wins/);
    await tab.click("#to-edit");
    await tab.paste("5x6r3j3");
    await tab.says(/Black wins\s+in 36 jumps/);
    await tab.choose("#left", "2");
    assert.doesNotMatch(await tab.text(".verdict"), /published/);
    await tab.paste("8x8r4j3");
    await tab.says(/Value unknown\s+Neither side can force a win within 3 turns/);
  });

  site.test("the page of solved boards agrees with the records", "?view=tables", async (tab) => {
    await tab.click("#to-solved");
    const expected = { "8x8r4j3": "Neither side can force a win within 3 turns." };
    for (const it of [...records("starts"), ...records("results")].filter(({ value }) => value)) {
      const open = `Neither side can force a win within ${it.turns_searched} turns.`;
      const won = `${it.winner === "white" ? "White" : "Black"} wins in ${it.distance} jumps`;
      expected[it.game] = { unknown: open, draw: "Draw" }[it.value] ?? won;
    }
    const shown = (await tab.all("a.outcome", "title")).map((title) => title.split(": "));
    assert.deepEqual(Object.fromEntries(shown), expected);
    await tab.click('[data-game="5x4r2"]');
    await tab.says(/White wins\s+in 13 jumps with best play/);
  });
}
