import assert from "node:assert/strict";
import { test } from "node:test";

export function searching(site) {
  test("the full game is played to its end against the search", () =>
    site.visit("", async (tab) => {
      await tab.click("#card-full");
      await tab.choose("#seconds", "1");
      await tab.says(/Your move.*Value unknown/s);
      for (const move of ["a4b6", "b4c6", "c4d6"]) await tab.move(move);
      assert.equal(await tab.count(".ply.b"), 3);
      // Jumping backward wherever that is possible soon loses.
      while ((await tab.count(".moves button")) > 0) {
        const moves = await tab.attributes(".moves button", "data-move");
        await tab.move(moves.toSorted((a, b) => a[3] - b[3])[0]);
      }
      await tab.says(/You lost/);
      await tab.click("#show-proof");
      await tab.says(/Black wins/);
    }));

  test("a proved value is shown as proved, and any other as unknown", () =>
    site.visit("?position=3x6", async (tab) => {
      const { winner, distance } = await site.api("search", { position: "3x6" });
      await tab.says(new RegExp(`${winner} wins\\s+in ${distance} jumps.*Proved by search`, "is"));
      assert.match(await tab.text(".command code"), /^knightbreak build 3x6 /);
      await tab.paste("8x8r4j3");
      await tab.says(/Value unknown/);
      assert.equal(await tab.count(".badge"), 0);
    }));
}
