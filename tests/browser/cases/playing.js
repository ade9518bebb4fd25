import assert from "node:assert/strict";
import { test } from "node:test";

export function playing(site) {
  /** Plays to the end, choosing among the rated moves, which come best first. */
  async function playOn(tab, choose) {
    for (;;) {
      const { moves } = await site.api("probe", { position: await tab.position() });
      if (moves.length === 0) return;
      assert.equal(await tab.count(".badge, .arrows text"), 0, "values must stay hidden");
      const listed = await tab.attributes(".moves button", "data-move");
      assert.deepEqual(listed, listed.toSorted(), "their order must not tell either");
      await tab.move(choose(moves).move);
    }
  }

  test("Black wins 4×4 against the tables with best play", () =>
    site.visit("", async (tab) => {
      await tab.click("#play-b");
      await playOn(tab, (moves) => moves[0]);
      await tab.says(/You won/);
      assert.equal(await tab.count(".ply"), 10);
      assert.match(await tab.text("#review"), /never let the win go/);
    }));

  test("the review finds the move that threw the game away", () =>
    site.visit("?position=4x4&view=play&side=b", async (tab) => {
      const before = await tab.position();
      const { moves } = await site.api("probe", { position: before });
      await playOn(tab, (moves) => moves.at(-1));
      await tab.says(/You lost/);
      const [bad, good] = [moves.at(-1), moves[0]].map(({ move }) => move.replace(/../, "$&."));
      assert.match(
        await tab.text("#review"),
        new RegExp(`${bad} turned a win into a loss. ${good}`),
      );
      await tab.click("#mistake-1");
      assert.equal(await tab.position(), before);
      await tab.says(/Black wins/);
    }));

  test("the tables answer a whole turn, which can be taken back", () =>
    site.visit("?position=nnn/3/3/3/3/NNN_b_3/3&view=play&side=w", async (tab) => {
      assert.equal(await tab.count(".ply.b"), 3);
      const reached = await tab.position();
      await tab.click(".moves li:first-child button");
      assert.notEqual(await tab.position(), reached);
      await tab.click("#take-back");
      assert.equal(await tab.position(), reached);
      await tab.says(/Your move.*3 of 3 jumps left/s);
    }));

  test("the back button returns to the person's last move", () =>
    site.visit("?position=4x4&view=play", async (tab) => {
      await tab.move("a1c2");
      assert.equal(await tab.count(".ply"), 2);
      await tab.back();
      assert.equal(await tab.position(), "nnnn/4/4/NNNN w");
      await tab.says(/Your move/);
    }));
}
