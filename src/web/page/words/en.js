// The page's words in English. Other languages have the same shape.

/** @import { Value } from "../api.js" */
/** @import { Side } from "../notation.js" */

/** @type {(number: number, one: string, many?: string) => string} */
const some = (number, one, many = `${one}s`) => `${number} ${number === 1 ? one : many}`;

const sides = { w: "White", b: "Black" };
/** @type {Record<string, string>} */
const men = { K: "king", Q: "queen", R: "rook", B: "bishop", N: "knight", P: "pawn" };
const CUBE = "Chess in a cube of 5×5×5 cells, shown as five levels. Checkmate wins.";
const CUBE_REST = [
  "The queen moves as rook and bishop, and the king makes one step of the queen.",
  "A pawn moves one rook step in any direction, and captures one bishop step. It never promotes.",
  "Select any man to light its rays on all levels.",
];

export const en = {
  code: "en",
  other: { code: "ru", name: "Русский" },
  explore: "Explore",
  play: "Play",
  edit: "Edit",
  tables: "Tables",

  families: {
    knights: "Knight Break",
    km1: "Kubus Magikus 1",
    km2: "Kubus Magikus 2",
    chess: "Pawnless chess",
  },
  /** @type {(width: number, height: number, jumps: number) => string} */
  variant: (width, height, jumps) =>
    `${width}×${height}${jumps > 1 ? `, ${jumps} jumps a turn` : ""}`,
  lead: "A race of chess knights, solved exactly. See who wins any position, and how.",
  rules: {
    knights: [
      "Knights jump as in chess, in any direction.",
      "Land on an empty square of the far rank, and you win.",
      "Land on an enemy knight, and both leave the board. That does not win, even on the far rank.",
      "A turn is one jump on 4×4, and up to three in other games. You cannot pass.",
      "A bare board is a draw, and so is endless play.",
    ],
    km1: [
      CUBE,
      "A rook slides through faces and a bishop through edges. A knight steps through a vertex.",
      ...CUBE_REST,
    ],
    km2: [
      CUBE,
      "A rook slides through faces and a bishop through vertices. A knight steps through an edge.",
      ...CUBE_REST,
    ],
    chess: ["Ordinary chess without pawns, castling or the 50-move rule."],
  },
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
    cube: ["Kubus Magikus", "Chess in a 5×5×5 cube. Find out which men are enough to mate."],
    tables: ["The tables", "Counts, charts and the longest wins of every game built here."],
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
  wins: { w: "White wins", b: "Black wins" },
  hasWon: { w: "White has won", b: "Black has won" },
  draw: "Draw",
  /** @type {(jumps: number, bound: boolean) => string} */
  inJumps: (jumps, bound) => `in ${bound ? "at most " : ""}${some(jumps, "jump")}`,
  /** @param {number} plies */
  mateIn: (plies) =>
    `Mate in ${some(Math.ceil(plies / 2), "move")} (${some(plies, "ply", "plies")})`,
  bestPlay: "with best play",
  noForcedWin: "No forced win",
  brokeThrough: "A knight has reached the far rank.",
  bareBoard: "The board is bare.",
  checkmate: "Checkmate.",
  stalemate: "Stalemate.",
  valueUnknown: "Value unknown",
  searching: "Searching…",
  nothingProved: "Nothing is proved yet.",
  /** @param {number} turns */
  noWinWithin: (turns) => `Neither side can force a win within ${some(turns, "turn")}.`,
  provedBySearch: "proved by search",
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
  hint: {
    jumps: "A number counts the jumps of both sides until the game is won.",
    plies: "A number counts the moves of both sides until mate.",
  },
  record: "Moves played",
  tools: {
    first: "To the start",
    back: "Step back",
    forward: "Step forward",
    last: "To the end",
    flip: "Flip the board",
  },
  bestLine: "Play best line",
  stop: "Stop",
  share: "Copy link",
  copy: "Copy",
  copied: "Copied",
  copyByHand: "Copy this:",
  game: "Game",
  positionText: "Position as text",
  load: "Load",

  tryAgain: "Try again",
  unreachable: "The server does not answer. Is knightbreak serve still running?",
  /** @param {string} size */
  missingTable: (size) =>
    `The tables for this position are missing (about ${size}). To build them:`,
  beyondTables: "This position is too big for any table, but you can still make moves.",
  /** @type {[RegExp, string][]} The server's messages, and what to say for them. */
  causes: [
    [/is a cube, so its game|it has levels/, "This is a cube: choose Kubus Magikus 1 or 2."],
    [/rank (\d+) holds (`.*?`)/, "Rank $1 holds $2, but Knight Break has only `N` and `n`."],
  ],

  playAs: { w: "Play as White", b: "Play as Black" },
  yourMove: "Your move",
  replying: "The computer’s move…",
  cannotPlay: "A table is needed to play",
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
  stopAndReview: "Stop and review",
  youWon: "You won",
  youLost: "You lost",
  review: "Review",
  /** @type {(bad: string, got: Value, good: string, had: Value) => string} */
  mistake: (bad, got, good, had) =>
    `${bad} turned a ${had} into a ${got}. ${good} would have kept the ${had}.`,
  noMistake: {
    win: "No mistake: you never let the win go.",
    draw: "No mistake: you held the draw.",
    loss: "No mistake: the position was lost before your first move.",
  },
  /** @param {number} moves */
  unjudged: (moves) => `No table could judge ${moves} of your moves.`,
  firstProof: "Here the search first proved its win.",
  showMe: "Show",

  editHint: "Choose a piece under the board and click to place it. Drag to move or remove it.",
  eraser: "Remove a piece",
  clear: "Clear",
  sideToMove: "To move",
  numbers: { files: "Files", ranks: "Ranks", jumps: "Jumps a turn", left: "Jumps left" },
  legal: "The position is legal",
  finished: "The game is over here",
  illegal: "Not a legal position",
  exploreIt: "Explore it",
  playIt: "Play it",

  gameNames:
    "5x5r2j3 is a 5×5 board, 2 ranks of knights a side and 3 jumps a turn; k4 is up to 4 knights.",
  endingNames:
    "KQvKR is king and queen against king and rook. B is a bishop, N a knight, P a pawn.",
  noTables: "No tables yet",
  moreTables: "Build more",
  howToBuild: "Build into the server’s folder of tables. New ones appear without a restart.",
  openStart: "Open the start position",
  part: "Table",
  /** @param {number} knights */
  knightsASide: (knights) => `${some(knights, "knight")} a side`,
  /** @param {string} number */
  positionsForMover: (number) => `Positions: ${number}, valued for the side to move`,
  /** @param {number} distance */
  longestWin: (distance) => `See the longest win (${distance})`,
  /** @param {number} distance */
  longestLoss: (distance) => `See the longest loss (${distance})`,
  distanceIn: { jumps: "Distance to the end, in jumps", plies: "Distance to mate, in plies" },
  logarithmic: "Positions at each distance, on a logarithmic scale.",
  asFigures: "The chart as figures",
  counts: "Counts",
  scopes: {
    legal: "Every legal position for one side to move, with no symmetry removed.",
    calm:
      "This page counts calm positions only, where no knight threatens to win at once. " +
      "To count all legal positions, run this once:",
  },
  columns: {
    positions: "Positions",
    win: "Wins",
    draw: "Draws",
    loss: "Losses",
    longestWin: "Longest win",
    longestLoss: "Longest loss",
    distance: "Distance",
  },
  files: "Files",
  fileColumns: ["Table", "Bytes", "Digest of the values"],
};
