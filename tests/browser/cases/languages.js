import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { refusal } from "../front.js";

/** The codes that a request of the page can get, each with a made-up value for its fields. */
function documentedErrors() {
  const page = readFileSync(new URL("../../../docs/errors.md", import.meta.url), "utf8");
  const wanted = /^(General|Names of games|Positions|HTTP)\n/;
  const text = page
    .split("\n## ")
    .filter((section) => wanted.test(section))
    .join("");
  const values = { side: "white", attacker: "rook" };
  return [...text.matchAll(/^\| `(\w+)` \|(.*?)\|/gm)].map(([, code, fields]) => {
    const names = fields.match(/\w+/g) ?? [];
    return [code, Object.fromEntries(names.map((name) => [name, values[name] ?? 7]))];
  });
}

export function languages(site) {
  site.test("each code has words in both languages, and names no flag", "", async (tab) => {
    const worded = await tab.page.evaluate(async (errors) => {
      const { src } = document.querySelector("script");
      const files = ["en", "ru"].map((it) => import(new URL(`words/${it}-errors.js`, src)));
      const languages = await Promise.all(files);
      return errors.map(([code, fields]) => [
        code,
        ...languages.map((it) => it.causes[code]?.(fields) ?? "undefined"),
      ]);
    }, documentedErrors());
    assert.ok(worded.length > 30);
    for (const [code, english, russian] of worded) {
      assert.doesNotMatch(`${english} ${russian}`, /undefined|--/, code);
      assert.doesNotMatch(english, /[а-я]/i, code);
      assert.doesNotMatch(russian.replace(/`.*?`/g, ""), /[a-z]/i, code);
    }
  });

  site.test(
    "Russian nouns agree with their numbers",
    "?position=4x4&view=edit&lang=ru",
    async (tab) => {
      for (const [game, words] of [
        ["3x8k30", /до 12 коней/],
        ["6x7k30", /до 21 коня/],
        ["4x4r3", /до 2 рядов/],
      ]) {
        await tab.paste(game);
        await tab.says(words);
      }
      const sizes = await tab.page.evaluate(async () => {
        const { src } = document.querySelector("script");
        const { bytes, t } = await import(new URL("words/language.js", src));
        return [401, 194, 15].map((size) => /\((.*)\)/.exec(t.missingTable(bytes(size)))[1]);
      });
      assert.deepEqual(sizes, ["примерно 401 байт", "примерно 194 байта", "примерно 15 байт"]);
    },
  );

  site.test(
    "the language follows the browser, and a change is remembered",
    "?position=4x4",
    async (tab) => {
      await tab.says(/Чёрные выигрывают\s+за 10 прыжков/);
      assert.deepEqual(await tab.all("html", "lang"), ["ru"]);
      await tab.click("#language");
      await tab.reload();
      await tab.says(/Black wins/);
    },
    { language: "ru-RU" },
  );

  site.test(
    "the server's reasons are given in Russian",
    "?game=km1&view=edit&lang=ru",
    async (tab) => {
      const rest = "|5/5/5/5/5".repeat(4);
      for (const [text, reason] of [
        [`k5/5/5/5/K4${rest} w`, /На уровне 1 в горизонтали 5/],
        ["5x5k2", /нет начальной позиции/],
        ["nnnn/4/4/NNN1 w", /белых 3, а чёрных 4/],
        ["конь", /не позиция/],
        ["k7/8/8/8/8/8/P7/K7 w", /без пешек/],
        ["k7/8/8/8/8/8/8/RK6 w", /ладья с a1 бьёт a8/],
      ]) {
        await tab.paste(text);
        await tab.says(reason);
      }
      await tab.paste("4x4");
      await tab.says(/Чёрные выигрывают/);
      site.front.meddle = () => refusal(400, "from_a_later_release");
      await tab.click("#clear");
      await tab.says(/Сервер отказал, код ошибки — from_a_later_release\.$/);
    },
  );
}
