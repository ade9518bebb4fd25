// On a phone of 390×720, the result of each action is on the screen, with no scrolling after it.

import assert from "node:assert/strict";
import { cell } from "../tab.js";
import { AS_BLACK, playOn } from "./playing.js";
import { hurry } from "./searching.js";

const GAME = [".cell", ".verdict", ".tools > *"];

export function inView(site) {
  for (const language of ["en", "ru"]) {
    const test = (name, query, use, options) =>
      site.test(`${name}, in ${language}`, query, use, { sizes: ["short"], language, ...options });

    test("the verdict and the jumps left are in view", "", async (tab) => {
      await tab.sees("#explore", "#play-w", "#play-b");
      await tab.click("#explore");
      await tab.sees(...GAME, ".moves li:first-child button");
      await tab.click(".moves li:last-child button");
      await tab.sees(...GAME);
      await tab.paste("3x6j3");
      await tab.sees(...GAME, ".pips");
      await tab.move("a1b3");
      await tab.sees(...GAME, ".pips");
    });

    test("the review and its deciding move are in view", AS_BLACK, async (tab) => {
      await playOn(site, tab, (moves) => moves.at(-1));
      await tab.sees(...GAME, "#review", ".fault");
      await tab.click("#mistake-1");
      await tab.sees(...GAME, "#review", ".fault");
      assert.ok((await tab.count(".arrows .best")) > 0);
    });

    test("the search's card is in view", "", async (tab) => {
      hurry(site);
      await tab.click("#card-full");
      await tab.sees(...GAME, ".pips", "#opponent");
      for (const move of ["a4b6", "b4c6", "c4d6"]) await tab.move(move);
      await tab.sees(...GAME, ".pips", "#opponent", "#proof");
    });

    test(
      "the build command is in view",
      "?position=4x4",
      async (tab) => {
        hurry(site);
        await tab.paste("6x6");
        await tab.sees(...GAME, ".command");
        for (const view of ["edit", "explore"]) {
          await tab.click(`#to-${view}`);
          await tab.sees(...GAME, ".command");
        }
        await tab.paste("k7/8/8/8/8/8/8/1Q2KR2 w");
        await tab.click("#to-play");
        await tab.sees(...GAME, ".command");
      },
      { needs: "server" },
    );

    test("all five levels, and a mate in the cube, are in view", "", async (tab) => {
      await tab.click("#card-cube");
      await tab.sees(...GAME);
      await tab.click(cell("3d2"));
      await tab.sees(".which");
      await tab.click("#to-play");
      await playOn(site, tab, (moves) => moves[0]);
      await tab.says(/Checkmate|Мат/);
      await tab.sees(...GAME, "#review");
      await tab.open("?position=km2&view=play&side=both");
      await tab.click(".moves li:last-child button");
      await tab.sees(...GAME);
    });

    test("the editor's error is in view", "?position=4x4&view=edit", async (tab) => {
      const board = await tab.boxes(".board");
      await tab.click(cell("a1"));
      await tab.sees(...GAME, ".verdict.bad", "#undo");
      assert.deepEqual(await tab.boxes(".board"), board);
      await tab.choose("#family", "km1");
      await tab.click("#clear");
      await tab.sees(...GAME, ".verdict.bad");
      await tab.paste("k7/8/8/8/8/8/8/RK6 w");
      await tab.sees(...GAME, ".verdict.bad");
      await tab.paste("k7/8/8/8/8/8/KQ6 w");
      await tab.sees(".verdict.bad", "#position");
    });
  }
}
