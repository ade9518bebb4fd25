import assert from "node:assert/strict";
import { AS_BLACK, playOn } from "./playing.js";

const PHONE = { sizes: ["phone"] };
const BOTH = { sizes: ["desktop", "phone"] };

const overlap = (a, b) =>
  a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;

export function layout(site) {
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
    "on a phone the moves and the review are on the screen",
    AS_BLACK,
    async (tab) => {
      const inSight = async (selector) => {
        const [{ top, bottom }] = await tab.boxes(selector);
        assert.ok(top >= -1 && bottom <= 740, `${selector} is from ${top} to ${bottom}`);
      };
      const beside = async (selector) => {
        await tab.page.evaluate((it) => document.querySelector(it).scrollIntoView(), selector);
        await inSight(".moves button");
      };
      await beside(".verdict");
      await playOn(site, tab, (moves) => moves.at(-1));
      await inSight(".verdict");
      await inSight("#review");
      await tab.open("?position=km1");
      await beside(".board");
    },
    PHONE,
  );

  site.test(
    "a chart's labels keep apart, also after a resize",
    "?view=table&game=chess:KRvK",
    async (tab) => {
      for (const width of [1280, 320, 700]) {
        await tab.page.setViewport({ width, height: 740 });
        const [{ left, right }] = await tab.boxes(".chart");
        await tab.until(`.chart[viewBox^="0 0 ${Math.round(right - left)} "]`);
        const [labels, bars] = [await tab.boxes(".chart text"), await tab.boxes(".chart rect")];
        assert.ok(labels.length > 12);
        for (const [at, label] of labels.entries()) {
          const others = [...labels.slice(at + 1), ...bars];
          assert.ok(!others.some((other) => overlap(label, other)), `label ${at} at ${width}`);
          assert.ok(label.left >= left && label.right <= right, `label ${at} at ${width} is cut`);
        }
      }
    },
    { sizes: ["desktop"] },
  );

  site.test(
    "every view fits the screen, and names its controls",
    "?position=3x6j3&lang=ru",
    async (tab) => {
      const check = async () => {
        const faults = await tab.page.evaluate(() => {
          const { scrollWidth, clientWidth } = document.documentElement;
          const controls = document.querySelectorAll("a, button, select, input, .cell");
          const unnamed = [...controls].filter(
            (it) => !(it.ariaLabel ?? it.labels?.[0]?.textContent ?? it.textContent),
          );
          return [
            scrollWidth > clientWidth && location.search,
            ...unnamed.map((it) => it.outerHTML),
          ];
        });
        assert.deepEqual(faults, [false]);
      };
      await check();
      const ways =
        "#to-play #to-home #to-strategy #to-home #card-cube #to-edit #to-tables .tiles>*>a";
      for (const way of ways.split(" ")) {
        await tab.click(way);
        await check();
      }
    },
    BOTH,
  );
}
