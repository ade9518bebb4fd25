import assert from "node:assert/strict";

/** Cuts each search short, after noting how long it was asked to take. */
export function hurry(site, asked = []) {
  site.front.meddle = ({ route, query }) => {
    if (route !== "search") return;
    asked.push(query.get("seconds"));
    query.set("seconds", "0.1");
  };
}

export function searching(site) {
  site.test("the full game is played against the search", "", async (tab) => {
    const asked = [];
    hurry(site, asked);
    await tab.click("#card-full");
    await tab.choose("#seconds", "5");
    await tab.says(/Your move.*Value unknown/s);
    for (const move of ["a4b6", "b4c6", "c4d6"]) await tab.move(move);
    assert.equal(await tab.count(".ply.b"), 3);
    assert.deepEqual(asked, ["5"]);
  });

  const lost = "?position=7n/8/8/8/n7/8/8/6NN_w&view=play";
  site.test("the search proves its win, and the review shows where", lost, async (tab) => {
    while ((await tab.count(".moves button")) > 0) await tab.click(".moves button");
    await tab.says(/You lost/);
    await tab.click("#show-proof");
    await tab.says(/Black wins/);
  });

  site.test(
    "a proved value is shown as proved, and any other as unknown",
    "?position=3x6",
    async (tab) => {
      const { winner, distance } = await site.api("search", { position: "3x6" });
      await tab.says(new RegExp(`${winner} wins\\s+in ${distance} jumps.*Proved by search`, "is"));
      const command = site.backend === "server" ? /^knightbreak build 3x6 --tables / : /^$/;
      assert.match(await tab.text(".command code"), command);
      hurry(site);
      await tab.paste("8x8r4j3");
      await tab.says(/Value unknown/);
      assert.equal(await tab.count(".badge"), 0);
    },
  );
}
