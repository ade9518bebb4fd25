import assert from "node:assert/strict";
import { test } from "node:test";

const linkTo = (game, position) => `?${new URLSearchParams({ game, position })}`;

export function cube(site) {
  test("a cube ending is probed, and played across levels", () =>
    site.visit("", async (tab) => {
      await tab.click("#card-cube");
      assert.equal(await tab.count(".level"), 5);
      const probed = await site.api("probe", { game: "km1", position: await tab.position() });
      assert.equal(probed.value, "win");
      await tab.says(new RegExp(`White wins.*\\(${probed.distance} plies\\)`, "s"));
      assert.equal(await tab.count(".moves .badge"), probed.moves.length);

      await tab.cell("2c2").focus();
      await tab.press("Enter", "PageUp", "Enter");
      assert.equal(
        await tab.position(),
        probed.moves.find(({ move }) => move === "2c23c2").position,
      );
    }));

  test("the lit rays of every man are the cells that the rules let it reach", async () => {
    for (const game of ["km1", "km2"]) {
      await site.visit(linkTo(game, game), async (tab) => {
        for (const man of "QRBNK") {
          const corner = man === "K" ? "5" : "1K3";
          const position = `5/5/5/5/${corner}|5/5/5/5/5|5/5/2${man}2/5/5|5/5/5/5/5|3k1/5/5/5/5 w`;
          await tab.paste(position);
          await tab.click('[data-cell="3c3"]');
          const { moves } = await site.api("moves", { game, position });
          const reached = moves.filter(({ move }) => move.startsWith("3c3"));
          const lit = await tab.attributes(".ray", "data-cell");
          const targets = await tab.attributes(".ray.target", "data-cell");
          assert.deepEqual(
            targets.toSorted(),
            reached.map(({ move }) => move.slice(3)),
          );
          // A king's rays are lit even where it would step into check.
          if (man !== "K") assert.deepEqual(lit, targets);
        }
      });
    }
  });

  test("the start, which no table holds, can still be explored", () =>
    site.visit(linkTo("km2", "km2"), async (tab) => {
      await tab.says(/Value unknown/);
      assert.match(await tab.text(".notice"), /too big for any table/);
      await tab.click(".moves li:first-child button");
      await tab.says(/Black to move/);
    }));
}
