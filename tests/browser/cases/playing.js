import assert from "node:assert/strict";

/** Plays to the end, choosing among the rated moves, which come best first. */
export async function playOn(site, tab, choose) {
  for (;;) {
    const [position, game] = [await tab.position(), (await tab.parameter("game")) ?? ""];
    const { moves } = await site.api("probe", { position, game });
    if (moves.length === 0) return;
    assert.equal(await tab.count(".badge, .arrows text"), 0, "values must stay hidden");
    const listed = await tab.all(".moves button", "data-move");
    assert.deepEqual(listed, listed.toSorted(), "their order must not tell either");
    await tab.move(choose(moves).move);
  }
}

export const AS_WHITE = "?position=4x4&view=play";
export const AS_BLACK = `${AS_WHITE}&side=b`;

export function playing(site) {
  site.test("Black wins 4×4 against the tables with best play", "", async (tab) => {
    await tab.click("#play-b");
    await playOn(site, tab, (moves) => moves[0]);
    await tab.says(/You won/);
    assert.equal(await tab.count(".ply"), 10);
    assert.match(await tab.text("#review"), /never let the win go/);
  });

  site.test(
    "the review finds the losing move, and leads back to the game",
    AS_BLACK,
    async (tab) => {
      const before = await tab.position();
      const { moves } = await site.api("probe", { position: before });
      await playOn(site, tab, (moves) => moves.at(-1));
      const [bad, good] = [moves.at(-1), moves[0]].map(({ move }) => move.replace(/../, "$&."));
      const mistake = new RegExp(`${bad} turned a win into a loss. ${good}`);
      assert.match(await tab.text("#review"), mistake);
      await tab.aim("#ply-1");
      const record = await tab.boxes(".played");
      await tab.click("#ply-1");
      assert.deepEqual(await tab.boxes(".played"), record);
      await tab.click("#mistake-1");
      assert.equal(await tab.position(), before);
      await tab.says(/Black wins/);
      await tab.move(moves[0].move);
      assert.equal(await tab.count(".fault"), 0);
      await tab.click("#to-play");
      await tab.says(/You lost/);
      assert.match(await tab.text("#review"), mistake);
      await tab.click("#restart");
      await tab.says(/Your move/);
    },
  );

  site.test("the review tells of a loss that was hastened", AS_WHITE, async (tab) => {
    await playOn(site, tab, (moves) => moves.at(-1));
    const review = await tab.text("#review");
    assert.match(review, /shortened the loss from 10 to \d jumps. \S+ held out longer/);
    assert.doesNotMatch(review, /No mistake/);
    assert.match(await tab.text("#ply-1"), /\d\?$/);
    await tab.click("#restart");
    await playOn(site, tab, (moves) => moves[0]);
    assert.match(await tab.text("#review"), /No mistake.*held out the longest/);
  });

  const mateInOne = "?game=chess&position=k7/8/1K6/8/8/8/8/7R_w&view=play";
  site.test("the review tells of a win that was put off", mateInOne, async (tab) => {
    for (const move of ["h1h2", "h2h1"]) await tab.move(move);
    await playOn(site, tab, (moves) => moves[0]);
    await tab.says(/You won/);
    const review = await tab.text("#review");
    assert.match(review, /^Rh1–h2 missed a win in one, by Rh1–h8/);
    assert.doesNotMatch(review, /No mistake/);
    await tab.open("?game=chess&position=k7/8/2K5/8/8/8/8/7R_w&view=play");
    await tab.move("c6d5");
    await tab.click("#give-up");
    assert.match(await tab.text("#review"), /Kc6–d5 lengthened the win from 3 to \d+ plies/);
  });

  const blackToMove = "?position=nnn/3/3/3/3/NNN_b_3/3&view=play&side=w";
  site.test(
    "the tables answer a whole turn, and a move is taken back",
    blackToMove,
    async (tab) => {
      assert.equal(await tab.count(".ply.b"), 3);
      const reached = await tab.position();
      await tab.click(".moves button");
      assert.notEqual(await tab.position(), reached);
      await tab.click("#take-back");
      assert.equal(await tab.position(), reached);
      await tab.says(/Your move.*3 of 3 jumps left/s);
    },
  );

  site.test("the keys flip and look back, and the back button undoes", AS_WHITE, async (tab) => {
    await tab.move("a1c2");
    const reached = await tab.position();
    await tab.press("KeyF", "ArrowLeft");
    assert.equal((await tab.all(".cell", "data-cell"))[0], "d1");
    assert.equal(await tab.position(), "nnnn/4/2N1/1NNN b");
    await tab.says(/An earlier position/);
    assert.equal(await tab.count(".moves button, .movable"), 0);
    await tab.press("ArrowRight");
    assert.equal(await tab.position(), reached);
    await tab.says(/Your move/);
    await tab.travel(-2);
    assert.equal(await tab.position(), "nnnn/4/4/NNNN w");
    await tab.says(/Your move/);
  });

  const kings = "?position=k7/8/8/8/8/8/8/7K_w&view=play";
  site.test("a repetition is noticed, and the draw is offered", kings, async (tab) => {
    const seen = new Set();
    for (let made = 0; !seen.has(await tab.position()); made++) {
      assert.equal(await tab.count("#take-draw"), 0);
      seen.add(await tab.position());
      await tab.click(`.moves [data-move="${made % 2 ? "h2h1" : "h1h2"}"]`);
    }
    await tab.says(/has come before/);
    await tab.click("#take-draw");
    await tab.says(/Draw\s+By repetition/);
    assert.match(await tab.text("#review"), /you held the draw/);
  });

  site.test("nobody is blamed for a game that was over", "?position=4x4", async (tab) => {
    await tab.click("#best-line");
    await tab.click("#to-play");
    await tab.says(/Black has won/);
    assert.equal(await tab.count("#review"), 0);
    await tab.click("#restart");
    await tab.says(/Your move/);
  });
}
