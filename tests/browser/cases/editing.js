import assert from "node:assert/strict";
import { cell } from "../tab.js";

const KINGS = "5/5/5/5/K4|5/5/5/1Q3/5|5/5/5/5/5|5/5/5/5/5|5/3k1/5/5/5 w";

export function editing(site) {
  site.test(
    "a position is edited by hand, with its value or its fault",
    "?position=4x4",
    async (tab) => {
      await tab.click("#to-edit");
      await tab.says(/Black wins\s+in 10 jumps/);
      await tab.click(cell("a1"));
      await tab.says(/Not a legal position.*White has 3 and Black 4/s);
      await tab.drag("a4", "h1");
      await tab.drag("b1", cell("b2"));
      await tab.click("#brush-n");
      await tab.click(cell("c1"));
      await tab.click("#brush-");
      await tab.click(cell("c1"));
      await tab.click(cell("b4"));
      await tab.choose("#side", "b");
      const { winner, distance } = await site.api("probe", { position: "2nn/4/1N2/3N b" });
      await tab.says(new RegExp(`${winner} wins\\s+in ${distance} jump`, "i"));
      await tab.click("#explore");
      assert.equal(await tab.position(), "2nn/4/1N2/3N b");
    },
  );

  site.test("the board and the turn change size", "?position=4x4&view=edit", async (tab) => {
    await tab.choose("#files", "3");
    await tab.choose("#jumps", "3");
    await tab.choose("#ranks", "6");
    await tab.choose("#left", "2");
    assert.deepEqual(await tab.all("#position", "value"), ["nnn/3/3/3/3/NNN w 2/3"]);
    await tab.says(/2 of 3 jumps left/);
  });

  site.test(
    "pasted text is read as people type it, and finds its game",
    "?position=4x4",
    async (tab) => {
      await tab.paste(" nnnn / .... / 2N1 / 1NNN B ");
      assert.equal(await tab.position(), "nnnn/4/2N1/1NNN b");
      await tab.paste("8/8/8/3B4/8/4k3/8/KN6 w");
      assert.equal(await tab.text("h1"), "Pawnless chess");
      assert.equal(await tab.count(".piece"), 4);
      await tab.paste("k7/8/8/8/8/8/8/KR5B w - - 0 1");
      await tab.says(/Black is in check, but not to move: the bishop on h1 attacks a8/);
    },
  );

  site.test(
    "a cube of either game is asked about, and then stays",
    "?position=4x4",
    async (tab) => {
      await tab.paste(KINGS);
      await tab.says(/Which game/);
      assert.deepEqual(await tab.all(".notice a", "id"), ["as-km1", "as-km2"]);
      await tab.click("#as-km2");
      await tab.click("#explore");
      await tab.paste(KINGS.replace("3k1", "4k"));
      assert.equal(await tab.text("h1"), "Kubus Magikus 2");
      assert.equal(await tab.parameter("game"), "km2");
    },
  );

  site.test(
    "a text with a faulty board is judged as of its own game",
    "?position=4x4",
    async (tab) => {
      for (const [text, cause] of [
        ["k7/8/8/8/8/8/KQ6 w - - 0 1", /The board needs 8 ranks, and has 7/],
        ["nnnn/4/NNNN w", /4 to 8 ranks, split by \/, and this has 3/],
        ["k7/8/8/8/8/8/8/8/KQ6 w", /The board needs 8 ranks, and has 9/],
      ]) {
        await tab.paste(text);
        await tab.says(cause);
      }
    },
  );

  site.test("text that is typed is never dropped", "?position=4x4&view=edit", async (tab) => {
    await tab.type("nnnn/4/2N1/1NNN b");
    for (const way of ["#language", "#to-explore", "#flip", "#to-edit"]) {
      await tab.click(way);
      assert.deepEqual(await tab.all("#position", "value"), ["nnnn/4/2N1/1NNN b"]);
    }
    await tab.click("#explore");
    assert.deepEqual(
      [await tab.position(), await tab.parameter("view")],
      ["nnnn/4/2N1/1NNN b", null],
    );
    await tab.type("5x4");
    await tab.click("#play");
    assert.deepEqual(
      [await tab.position(), await tab.parameter("view")],
      ["nnnnn/5/5/NNNNN w", "play"],
    );
  });

  site.test("markup in a link stays text", "", async (tab) => {
    const markup = "<img src=x onerror=alert(1)>";
    await tab.open(`?${new URLSearchParams({ position: markup })}`);
    assert.deepEqual(await tab.all("#position", "value"), [markup]);
    assert.equal(await tab.count("main img"), 0);
    await tab.open(`?${new URLSearchParams({ view: "table", game: markup })}`);
    assert.equal(await tab.text("h1"), markup);
    assert.equal(await tab.count("main img"), 0);
  });
}
