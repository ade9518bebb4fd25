import assert from "node:assert/strict";
import { refusal } from "../front.js";
import { cell } from "../tab.js";
import { AS_BLACK, playOn } from "./playing.js";

const VALUES = ".badge, .mark, .arrows text, .emblem";

export function failing(site) {
  const fail = (failed, how) => {
    site.front.meddle = ({ route }) => (route === failed || failed === "all") && how;
  };
  const mend = async (tab) => {
    fail(null);
    await tab.click("#retry");
  };

  const aboutToWin = "?position=3n/4/1N2/4_w&view=play";
  site.test("a probe that fails on the winning move is no draw", aboutToWin, async (tab) => {
    fail("probe", refusal(503, "busy"));
    await tab.move("b2a4");
    await tab.says(/No answer\s+The server is busy/);
    await mend(tab);
    await tab.says(/You won/);
  });

  site.test(
    "a server that is down makes no position illegal",
    "?position=4x4&view=edit",
    async (tab) => {
      fail("all", "drop");
      await tab.drag("a1", cell("a2"));
      await tab.says(/No answer\s+The server cannot be reached/);
      await tab.paste("k7/8/1K6/8/8/8/8/7R w");
      await tab.says(/cannot be reached/);
      assert.deepEqual(await tab.all("#position", "value"), ["k7/8/1K6/8/8/8/8/7R w"]);
      await mend(tab);
      await tab.click("#as-chess");
      await tab.says(/Mate in 1 move/);
    },
  );

  site.test(
    "no value stays beside a board that waits for its own",
    "?position=4x4",
    async (tab) => {
      for (const act of [() => tab.hit(".moves button"), () => tab.hit("#back")]) {
        const release = site.front.hold("probe");
        await act();
        await tab.says(/^Waiting for the answer…$/);
        assert.equal(await tab.count(VALUES), 0);
        release();
        await tab.settled();
        await tab.says(/Black wins/);
      }
    },
  );

  site.test("an answer that comes late is dropped", "?position=4x4", async (tab) => {
    const release = site.front.hold("probe");
    await tab.hit(".moves button");
    await tab.says(/Waiting/);
    fail(null);
    await tab.click("#back");
    release();
    await tab.click("#flip");
    await tab.says(/in 10 jumps.*White to move/s);
  });

  site.test("a review that fails does not say that there was no mistake", AS_BLACK, async (tab) => {
    const first = await tab.position();
    site.front.meddle = ({ query }) => query.get("position") === first && refusal(502);
    await playOn(site, tab, (moves) => moves.at(-1));
    await tab.says(/You lost/);
    assert.equal(await tab.count("#review"), 0);
    assert.match(await tab.text(".notice.bad"), /cannot be reached/);
    await mend(tab);
    assert.match(await tab.text("#review"), /turned a win into a loss/);
  });

  site.test(
    "a line, a search and a link that fail are tried again",
    "?position=4x4",
    async (tab) => {
      fail("line", refusal(503, "too_slow", { seconds: 5 }));
      await tab.click("#best-line");
      await tab.says(/gave up after 5 seconds/);
      assert.equal(await tab.text("#best-line"), "Best line");
      await mend(tab);
      await tab.says(/Black has won/);
      fail("search", refusal(500, "bug"));
      await tab.paste("3x4");
      await tab.says(/No answer\s+The server failed/);
      await mend(tab);
      await tab.says(/proved by search/);
      fail("all", "drop");
      await tab.open(AS_BLACK);
      await mend(tab);
      await tab.says(/Your move/);
    },
  );

  site.test("a line that cannot be played does not stay on Stop", "?position=km1", async (tab) => {
    const release = site.front.hold("moves");
    await tab.hit(".moves button");
    await tab.hit("#best-line");
    release();
    await tab.settled();
    await tab.says(/Value unknown/);
    assert.equal(await tab.text("#best-line"), "Best line");
  });

  site.test(
    "a mistyped link opens its text, and no board",
    "?position=nnnnn/4/4/NNNN_w",
    async (tab) => {
      await tab.says(/Rank 4 has 5 squares, not 4/);
      assert.equal(await tab.count(".cell"), 0);
      assert.deepEqual(await tab.all("#position", "value"), ["nnnnn/4/4/NNNN w"]);
      await tab.paste("nnnn/4/4/NNNN x");
      await tab.says(/x is not a side to move/);
      await tab.paste("nnnn/4/4/NNNN b");
      await tab.says(/White wins/);
    },
  );

  site.test("a family that the page cannot draw is named", "?position=4x4", async (tab) => {
    const reading = { family: "hexapawn", position: "ppp/3/PPP w" };
    fail("identify", { status: 200, body: { family: "hexapawn", readings: [reading] } });
    await tab.paste("hexapawn:3x3");
    for (const section of ["play", "edit"]) {
      assert.match(await tab.text(".notice"), /knows hexapawn, but this page cannot draw/);
      await tab.click(`#to-${section}`);
    }
    const body = await site.api("tables");
    for (const table of body.tables) table.family = "hexapawn";
    fail("tables", { status: 200, body });
    await tab.click("#to-tables");
    await tab.click('[data-game="4x4"]');
    assert.match(await tab.text(".sheet"), /hexapawn: 4x4.*Longest win: 17 moves/s);
  });
}
