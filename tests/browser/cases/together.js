import assert from "node:assert/strict";
import { cell } from "../tab.js";

/** A whole game of `km1`, in which Black's king walks into mate. */
export const CUBE_GAME =
  "2c14e1 4a43a4 4e13d1 4b44a4 1d14a1 3a43a5 4a12a3 5c45c3 1b12c1 5d55c4 3d15d3 5c44b4 2a33b3".split(
    " ",
  );

export function together(site) {
  site.test("two people play Kubus Magikus from its start to mate", "", async (tab) => {
    const asked = new Set();
    site.front.meddle = ({ route }) => void asked.add(route);
    await tab.click("#card-together");
    assert.equal(await tab.count(".board .piece"), 40);
    const start = await tab.position();
    // Neither a move of the other side, nor a pawn's double step, is made.
    for (const move of ["4a43a4", "1a21a4"]) await tab.move(move);
    assert.equal(await tab.position(), start);
    for (const [made, move] of CUBE_GAME.entries()) {
      await tab.says(made % 2 ? /^Black to move/ : /^White to move/);
      await tab.move(move);
      if (made === 4) await tab.reload();
    }
    await tab.says(/White has won\s+Checkmate/);
    assert.equal(await tab.count(".movable, #review"), 0);
    await tab.click(cell("5d3"));
    assert.ok((await tab.count(".ray")) > 0, "a man's rays can still be lit");
    await tab.click("#take-back");
    assert.equal(await tab.count(".ply"), CUBE_GAME.length - 1);
    await tab.click("#restart");
    assert.equal(await tab.position(), start);
    assert.ok(!asked.has("probe") && !asked.has("search"));
  });

  site.test(
    "a check is shown, and must be answered",
    "?game=chess&position=k7/1r6/8/8/8/8/8/2R1K3_w&view=play&side=both",
    async (tab) => {
      await tab.move("c1a1");
      await tab.says(/Black to move\s+Check!/);
      assert.deepEqual(await tab.all(".cell.check", "data-cell"), ["a8"]);
      assert.deepEqual(await tab.all(".moves button", "data-move"), ["a8b8", "b7a7"]);
      await tab.move("b7b1");
      assert.equal(await tab.count(".ply"), 1);
      await tab.drag("b7", cell("a7"));
      await tab.says(/^White to move\s+Last move: b7a7$/);
    },
  );

  site.test(
    "where the computer cannot play, two people can",
    "?position=km2&view=play",
    async (tab) => {
      await tab.says(/computer cannot play/);
      await tab.click("#together");
      assert.equal(await tab.count(".board .piece"), 50);
      await tab.click(".moves button");
      await tab.says(/^Black to move/);
      await tab.click("#choose");
      await tab.until('#games[aria-busy="false"]');
      await tab.click('#games [data-game="4x4"]');
      await tab.move("a1c2");
      await tab.says(/^Black to move/);
      await tab.click("#seat");
      await tab.says(/Your move.*Black to move/s);
    },
  );
}
