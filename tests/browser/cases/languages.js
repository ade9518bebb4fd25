import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE } from "../site.js";

export function reach(site) {
  test("the language follows the browser, and a change is remembered", () =>
    site.visit(
      "?position=4x4",
      async (tab) => {
        await tab.says(/Чёрные выигрывают\s+за 10 прыжков/);
        assert.equal(await tab.page.getAttribute("html", "lang"), "ru");
        await tab.click("#language");
        await tab.page.reload();
        await tab.settled();
        await tab.says(/Black wins/);
      },
      { locale: "ru-RU" },
    ));

  test("the server's reasons are given in Russian", () =>
    site.visit("?position=4x4&view=edit&lang=ru", async (tab) => {
      const rest = "|5/5/5/5/5".repeat(4);
      for (const [text, reason] of [
        ["nnnn/4/4/NNN1 w", /белых 3, а чёрных 4/],
        ["NNNN/4/4/nnnn w", /больше одного коня/],
        ["nnnnn/4/4/NNNN w", /горизонтали 4 неверное число полей: 5 вместо 4/],
        ["nnnn/4/NNNN w", /от 4 до 8, а здесь их 3/],
        ["9/9/9/9 w", /от 3 до 8, а здесь их 9/],
        ["nnnn/4/4/NNNN", /чей ход/],
        ["nnnn/4/4/NNNK w", /стоит K/],
        ["nnnn/4/4/NNNN w 3/2", /Вместо 3\/2/],
        ["nnnn/4/4/NNNN w x", /Лишнее/],
        ["конь", /не позиция/],
        ["8x8k4", /нет начальной позиции/],
        ["k7/8/8/8/8/8/P7/K7 w", /без пешек/],
        ["k7/8/8/8/8/8/8/K6R w K", /Рокировки/],
        ["k7/8/8/8/8/8/8/RK6 w", /Под шахом/],
        [`K4/5/5/5/5${rest} w`, /чёрного короля/],
        [`k4/5/5/5/5${rest} w`, /белого короля/],
        [`k4/5/5/5/KK3${rest} w`, /ровно один король/],
        [`k4/5/5/K4${rest} w`, /На уровне 1 должно быть 5/],
        [`k5/5/5/5/K4${rest} w`, /На уровне 1 в горизонтали 5/],
        ["k4/5/5/5/K4|5/5/5/5/5 w", /5 уровней/],
      ]) {
        await tab.paste(text);
        await tab.says(reason);
      }
    }));

  test("every view fits a phone and names its controls, and pieces move by touch", () =>
    site.visit(
      "",
      async (tab) => {
        await tab.cell("a1").tap();
        await tab.cell("c2").tap();
        await tab.page.waitForURL(/2N1/);
        for (const query of [
          "",
          "?position=3x6j3",
          "?position=8x8r4j3&view=play",
          "?position=km1",
          "?position=km1&view=edit",
          "?view=tables",
          "?view=table&game=3x6j3",
        ]) {
          await tab.page.goto(site.url + query);
          await tab.settled();
          const width = await tab.page.evaluate(() => document.documentElement.scrollWidth);
          assert.ok(width <= PHONE.viewport.width, `${query} is ${width} pixels wide`);
          const tree = await tab.page.locator("body").ariaSnapshot();
          assert.doesNotMatch(tree, /- (button|link|combobox|textbox|gridcell|img)(?! ")/);
        }
      },
      { ...PHONE, locale: "ru-RU" },
    ));
}
