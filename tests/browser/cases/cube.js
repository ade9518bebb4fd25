import assert from "node:assert/strict";
import { cell } from "../tab.js";

export function cube(site) {
  site.test("a cube ending is probed, and played across levels", "", async (tab) => {
    await tab.click("#card-cube");
    assert.equal(await tab.count(".level"), 5);
    const probed = await site.api("probe", { game: "km1", position: await tab.position() });
    await tab.says(new RegExp(`White wins.*\\(${probed.distance} plies\\)`, "s"));
    assert.equal(await tab.count(".moves .badge"), probed.moves.length);
    await tab.page.focus(cell("2c2"));
    await tab.press("Enter", "PageUp", "Enter");
    assert.equal(await tab.position(), probed.moves.find((it) => it.move === "2c23c2").position);
  });

  site.test("a mark that several men can reach asks which", "", async (tab) => {
    await tab.click("#card-cube");
    const { moves } = await site.api("probe", { game: "km1", position: await tab.position() });
    const after = (chosen) => moves.find(({ move }) => move === chosen).position;
    await tab.click(cell("3d2"));
    assert.deepEqual((await tab.all(".which button", "data-move")).sort(), ["2c23d2", "4d23d2"]);
    await tab.click('.which [data-move="4d23d2"]');
    assert.equal(await tab.position(), after("4d23d2"));
    await tab.click("#back");
    await tab.click(cell("3d2"));
    await tab.click(`${cell("2c2")}.candidate`);
    assert.equal(await tab.position(), after("2c23d2"));
  });

  for (const game of ["km1", "km2"]) {
    site.test(
      `the rays of ${game} are the cells that a man reaches`,
      `?game=${game}`,
      async (tab) => {
        await tab.says(/Value unknown/);
        assert.match(await tab.text("#tableless"), /too big for any table/);
        for (const man of "QRBNK") {
          const corner = man === "K" ? "5" : "1K3";
          const position = `5/5/5/5/${corner}|5/5/5/5/5|5/5/2${man}2/5/5|5/5/5/5/5|3k1/5/5/5/5 w`;
          await tab.paste(position);
          await tab.page.focus(cell("3c3"));
          await tab.press("Enter");
          const { moves } = await site.api("moves", { game, position });
          const reached = moves.filter(({ move }) => move.startsWith("3c3"));
          const targets = await tab.all(".ray.target", "data-cell");
          assert.deepEqual(
            targets.toSorted(),
            reached.map(({ move }) => move.slice(3)),
          );
          // A king's rays are lit even where it would step into check.
          if (man !== "K") assert.deepEqual(await tab.all(".ray", "data-cell"), targets);
        }
      },
    );
  }
}
