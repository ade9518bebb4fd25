// Clicks that are double or early, drags that are given up, and where the keys' focus goes.

import assert from "node:assert/strict";
import { cell } from "../tab.js";
import { AS_WHITE } from "./playing.js";

const PHONE = { sizes: ["phone"] };
const DESKTOP = { sizes: ["desktop"] };

export function hands(site) {
  site.test(
    "a double click makes one move, or one step",
    "?position=4x4",
    async (tab) => {
      await tab.doubleClick(".moves button");
      assert.equal(await tab.count(".ply"), 1);
      await tab.doubleClick(".arrows g[data-move]");
      assert.equal(await tab.count(".ply"), 2);
      const before = await tab.boxes(".ply");
      await tab.doubleClick("#ply-1");
      assert.deepEqual(await tab.all(".ply", "aria-current"), ["step", null]);
      assert.deepEqual(await tab.boxes(".ply"), before);
    },
    { sizes: ["desktop"] },
  );

  site.test(
    "a double tap makes one move",
    "?position=4x4",
    async (tab) => {
      // Real taps cannot be timed on a busy machine, so these are made in the page.
      await tab.page.evaluate(async () => {
        const taps = [1, 2].map(
          () => new PointerEvent("click", { bubbles: true, pointerType: "touch", detail: 1 }),
        );
        for (const tap of taps) {
          const button = () => document.querySelector(".moves button");
          while (!button()) await new Promise((resolve) => later(resolve, 5));
          button().dispatchEvent(tap);
          await new Promise((resolve) => later(resolve, 0));
        }
      });
      await tab.settled();
      assert.equal(await tab.count(".ply"), 1);
    },
    PHONE,
  );

  site.test(
    "Stop keeps its place, its focus and a slow click",
    "?position=4x4",
    async (tab) => {
      const { mouse } = tab.page;
      await tab.page.focus("#best-line");
      const before = await tab.boxes("#best-line");
      await tab.page.keyboard.press("Enter");
      await tab.until("#ply-1[aria-current]");
      assert.equal(await tab.page.evaluate(() => document.activeElement.id), "best-line");
      assert.deepEqual(await tab.boxes("#best-line"), before);
      const { x, y } = await tab.aim("#best-line");
      await mouse.move(x, y);
      await mouse.down();
      const [now] = await tab.all(".ply[aria-current]", "id");
      await tab.until(`.ply[aria-current]:not(#${now})`);
      await mouse.up();
      await tab.settled();
      assert.equal(await tab.count("#ply-10[aria-current]"), 0);
    },
    { pace: 1 },
  );

  site.test(
    "a double click on any other control acts once",
    AS_WHITE,
    async (tab) => {
      await tab.doubleClick("#swap");
      assert.equal(await tab.parameter("side"), "b");
      await tab.click("#to-explore");
      await tab.click(".moves button");
      await tab.click("#play");
      await tab.click(".moves button");
      await tab.doubleClick("#restart");
      assert.equal(await tab.count(".ply"), 2);
      await tab.doubleClick("#flip");
      assert.equal((await tab.all(".cell", "data-cell"))[0], "d1");
      await tab.doubleClick("#language");
      assert.deepEqual(await tab.all("html", "lang"), ["ru"]);
      await tab.doubleClick("#back");
      assert.equal(await tab.position(), "nnnn/4/4/NNNN w", "steps are meant to be repeated");
      await tab.click("#to-edit");
      await tab.doubleClick(cell("a2"));
      assert.equal(await tab.position(), "nnnn/4/N3/NNNN w");
    },
    DESKTOP,
  );

  site.test(
    "a knight jumps again at once",
    "?position=3x6j3&view=play",
    async (tab) => {
      await tab.click(cell("a1"));
      await tab.doubleClick(cell("b3"));
      assert.deepEqual(await tab.all('.cell[aria-selected="true"]', "data-cell"), ["b3"]);
      await tab.click(cell("c5"));
      assert.equal(await tab.position(), "nnn/2N/3/3/3/1NN w 1/3");
    },
    DESKTOP,
  );

  site.test("jumps made before the answer has come are kept", "?position=3x6j3", async (tab) => {
    await tab.click("#play");
    const release = site.front.hold("moves");
    for (const name of ["a1", "b3", "b1", "a3", "c1", "a2"]) await tab.hit(cell(name));
    release();
    await tab.until(".ply.b");
    assert.deepEqual(await tab.all(".ply.w", "textContent"), ["a1–b3", "b1–a3", "c1–a2"]);
  });

  for (const [game, position, man, empty] of [
    ["", "nnnn/4/4/NNNN_w", "a1", "a3"],
    ["chess", "8/8/8/4k3/8/8/8/R3K3_w", "a1", "c3"],
    ["km1", "5/5/5/5/5|5/5/5/2Q2/5|5/5/5/5/5|5/5/5/3K1/5|5/5/5/5/2k2_w", "2c2", "3c3"],
  ]) {
    const query = `?game=${game}&position=${position}&view=edit`;
    site.test(
      `a drag that is given up leaves the man, in ${game || "knights"}`,
      query,
      async (tab) => {
        const before = await tab.position();
        const [giveUp, cancel] = [
          () => tab.page.keyboard.press("Escape"),
          () => tab.page.evaluate(() => void dispatchEvent(new PointerEvent("pointercancel"))),
        ];
        for (const way of [[cell(man)], [".level .files"], [cell(empty), giveUp], ["h1", cancel]]) {
          await tab.drag(man, ...way);
          assert.equal(await tab.position(), before, String(way));
        }
        await tab.drag(man, cell(empty));
        assert.deepEqual(await tab.all(cell(man), "data-man"), [""]);
        assert.notDeepEqual(await tab.all(cell(empty), "data-man"), [""]);
      },
      DESKTOP,
    );
  }

  site.test(
    "the focus stays after a flip, and at the end of a game",
    "?position=3n/4/1N2/4_w",
    async (tab) => {
      for (const view of ["edit", "explore", "play"]) {
        await tab.click(`#to-${view}`);
        await tab.page.focus(cell("b2"));
        await tab.press("KeyF");
        assert.equal(await tab.focused(), "b2");
        assert.deepEqual(await tab.all('.cell[tabindex="0"]', "data-cell"), ["b2"]);
      }
      for (const view of ["play", "explore"]) {
        await tab.click(`#to-${view}`);
        await tab.page.focus('.moves [data-move="b2a4"]');
        await tab.press("Enter");
        await tab.says(/won/);
        // A browser takes the focus from a hidden element only when it next draws.
        await tab.page.evaluate(() => new Promise((it) => requestAnimationFrame(() => later(it))));
        assert.equal(await tab.focused(), "side");
        await tab.press("ArrowLeft");
      }
    },
  );
}
