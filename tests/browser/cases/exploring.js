import assert from "node:assert/strict";
import { test } from "node:test";

const START = "nnnn/4/4/NNNN w";

export function exploring(site) {
  test("the first screen gives the rules and leads to the 4×4 start", () =>
    site.visit("", async (tab) => {
      assert.match(await tab.text(".rules"), /empty square of the far rank/);
      await tab.click("#explore");
      await tab.says(/Black wins\s+in 10 jumps.*White to move/s);
    }));

  test("every move is listed and marked with its value and distance", () =>
    site.visit("?position=4x4", async (tab) => {
      await tab.move("a1b3");
      const { moves } = await site.api("probe", { position: await tab.position() });
      const listed = await tab.attributes(".moves button", "data-move");
      assert.deepEqual(
        listed,
        moves.map(({ move }) => move),
      );
      for (const { move, value, distance } of moves) {
        const mark = { win: "▲", draw: "=", loss: "▼" }[value] + (distance ?? "");
        assert.equal(await tab.text(`.moves [data-move="${move}"] .badge`), mark);
        assert.equal(await tab.page.textContent(`.arrows g[data-move="${move}"]`), mark);
      }
    }));

  test("pieces move by click, drag and keyboard", () =>
    site.visit("?position=4x4", async (tab) => {
      await tab.move("a1c2");
      assert.equal(await tab.position(), "nnnn/4/2N1/1NNN b");
      await tab.drag("d4", tab.cell("d3"));
      assert.equal(await tab.position(), "nnnn/4/2N1/1NNN b");
      await tab.drag("d4", tab.cell("b3"));
      assert.equal(await tab.position(), "nnn1/1n2/2N1/1NNN w");
      await tab.page.focus('.cell[tabindex="0"]');
      await tab.press("ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight", "Enter");
      assert.equal(await tab.cell("d4").getAttribute("aria-label"), "d4, win in 1");
      await tab.press("ArrowUp", "ArrowUp", "ArrowRight", " ");
      await tab.says(/White has won/);
    }));

  test("a turn of three jumps counts down and then passes", () =>
    site.visit("?position=3x6j3", async (tab) => {
      for (const [left, move] of [
        [3, "a1b3"],
        [2, "b1a3"],
        [1, "b3a1"],
      ]) {
        await tab.says(new RegExp(`White to move\\s+${left} of 3 jumps left`));
        assert.equal(await tab.count(".pips .left"), left);
        await tab.move(move);
      }
      await tab.says(/Black to move\s+3 of 3 jumps left/);
      assert.equal(await tab.position(), "nnn/3/3/N2/3/N1N b 3/3");
    }));

  test("the back button, the steps and a reload keep the game", () =>
    site.visit("?position=4x4", async (tab) => {
      await tab.move("a1c2");
      await tab.click('.moves [data-move="d4c2"]');
      await tab.back();
      assert.equal(await tab.cell("c2").getAttribute("aria-label"), "c2, white knight");
      await tab.back();
      assert.equal(await tab.cell("c2").getAttribute("aria-label"), "c2");
      await tab.page.goForward();
      await tab.page.reload();
      await tab.settled();
      await tab.press("ArrowLeft");
      assert.equal(await tab.position(), START);
      await tab.click("#forward");
      await tab.says(/Black to move/);
    }));

  test("a copied link opens the same position", () =>
    site.visit(
      "?position=3x6j3",
      async (tab) => {
        await tab.move("a1b3");
        await tab.click("#share");
        const link = await tab.page.evaluate(() => navigator.clipboard.readText());
        assert.equal(link, `${site.url}?position=nnn/3/3/1N1/3/1NN_w_2/3`);
        await site.visit(link.slice(site.url.length), async (other) => {
          assert.equal(await other.text(".verdict"), await tab.text(".verdict"));
          assert.equal(await other.cell("b3").getAttribute("aria-label"), "b3, white knight");
        });
      },
      { permissions: ["clipboard-read", "clipboard-write"] },
    ));

  test("the best line plays itself out, and the board flips", () =>
    site.visit("?position=4x4", async (tab) => {
      await tab.click("#flip");
      assert.equal((await tab.attributes(".cell", "data-cell"))[0], "d1");
      await tab.page.click("#best-line");
      await tab.page.getByText("Black has won").waitFor();
      assert.equal(await tab.count(".ply"), 10);
      await tab.back();
      assert.equal(await tab.position(), START);
    }));
}
