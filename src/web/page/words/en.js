// The page's words in English. Other languages have the same shape.

import { causes } from "./en-errors.js";

/** @import { Value } from "../api.js" */
/** @import { Side } from "../notation.js" */

/** @type {(number: number, one: string, many?: string) => string} */
export const some = (number, one, many = `${one}s`) => `${number} ${number === 1 ? one : many}`;

const sides = { w: "White", b: "Black" };
/** @type {Record<string, string>} */
const men = { K: "king", Q: "queen", R: "rook", B: "bishop", N: "knight", P: "pawn" };

export const en = {
  code: "en",
  other: { code: "ru", name: "Русский" },
  explore: "Explore",
  play: "Play",
  puzzle: "Puzzles",
  edit: "Edit",
  tables: "Tables",

  lead: "A race of chess knights, solved exactly. See who wins any position, and how.",
  whoWins: "On 4×4, Black wins: whoever moves first loses, within 10 jumps.",
  threeRules: "Learn the three rules that win it",
  strategy: {
    title: "How Black wins 4×4",
    terms:
      "A knight threatens when it attacks an empty square of its far rank. The only parries are to " +
      "fill that square or to take the knight. Say that White opens from a1 or b1; if not, mirror " +
      "everything. Black follows the first rule that applies.",
    rules: [
      "Win at once if you can, or else make a threat that has no parry.",
      "If the position is one of the ten below, play the jump under it.",
      "Bring a corner knight to the centre: a4–c3 if that square is empty and the knight is there, " +
        "or else d4–b3.",
    ],
    diagrams: "The ten positions",
  },
  solved: {
    title: "Solved boards",
    /** @param {number} games */
    lead: (games) =>
      `Who wins Knight Break from its start, in ${games} games. Choose one to explore it.`,
    key: {
      w: ["N", "White wins in N jumps"],
      b: ["N", "Black wins in N jumps"],
      even: ["=", "a draw"],
      open: ["?N", "unsolved, but no side can force a win within N turns"],
    },
    /** @param {number} jumps */
    jumps: (jumps) => `${some(jumps, "jump")} a turn`,
    /** @type {(height: number, rows: number) => string} */
    row: (height, rows) => `${height} ranks${rows > 1 ? `, ${rows} rows of knights` : ""}`,
  },
  games: "Games",
  close: "Close",
  /** @param {string} game */
  openGame: (game) => `Open ${game}`,
  theStart: "The start",
  unbuilt: "A game in a dashed frame has no tables here.",
  /** @param {string} family */
  cannotDraw: (family) =>
    `The server knows ${family}, but this page cannot draw its boards. The command line can.`,
  rulesAndKeys: "Rules and keys",
  legend: "▲ wins, = draws and ▼ loses, for the side that moves. The number is the distance.",
  keys:
    "Click or drag a piece, or Tab to the board and use the arrows, Enter and Escape. Page Up and " +
    "Page Down change the level. Away from the board, ← and → step through the moves and F flips.",
  exploreStart: "Explore the 4×4 game",
  tryAMove: "The 4×4 start. White races up, Black down. Try a move.",
  cards: {
    full: [
      "The full 8×8 game",
      "32 knights a side, three jumps a turn. Play it against the search.",
    ],
    puzzles: ["Puzzles", "Find the one turn that wins in time. The page defends."],
    solved: ["Solved boards", "Who wins each size of Knight Break, and how soon."],
    together: ["Kubus Magikus for two", "Chess in a 5×5×5 cube. Play a whole game on one screen."],
    cube: ["Endings in the cube", "Find out which men are enough to mate."],
    tables: [
      "The tables",
      "Counts, charts and the longest wins of every game that has tables here.",
    ],
  },

  board: "Board",
  /** @param {number} level */
  level: (level) => `Level ${level}`,
  sides,
  /** @type {(side: Side, man: string) => string} */
  man: (side, man) => `${sides[side].toLowerCase()} ${men[man]}`,
  /** @type {Record<string, string>} */
  letters: { K: "K", Q: "Q", R: "R", B: "B", N: "N" },
  legalMove: "legal move",
  values: { win: "win", draw: "draw", loss: "loss" },
  /** @type {(value: string, distance: number, bound: boolean) => string} */
  valueIn: (value, distance, bound) => `${value} in ${bound ? "at most " : ""}${distance}`,

  toMove: { w: "White to move", b: "Black to move" },
  /** @type {(left: number, jumps: number) => string} */
  jumpsLeft: (left, jumps) => `${left} of ${jumps} jumps left`,
  check: "Check!",
  wins: { w: "White wins", b: "Black wins" },
  hasWon: { w: "White has won", b: "Black has won" },
  draw: "Draw",
  bestPlay: "with best play",
  noForcedWin: "No forced win",
  repeated: "This position has come before.",
  repeatsForEver: "The position has come again, so play can go on for ever.",
  whichMan: "Which man?",
  waiting: "Waiting for the answer…",
  valueUnknown: "Value unknown",
  searching: "Searching…",
  nothingProved: "Nothing is proved yet.",
  /** @param {number} turns */
  noWinWithin: (turns) => `Neither side can force a win within ${some(turns, "turn")}.`,
  sources: { search: "proved by search", published: "by the published results" },
  /** @type {(side: Side, value: string) => string} */
  provedFor: (side, value) => `Proved for ${sides[side]}: ${value}.`,
  /** @param {string} outcome */
  proved: (outcome) => `Proved: ${outcome}`,
  beforeItsTurn: "What it found before its last turn",
  lastMove: "Last move",

  /** @type {Record<Value | "unknown" | "all", (side: Side) => string>} */
  groups: {
    win: (side) => `${sides[side]}’s winning moves`,
    draw: (side) => `${sides[side]}’s drawing moves`,
    loss: (side) => `${sides[side]}’s losing moves`,
    unknown: () => "Moves of unknown value",
    all: (side) => `${sides[side]}’s moves`,
  },
  noMovesYet: "No moves yet",
  record: "Moves played",
  tools: {
    first: "To the start",
    back: "Step back",
    forward: "Step forward",
    last: "To the end",
    flip: "Flip the board",
  },
  bestLine: "Best line",
  stop: "Stop",
  share: "Copy link",
  copy: "Copy",
  copied: "Copied",
  copyByHand: "Copy this:",
  game: "Game",
  positionText: "Position as text",
  load: "Load",

  tryAgain: "Try again",
  noAnswer: "No answer",
  pageFault: "The page has failed. Please report it as a bug.",
  /** @param {string} size */
  missingTable: (size) =>
    `The tables for this position are missing (about ${size}). To build them:`,
  beyondTables: "This position is too big for any table.",
  notOnSite: "This site has no tables for this position.",
  causes,
  /** @param {string} code */
  otherCause: (code) => `The server refused this, with the code \`${code}\`.`,

  playAs: { w: "Play as White", b: "Play as Black" },
  yourMove: "Your move",
  replying: "The computer’s move…",
  cannotPlay: "The computer cannot play this",
  twoPlayers: "Two players",
  playTogether: "Play it with a friend",
  playComputer: "Play the computer",
  /** @param {Side} side */
  againstTables: (side) => `You play ${sides[side]} against the tables. Values are hidden.`,
  /** @param {Side} side */
  againstSearch: (side) =>
    `No table covers this position, so you play ${sides[side]} against the search.`,
  timeForTurn: "Its time for each turn",
  /** @param {number} seconds */
  seconds: (seconds) => some(seconds, "second"),
  takeBack: "Take back",
  restart: "Restart",
  reviewIt: "Review",
  backToGame: "Back to the game",
  playFromHere: "Play from here",
  lookingBack: "An earlier position",
  takeDraw: "Take the draw",
  byRepetition: "By repetition.",
  youWon: "You won",
  youLost: "You lost",
  review: "Review",
  /** @type {(bad: string, got: Value, good: string, had: Value) => string} */
  mistake: (bad, got, good, had) =>
    `${bad} turned a ${had} into a ${got}. ${good} would have kept the ${had}.`,
  /** @type {(bad: string, good: string) => string} */
  missedWin: (bad, good) => `${bad} missed a win in one, by ${good}.`,
  /** @type {(bad: string, good: string, had: number, got: string) => string} */
  slowerWin: (bad, good, had, got) =>
    `${bad} lengthened the win from ${had} to ${got}. ${good} was quicker.`,
  /** @type {(bad: string, good: string, had: number, got: string) => string} */
  quickerLoss: (bad, good, had, got) =>
    `${bad} shortened the loss from ${had} to ${got}. ${good} held out longer.`,
  noMistake: {
    win: "No mistake: you never let the win go.",
    draw: "No mistake: you held the draw.",
    loss: "No mistake: the position was lost from the first, and you held out the longest.",
    none: "You have made no move.",
  },
  winLeftUnused: "You took the draw in a position that you could still have won.",
  /** @param {number} moves */
  unjudged: (moves) => `No table could judge ${moves} of your moves.`,
  firstProof: "Here the search first proved its win.",
  showMe: "Show",

  puzzles: {
    lead: "White plays and wins in so many turns, and only one first turn does it. Choose a game.",
    length: "Turns to win",
    /** @type {(game: string, turns: number) => string} */
    none: (game, turns) =>
      `${game} has no puzzle of ${some(turns, "turn")}. Choose another length or game.`,
    others: "All puzzles",
    next: "Next puzzle",
    solution: "Show the solution",
    defending: "Black defends…",
    right: "Right so far.",
    solved: "Solved",
    wrong: "That fails",
    /** @param {string} moves */
    answer: (moves) => `Black answers ${moves}.`,
    /** @type {(needed: string, turns: number) => string} */
    tooSlow: (needed, turns) => `White still wins, but takes ${needed} in all, not ${turns}.`,
    drawn: "Now White cannot force a win: it is a draw.",
    /** @param {string} span */
    lost: (span) => `Now Black wins, within ${span}.`,
  },

  editHint: "Choose a piece under the board and click to place it. Drag to move or remove it.",
  eraser: "Remove a piece",
  clear: "Clear",
  sideToMove: "To move",
  dials: {
    files: "Files",
    ranks: "Ranks",
    rows: "Rows of knights",
    jumps: "Jumps a turn",
    left: "Jumps left",
  },
  undo: "Undo",
  noBoard: "This text cannot be drawn as a board. Mend it, or choose a game.",
  readAs: "Read it as a position of:",
  whichGame: "Which game?",
  mendIt: "Mend it",
  illegal: "Not a legal position",
  exploreIt: "Explore it",
  playIt: "Play it",

  noTables: "No tables yet",
  moreTables: "Build more",
  howToBuild: "Build into the server’s folder of tables. New ones appear without a restart.",
  onlyThese: "This site has only these tables.",
  noSuchTables: "This site has no tables of this game.",
  toCountAll: "To count all positions, run:",
  /** @param {number} moves */
  moveCount: (moves) => some(moves, "move"),
  openStart: "Open the start position",
  part: "Table",
  logarithmic: "Positions at each distance, on a logarithmic scale.",
  asFigures: "The chart as figures",
  scopes: {
    legal: {
      note: "Every legal position for one side to move, with no symmetry removed.",
      /** @param {string} number */
      positions: (number) => `Positions: ${number}, valued for the side to move`,
      counts: "Counts",
      longestWin: "Longest win",
      longestLoss: "Longest loss",
    },
    calm: {
      note:
        "These are not the figures of the whole game. They count only calm positions, where no " +
        "knight threatens to win at once, and longer wins may start from others.",
      /** @param {string} number */
      positions: (number) => `Calm positions: ${number}, valued for the side to move`,
      counts: "Counts of calm positions",
      longestWin: "Longest calm win",
      longestLoss: "Longest calm loss",
    },
    open: {
      note:
        "These are not the figures of the whole game. They count only the starts of turns that " +
        "the mover cannot win at once, and a position and its mirror image as one.",
      /** @param {string} number */
      positions: (number) => `Open starts: ${number}, valued for the side to move`,
      counts: "Counts of open starts",
      longestWin: "Longest win from a start",
      longestLoss: "Longest loss from a start",
    },
  },
  columns: {
    positions: "Positions",
    win: "Wins",
    draw: "Draws",
    loss: "Losses",
    distance: "Distance",
  },
  files: "Files",
  fileColumns: ["Table", "Bytes", "Digest of the values"],
};
