// The server's refusals in English, by their codes. Its own messages speak of flags and commands.

/** @import { Fields } from "../api.js" */

/** @type {Record<string, string>} */
const sides = { white: "White", black: "Black" };
/** @type {(fields: Fields) => string} */
const rank = ({ rank, level }) => `Rank ${rank}${level ? ` of level ${level}` : ""}`;

/** @type {Record<string, (fields: Fields) => string>} */
export const causes = {
  unreachable: () => "The server cannot be reached. Check the connection, and try again.",
  bad_input: () => "The server cannot answer this. Check the position, or the name of the game.",
  usage: () => "The server did not understand the request. Reload the page.",
  no_route: () =>
    "The server knows no such request, and may be of another release. Reload the page.",
  wrong_method: () => "The server takes no request of this kind. Reload the page.",
  interrupted: () => "The work was interrupted.",
  busy: () => "The server is busy.",
  too_slow: ({ seconds }) => `The server gave up after ${seconds} seconds.`,
  too_long: () => "The text is too long.",
  bug: () => "The server failed on this request. Please report it as a bug.",
  missing_table: ({ game }) => `The tables of \`${game}\` have not been built.`,
  damaged: ({ path }) => `\`${path}\` is damaged. It must be deleted, and built or copied again.`,
  io: ({ path }) => `The server cannot read \`${path}\`. Check the path and its permissions.`,
  resources: () => "The server lacks memory for this, or a table is from a later release.",

  not_a_game: () => "This is no position and no game. Try `nnnn/4/4/NNNN w`, `5x5r2` or `km1`.",
  board_size: () => "A board has 3 to 8 files and 4 to 8 ranks.",
  jump_count: ({ most }) => `A turn has 1 to ${most} jumps.`,
  starting_ranks: ({ most }) => `This board holds 1 to ${most} starting ranks a side.`,
  knight_count: ({ most }) => `This board holds 1 to ${most} knights a side.`,
  no_ending: ({ game }) => `Name an ending, such as \`${game}:KQvKR\`.`,
  men_count: ({ most }) => `An ending has 2 to ${most} men, kings included.`,
  unknown_man: ({ found }) => `\`${found}\` is no man. Use K, Q, R, B, N and P.`,
  king_count: () => "Each side needs exactly one king, as in `KQvKR`.",
  no_start: ({ game }) => `\`${game}\` has no start position. Set one up yourself.`,

  game_needed: () => "This text does not name its game. Choose the one that it belongs to.",
  stray_quotes: () => "Take the quotation marks out of the text.",
  other_game: () => "This position belongs to another game.",
  board_height: ({ found }) => `A board has 4 to 8 ranks, split by \`/\`, and this has ${found}.`,
  board_width: ({ found }) => `A board has 3 to 8 files, and this has ${found}.`,
  level_count: ({ found, expected }) =>
    expected === 1
      ? "This is a cube, but the game has a flat board."
      : `A cube has ${expected} levels, split by \`|\`, and this has ${found}.`,
  rank_count: ({ found, expected, level }) =>
    `${level ? `Level ${level}` : "The board"} needs ${expected} ranks, and has ${found}.`,
  rank_length: (it) =>
    `${rank(it)} has ${it.found} square${it.found === 1 ? "" : "s"}, not ${it.expected}.`,
  unknown_letter: (it) => `${rank(it)} holds \`${it.found}\`, which is no man of this game.`,
  pawn_in_chess: () => "Only chess without pawns is supported.",
  missing_side: () => "The side to move is missing. Add a space and `w` or `b` after the board.",
  wrong_side: ({ found }) => `\`${found}\` is not a side to move. Write \`w\` or \`b\`.`,
  wrong_turn: ({ found }) =>
    `\`${found}\` is no part of a turn. Write the jumps left over the jumps a turn, as in \`2/3\`.`,
  castling: ({ found }) => `There is no castling here. Write \`-\` for \`${found}\`.`,
  en_passant: ({ found }) => `There is no capture en passant here. Write \`-\` for \`${found}\`.`,
  extra_text: ({ found }) => `\`${found}\` is not expected after the side to move.`,
  unequal_counts: ({ white, black }) =>
    `The sides must have as many knights, but White has ${white} and Black ${black}.`,
  several_arrived: () =>
    "More than one knight is on its far rank, but the first ends the game. White starts at rank 1.",
  missing_king: ({ side = "" }) => `${sides[side]}’s king is missing.`,
  several_kings: ({ side = "", found }) => `${sides[side]} has ${found} kings, and needs one.`,
  waiter_in_check: ({ side = "", attacker, from, to }) =>
    `${sides[side]} is in check, but not to move: the ${attacker} on ${from} attacks ${to}.`,
};
