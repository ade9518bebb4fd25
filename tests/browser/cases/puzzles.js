import assert from "node:assert/strict";

export function puzzles(site) {
  /** The page holds no position in its address here, so the game is followed move by move. */
  const reached = async (tab, game, position) => {
    const family = game.includes(":") ? game.split(":")[0] : "";
    let probed = await site.api("probe", { game: family, position });
    for (const text of await tab.all(".ply", "textContent")) {
      const played = text.match(/\d?[a-h]\d/g).join("");
      const { position } = probed.moves.find(({ move }) => move === played);
      probed = await site.api("probe", { game: family, position });
    }
    return probed;
  };
  const startOf = async (game, turns, seed = 0) =>
    (await site.api("puzzles", { game, turns, seed, count: 1 })).puzzles[0].position;
  /** Makes the page set this position, whatever the back end would compose. */
  const set = async (tab, game, turns, position) => {
    site.front.meddle = ({ route }) =>
      route === "puzzles" && { status: 200, body: { puzzles: [{ position }] } };
    await tab.open(`?view=puzzle&game=${game}&turns=${turns}`);
  };

  for (const [game, turns, task] of [
    ["4x4", 3, /Win in 3 turns/],
    ["3x6j3", 2, /Win in 2 turns/],
    ["km1:KQvK", 2, /Mate in 2 moves/],
    ["chess:KRvK", 2, /Mate in 2 moves/],
  ]) {
    site.test(`a puzzle of ${game} is chosen and solved`, "", async (tab) => {
      await tab.click("#card-puzzles");
      await tab.choose("#turns", String(turns));
      await tab.click(`[data-game="${game}"]`);
      await tab.says(task);
      const start = await startOf(game, turns);
      for (
        let now = await reached(tab, game, start);
        !now.finished;
        now = await reached(tab, game, start)
      ) {
        assert.equal(await tab.count(".badge, .arrows text, .mark"), 0, "values must stay hidden");
        assert.equal(now.winner, "white");
        await tab.move(now.moves[0].move);
      }
      await tab.says(/^Solved/);
      await tab.click("#next");
      assert.deepEqual([await tab.parameter("seed"), await tab.count(".ply")], ["1", 0]);
      await tab.says(task);
    });
  }

  const WRONG = [
    // Each is a game, its turns, a position, a try, and why that fails in English and in Russian.
    [
      "chess:KRvK",
      2,
      "k7/8/2K5/8/8/8/8/7R w",
      "c6d5",
      /answers Ka8–\w\d. White still wins, but takes \d+ moves in all, not 2/,
      /отвечают Крa8–\w\d. Белые ещё выигрывают, но за \d+ ход\S*, а нужно за 2/,
    ],
    [
      "chess:KRvK",
      2,
      "k7/8/2K5/8/8/8/8/1R6 w",
      "b1b8",
      /answers Ka8×b8. Now White cannot force a win/,
      /отвечают Крa8×b8. Выигрыша больше нет/,
    ],
    [
      "chess:KRvK",
      2,
      "k7/8/2K5/8/8/8/8/1R6 w",
      "b1b7",
      /fails\s+Stalemate. Draw/,
      /след\s+Пат. Ничья/,
    ],
    [
      "4x4",
      1,
      "3n/4/1N2/4 w",
      "b2d1",
      /answers d4–\w\d. Now Black wins, within 2 jumps/,
      /выигрывают чёрные, не более чем за 2 прыжка/,
    ],
    [
      "3x6j3",
      1,
      "n2/3/3/3/3/N2 w 3/3",
      "a1c2 c2a1 a1c2",
      /answers \S+ \S+ \S+. A knight has reached the far rank. Black has won/,
      /Чёрные победили/,
    ],
  ];
  for (const [at, language] of ["en", "ru"].entries()) {
    site.test(
      `a wrong try is refuted in view, with its reason, in ${language}`,
      "",
      async (tab) => {
        for (const [game, turns, position, moves, ...reasons] of WRONG) {
          await set(tab, game, turns, position);
          const task = await tab.text(".verdict");
          for (const move of moves.split(" ")) await tab.move(move);
          await tab.says(reasons[at]);
          await tab.sees(".cell", ".verdict.bad", "#take-back.primary", "#next");
          assert.equal(await tab.count(".movable"), 0);
          await tab.click("#take-back");
          assert.deepEqual([await tab.text(".verdict"), await tab.count(".ply")], [task, 0]);
        }
      },
      { sizes: ["short"], language },
    );
  }

  site.test("a slip after the key costs only that turn", "", async (tab) => {
    await set(tab, "chess:KRvK", 2, "k7/8/2K5/8/8/8/8/7R w");
    await tab.move("c6b6");
    await tab.says(/Mate in 1 move\s+Right so far/);
    await tab.move("h1h2");
    await tab.says(/That fails.*not 2/s);
    await tab.click("#take-back");
    await tab.reload();
    await tab.move("h1h8");
    await tab.says(/Solved\s+Checkmate/);
  });

  site.test(
    "the solution is played out, and the puzzle is set again",
    "?view=puzzle&game=4x4&turns=3&seed=5",
    async (tab) => {
      await tab.click("#to-explore");
      assert.equal(await tab.position(), await startOf("4x4", 3, 5));
      await tab.click("#to-puzzle");
      await tab.click("#solution");
      await tab.says(/White has won/);
      assert.equal(await tab.count(".ply"), 5);
      await tab.click("#to-puzzle");
      await tab.says(/Win in 3 turns/);
      assert.equal(await tab.parameter("seed"), "5");
    },
  );

  site.test("a game with no puzzle of a length says so", "?view=puzzles", async (tab) => {
    await tab.choose("#turns", "8");
    await tab.click('[data-game="km2:KQvK"]');
    assert.match(await tab.text("#barren"), /km2:KQvK has no puzzle of 8 turns/);
    await tab.sees("#barren");
  });
}
