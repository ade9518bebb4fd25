import assert from "node:assert/strict";
import { test } from "node:test";

export function editing(site) {
  test("a position is edited by hand, and an illegal one says why", () =>
    site.visit("?position=4x4", async (tab) => {
      await tab.click("#to-edit");
      await tab.click('[data-cell="a1"]');
      await tab.says(/Not a legal position.*White has 3 knights and Black 4/s);
      assert.equal(await tab.count("#explore"), 0);
      await tab.drag("a4", tab.page.locator("h1"));
      await tab.drag("b1", tab.cell("b2"));
      await tab.click("#brush-n");
      await tab.click('[data-cell="c1"]');
      await tab.click("#brush-");
      await tab.click('[data-cell="c1"]');
      await tab.click('[data-cell="b4"]');
      await tab.choose("#side", "b");
      await tab.click("#explore");
      assert.equal(await tab.position(), "2nn/4/1N2/3N b");
      await tab.says(/Black to move/);
    }));

  test("the board and the turn change size", () =>
    site.visit("?position=4x4&view=edit", async (tab) => {
      await tab.choose("#files", "3");
      await tab.choose("#ranks", "6");
      await tab.choose("#jumps", "3");
      await tab.choose("#left", "2");
      assert.equal(await tab.page.inputValue("#position"), "nnn/3/3/3/3/NNN w 2/3");
      await tab.says(/is legal/);
    }));

  test("pasted text is read as people type it, and finds its game", () =>
    site.visit("?position=4x4", async (tab) => {
      await tab.paste(" nnnn / .... / 2N1 / 1NNN B ");
      assert.equal(await tab.position(), "nnnn/4/2N1/1NNN b");
      await tab.paste("k7/8/1K6/8/8/8/8/7R w - - 0 1");
      await tab.says(/White wins\s+Mate in 1 move/);
      await tab.paste("nnnnn/4/4/NNNN w");
      await tab.says(/Rank 4 is too long/);
    }));

  test("markup in a link stays text", async () => {
    const markup = "<img src=x onerror=alert(1)>";
    for (const query of [{ position: markup }, { view: "table", game: markup }]) {
      await site.visit(`?${new URLSearchParams(query)}`, async (tab) => {
        assert.ok((await tab.text("main")).includes(markup));
        assert.equal(await tab.count("main img"), 0);
      });
    }
  });
}
