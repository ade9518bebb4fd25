// A seeded random walk over the views, with slow and failing answers. Whenever the page changes,
// what it shows is noted, and each value in that is held against the API's for the board in it.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { refusal } from "../front.js";

const STEPS = Number(process.env.WALK_STEPS ?? 60);
const SEED = Number(process.env.WALK_SEED ?? 1);
const SIGNS = { win: "▲", draw: "=", loss: "▼" };

/** What may be clicked. One kind is drawn first, so that the many cells do not crowd out the rest. */
const TARGETS = [
  ".moves button",
  ".moves button, .arrows g[data-move], .which button",
  ".target, .movable",
  ".editor .cell",
  "nav a",
  "nav a, #to-home",
  ".ply, #first, #back, #forward, #last",
  "#best-line, #flip, #take-back, #swap, #give-up, #undo, #review button",
  "#retry, #mend, #resume, #explore, #play, #play-b, #card-cube, .tiles a, #longest a",
];

/** Runs in the page. A sight is made from the screen alone, not from the page's state or address. */
function watch() {
  const push = history.pushState.bind(history);
  history.pushState = (...entry) => {
    sessionStorage.depth = Number(sessionStorage.depth ?? 0) + 1;
    push(...entry);
  };
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const rank = (row) =>
    all(".cell", row).sort((a, b) => (a.dataset.cell < b.dataset.cell ? -1 : 1));
  const level = (grid) => {
    const rows = all('[role="row"]', grid).map(rank);
    rows.sort(([a], [b]) => (a.dataset.cell < b.dataset.cell ? 1 : -1));
    return rows.map((row) => row.map((cell) => cell.dataset.man || ".").join("")).join("/");
  };
  window.sights = new Set();
  const note = () => {
    const board = document.querySelector(".game .board");
    if (!board) return;
    const jumps = all(".pips i").length;
    const sight = {
      family: board.dataset.family,
      board: all('[role="grid"]', board).map(level).join("|"),
      side: document.querySelector(".turn .disc")?.classList[1],
      turn: jumps ? `${all(".pips .left").length}/${jumps}` : "",
      verdict: all(".verdict :is(h2, p)").map((it) => it.textContent),
      moves: all("[data-move]:has(.badge, text)").map((it) => [
        it.dataset.move,
        it.querySelector(".badge, text").textContent,
      ]),
      marks: all(".mark:not(.plain)").map((it) => [it.parentNode.dataset.cell, it.textContent]),
    };
    sights.add(JSON.stringify(sight));
  };
  const everything = { subtree: true, childList: true, characterData: true };
  new MutationObserver(note).observe(document, everything);
}

/** Fails if the sight has a value that is not the API's. Returns whether it has any value. */
async function check(site, { family, board, side, turn, verdict, moves, marks }) {
  const [headline = "", detail = ""] = verdict;
  const [, named] = /^(White|Black) (wins|has won)$/.exec(headline) ?? [];
  const claims = Boolean(named) || /^(Draw|You won|You lost)$/.test(headline);
  if (!claims && moves.length + marks.length === 0) return false;

  const game = family === "knights" ? "" : family;
  if (!side) {
    // A finished game does not say whose move it would be.
    const ask = (mover) => site.api("probe", { game, position: `${board} ${mover}` });
    const ended = (await Promise.all(["w", "b"].map(ask))).find(({ finished }) => finished);
    assert.ok(ended && moves.length + marks.length === 0);
    assert.equal(ended.value === "draw", headline === "Draw");
    if (named) assert.equal(ended.winner, named.toLowerCase());
    return true;
  }
  const position = `${board} ${side} ${turn}`;
  if (detail.includes("by search")) {
    assert.equal((await site.api("search", { position })).winner, named?.toLowerCase() ?? null);
    return true;
  }
  const truth = await site.api("probe", { game, position });
  assert.equal(truth.winner, named?.toLowerCase() ?? null);
  if (named) assert.match(detail, new RegExp(`\\b${truth.distance} (jump|pl)`));
  const rated = truth.moves.map((it) => [it.move, SIGNS[it.value] + (it.distance ?? "")]);
  for (const [move, shown] of moves) assert.equal(shown, rated.find(([it]) => it === move)?.[1]);
  for (const [cell, shown] of marks) {
    assert.ok(rated.some(([move, value]) => move.endsWith(cell) && value === shown));
  }
  return true;
}

function generator(seed) {
  let state = seed * 7919;
  return (below) => {
    state = (state * 48271) % 2147483647;
    return state % below;
  };
}

async function step(tab, random, collect) {
  const [action, hasty] = [random(12), random(3) === 0];
  if (action === 0) {
    await collect();
    await tab.reload();
  } else if (action === 1) {
    if (await tab.page.evaluate(() => sessionStorage.depth > 0 && sessionStorage.depth--)) {
      await tab.travel(-1);
    }
  } else {
    await tab.page.evaluate(
      (targets, kind, nth) => {
        const found = targets.map((it) => document.querySelectorAll(it)).filter((it) => it.length);
        const chosen = found[kind % found.length];
        const click = new MouseEvent("click", { bubbles: true, cancelable: true });
        chosen[nth % chosen.length].dispatchEvent(click);
      },
      TARGETS,
      random(5040),
      random(5040),
    );
    // A hasty walker goes on before the answer has come.
    await (hasty ? sleep(10) : tab.settled());
  }
}

export function walking(site) {
  const starts = { desktop: "?position=4x4", phone: "?game=chess&position=8/8/8/4k3/8/8/8/R3K3_w" };
  for (const [size, query] of Object.entries(starts)) {
    const seed = SEED * 4 + (size === "phone") + 2 * (site.browserName === "firefox");
    const walk = async (tab) => {
      const [random, luck, sights] = [generator(seed), generator(seed + 1000), new Set()];
      site.front.meddle = async ({ route, query }) => {
        if (route === "search") query.set("seconds", "0.1");
        await sleep(luck(4) === 0 ? 60 : 0);
        return luck(25) === 0 && refusal(500, "bug");
      };
      const collect = async () => {
        for (const sight of await tab.page.evaluate(() => [...window.sights])) sights.add(sight);
      };
      // Where a walk leads depends on timing too, so one that has met few values goes on.
      let valued = 0;
      for (let leg = 0; leg < 6 && valued < 3; leg++) {
        for (let made = 0; made < STEPS; made++) await step(tab, random, collect);
        await collect();
        valued = 0;
        for (const sight of sights) {
          valued += await check(site, JSON.parse(sight)).catch((cause) => {
            throw new Error(`the page showed ${sight}`, { cause });
          });
        }
      }
      assert.ok(valued >= 3, `only ${valued} of ${sights.size} sights had a value`);
    };
    const name = `a walk of ${STEPS} steps with seed ${seed} shows no false value`;
    site.test(name, query, walk, { sizes: [size], watch });
  }
}
