import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { cell } from "../tab.js";
import { hurry } from "./searching.js";

const START = "nnnn/4/4/NNNN w";

/** The diagrams of `docs/answers.md`, each as its position with dots and its jump. */
function documentedDiagrams() {
  const page = readFileSync(new URL("../../../docs/answers.md", import.meta.url), "utf8");
  const [, text] = /<!-- 4x4 diagrams -->\n```text\n(.*?)\n```/s.exec(page);
  return text.split("\n\n").flatMap((band) => {
    const ranks = band.split("\n", 4).map((line) => line.replaceAll(" ", "").split(/\d/).slice(1));
    const moves = band.match(/\w\d[x-]\w\d/g).map((move) => move.replace(/[x-]/, ""));
    return moves.map((move, at) => [`${ranks.map((rank) => rank[at]).join("/")} b`, move]);
  });
}

export function exploring(site) {
  site.test("the first screen gives the rules, and says who wins", "", async (tab) => {
    assert.match(await tab.text(".rules"), /empty square of the far rank.*exactly one, two or/s);
    assert.match(await tab.text("#result"), /Black wins.*10 jumps/);
    await tab.click("#explore");
    await tab.says(/Black wins\s+in 10 jumps.*White to move/s);
  });

  site.test("the three rules are those of the docs, and their jumps win", "", async (tab) => {
    await tab.click("#to-strategy");
    assert.equal(await tab.count(".rules li"), 3);
    const [links, documented] = [await tab.all(".diagrams a", "search"), documentedDiagrams()];
    const jumps = await tab.all(".diagrams a", "data-move");
    assert.deepEqual([links.length, documented.length], [10, 10]);
    for (const [at, [dotted, jump]] of documented.entries()) {
      const { position, moves } = await site.api("probe", { position: dotted });
      assert.deepEqual([links[at], jumps[at]], [`?position=${position.replace(" ", "_")}`, jump]);
      assert.equal(moves.find(({ move }) => move === jump).value, "win");
    }
    await tab.click(".diagrams a");
    await tab.says(/Black wins/);
  });

  site.test("every move is listed and marked with its value", "?position=4x4", async (tab) => {
    await tab.move("a1b3");
    const { moves } = await site.api("probe", { position: await tab.position() });
    const mark = ({ value, distance }) =>
      ({ win: "▲", draw: "=", loss: "▼" })[value] + (distance ?? "");
    const names = moves.map(({ move }) => move);
    assert.deepEqual(await tab.all(".moves button", "data-move"), names);
    assert.deepEqual(await tab.all(".moves .badge", "textContent"), moves.map(mark));
    assert.deepEqual(await tab.all(".arrows g[data-move]", "data-move"), names.toReversed());
    assert.deepEqual(await tab.all(".arrows text", "textContent"), moves.map(mark).reverse());
  });

  site.test("pieces move by click, drag and keyboard", "?position=4x4", async (tab) => {
    await tab.move("a1c2");
    assert.equal(await tab.position(), "nnnn/4/2N1/1NNN b");
    await tab.drag("d4", cell("d3"));
    assert.equal(await tab.position(), "nnnn/4/2N1/1NNN b");
    await tab.drag("d4", cell("b3"));
    assert.equal(await tab.position(), "nnn1/1n2/2N1/1NNN w");
    await tab.page.focus('.cell[tabindex="0"]');
    await tab.press("ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight", "Enter");
    assert.deepEqual(await tab.all(cell("d4"), "aria-label"), ["d4, win in 1"]);
    await tab.press("ArrowUp", "ArrowUp", "ArrowRight", "Enter");
    await tab.says(/White has won/);
  });

  site.test("a turn of three jumps counts down and then passes", "?position=3x6j3", async (tab) => {
    for (const [made, move] of ["a1b3", "b1a3", "b3a1"].entries()) {
      await tab.says(new RegExp(`White to move\\s+${3 - made} of 3 jumps left`));
      assert.equal(await tab.count(".pips .left"), 3 - made);
      await tab.move(move);
    }
    await tab.says(/Black to move\s+3 of 3 jumps left/);
    assert.equal(await tab.position(), "nnn/3/3/N2/3/N1N b 3/3");
  });

  site.test(
    "the back button, the steps and a reload keep the moves",
    "?position=4x4",
    async (tab) => {
      await tab.move("a1c2");
      await tab.click('.moves [data-move="d4c2"]');
      await tab.travel(-1);
      assert.deepEqual(await tab.all(cell("c2"), "aria-label"), ["c2, white knight"]);
      await tab.travel(-1);
      assert.deepEqual(await tab.all(cell("c2"), "aria-label"), ["c2"]);
      await tab.travel(1);
      await tab.reload();
      await tab.press("ArrowLeft");
      assert.equal(await tab.position(), START);
      await tab.click("#forward");
      await tab.says(/Black to move/);
    },
  );

  site.test("a copied link opens the same position", "?position=3x6j3", async (tab) => {
    await tab.move("a1b3");
    await tab.page.evaluate(() => {
      navigator.clipboard.writeText = async (text) => sessionStorage.setItem("copied", text);
    });
    await tab.click("#share");
    const link = await tab.page.evaluate(() => sessionStorage.copied);
    assert.equal(link, `${site.url}?position=nnn/3/3/1N1/3/1NN_w_2/3`);
    const verdict = await tab.text(".verdict");
    await tab.open("");
    await tab.open(link.slice(site.url.length));
    assert.equal(await tab.text(".verdict"), verdict);
  });

  site.test("the best line plays itself out, and the board flips", "?position=4x4", async (tab) => {
    await tab.click("#flip");
    assert.equal((await tab.all(".cell", "data-cell"))[0], "d1");
    await tab.click("#best-line");
    await tab.says(/Black has won/);
    assert.equal(await tab.count(".ply"), 10);
    await tab.travel(-1);
    assert.equal(await tab.position(), START);
  });

  site.test("a drawn line says why it stops", "?position=4x4", async (tab) => {
    await tab.paste("k7/8/8/8/8/8/8/K7 w");
    await tab.says(/Draw\s+No forced win/);
    await tab.click("#best-line");
    await tab.says(/Draw\s+The position has come again/);
  });

  site.test(
    "the chooser knows each built game, and opens any size",
    "?position=4x4",
    async (tab) => {
      hurry(site);
      await tab.click("#choose");
      await tab.until('#games[aria-busy="false"]');
      const built = await tab.all("#games [data-game]:not(.unbuilt)", "data-game");
      assert.deepEqual(
        built.filter((game) => game.startsWith("5x")),
        ["5x4", "5x4r2"],
      );
      assert.match(
        await tab.text("#games"),
        /r2 is two rows of knights a side, and j3 is three jumps/,
      );
      for (const [list, value] of Object.entries({ width: 3, rows: 3, height: 5, jumps: 2 })) {
        await tab.choose(`#size-${list}`, String(value));
      }
      assert.equal(await tab.text("#open-size.unbuilt"), "Open 3x5r2j2");
      await tab.click("#open-size");
      assert.equal(await tab.position(), "nnn/nnn/3/NNN/NNN w 2/2");
    },
  );

  site.test("the chooser opens games from every view with a board", "", async (tab) => {
    for (const [view, game, heading, verdict] of [
      [null, "3x6j3", /3×6, 3 jumps/, /to move/],
      ["explore", "chess:KRvK", /chess/, /Mate in 16 moves/],
      ["explore", "km2:KvK", /Magikus 2/, /Draw/],
      ["edit", "km2", /Magikus 2/, /Value unknown/],
      ["play", "4x4", /4×4/, /Your move/],
    ]) {
      if (view) await tab.click(`#to-${view}`);
      await tab.click("#choose");
      await tab.until('#games[aria-busy="false"]');
      await tab.click(`#games [data-game="${game}"]`);
      assert.match(await tab.text("h1"), heading);
      await tab.says(verdict);
    }
  });
}
