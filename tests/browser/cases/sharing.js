import assert from "node:assert/strict";
import { cell } from "../tab.js";
import { AS_WHITE } from "./playing.js";

const EDITOR = "?position=4x4&view=edit";

export function sharing(site) {
  site.test("an edited position goes along to every section", EDITOR, async (tab) => {
    await tab.drag("a1", cell("a2"));
    for (const section of ["explore", "edit", "play", "tables", "home", "explore"]) {
      await tab.click(`#to-${section}`);
      if (await tab.count(".game")) assert.equal(await tab.position(), "nnnn/4/N3/1NNN w");
    }
  });

  site.test("so does an illegal one, with its cause", EDITOR, async (tab) => {
    await tab.click(cell("a1"));
    for (const section of ["explore", "play"]) {
      await tab.click(`#to-${section}`);
      await tab.says(/Not a legal position.*White has 3 and Black 4/s);
      await tab.click("#mend");
      assert.equal(await tab.position(), "nnnn/4/4/1NNN w");
    }
  });

  site.test("a game goes on after a look at the other sections", AS_WHITE, async (tab) => {
    await tab.move("a1c2");
    const reached = await tab.position();
    await tab.click("#to-explore");
    await tab.click("#first");
    await tab.move("b1c3");
    await tab.click("#to-edit");
    await tab.click("#to-tables");
    await tab.reload();
    await tab.click("#to-play");
    assert.equal(await tab.position(), reached);
    assert.equal(await tab.count(".ply"), 2);
    await tab.says(/Your move/);
  });

  site.test("a game with no move gives way to the position explored", AS_WHITE, async (tab) => {
    await tab.click("#to-explore");
    await tab.move("a1c2");
    await tab.click("#to-play");
    await tab.says(/Your move.*Black to move/s);
  });

  site.test("clearing and resizing are undone, and the game comes back", AS_WHITE, async (tab) => {
    await tab.move("a1c2");
    const reached = await tab.position();
    await tab.click("#to-edit");
    await tab.choose("#files", "3");
    const narrow = await tab.position();
    await tab.click("#clear");
    assert.equal(await tab.position(), "3/3/3/3 w");
    await tab.click("#undo");
    assert.equal(await tab.position(), narrow);
    await tab.page.keyboard.down("Control");
    await tab.press("KeyZ");
    await tab.page.keyboard.up("Control");
    assert.equal(await tab.position(), reached);
    await tab.click("#to-play");
    assert.equal(await tab.count(".ply"), 2);
  });

  site.test("the row of a table is kept", "?view=table&game=4x4", async (tab) => {
    await tab.choose("#row", "1");
    await tab.click("#longest a");
    await tab.travel(-1);
    assert.deepEqual(await tab.all("#row", "value"), ["1"]);
    await tab.open("");
    await tab.open("?view=table&game=4x4&row=2");
    assert.deepEqual(await tab.all("#row", "value"), ["2"]);
  });

  site.test("an entry that an older release left is read from its link", "", async (tab) => {
    await tab.page.evaluate(() => history.replaceState({ view: "review" }, "", "?position=4x4"));
    await tab.reload();
    await tab.says(/Black wins/);
  });
}
