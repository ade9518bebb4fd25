import assert from "node:assert/strict";

const BOTH = { sizes: ["desktop", "phone"] };

const overlap = (a, b) =>
  a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;

export function layout(site) {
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
        // White mates only at odd distances, up to 31.
        const distances = await tab.all(".chart .distance", "textContent");
        assert.ok(distances.length > 5 && distances.every((it) => it % 2 === 1), `${distances}`);
        assert.ok(distances.includes("31"));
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
    "the editor's lists keep apart in Russian",
    "?game=chess&position=8/8/8/4k3/8/8/8/R3K3_w&view=edit&lang=ru",
    async (tab) => {
      for (const width of [320, 360, 390, 740, 1280]) {
        await tab.page.setViewport({ width, height: 720 });
        const [game, side] = await tab.boxes(".lists select");
        assert.ok(!overlap(game, side), `at ${width}`);
      }
    },
    { sizes: ["desktop"] },
  );

  site.test(
    "the record holds several rounds, and scrolls both ways",
    "?game=chess&position=8/8/8/4k3/8/8/8/R3K3_w",
    async (tab) => {
      await tab.click("#best-line");
      await tab.sees(".ply[aria-current]", `#ply-${(await tab.count(".ply")) - 2}`);
      await tab.click("#first");
      await tab.sees("#ply-1", tab.isPhone ? "#ply-4" : "#ply-12");
      await tab.click("#last");
      await tab.sees(".ply[aria-current]");
      await tab.press(...Array(12).fill("ArrowLeft"));
      await tab.sees(".ply[aria-current]");
    },
    BOTH,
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
        "#to-play #to-puzzle #to-home #to-strategy #to-home #card-solved #to-home #card-cube #to-edit #to-tables .tiles>*>a";
      for (const way of ways.split(" ")) {
        await tab.click(way);
        await check();
      }
    },
    BOTH,
  );
}
