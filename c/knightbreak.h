/* Probing knightbreak's tables. Generated from c/src by `cargo test -p knightbreak-c`. */

#ifndef KNIGHTBREAK_H
#define KNIGHTBREAK_H

#include <stdint.h>

// Success.
#define KB_OK 0

// An argument is no game or legal position, or no table can hold the position.
#define KB_BAD_INPUT 1

// A table that the answer rests on has not been built.
#define KB_MISSING_TABLE 2

// A table fails its checks.
#define KB_DAMAGED 3

// Memory is too small, a table is of a newer format, or the system refused to read it.
#define KB_RESOURCES 4

// A fault of this library.
#define KB_BUG 5

// A folder of tables. Any number of threads may use one at once.
typedef struct kb_tablebase kb_tablebase;

// What a position is worth to the side to move.
typedef struct {
  // 1 for a win, 0 for a draw and -1 for a loss.
  int8_t value;
  // The moves of both sides until the game is won, or -1 for a draw.
  int16_t distance;
} kb_result;

// A position of Knight Break. Bit `8 * rank + file` is a square, whatever the board's size.
typedef struct {
  // White's knights, which start from rank 0.
  uint64_t white;
  // Black's knights.
  uint64_t black;
  // The board's width.
  uint8_t files;
  // The board's height.
  uint8_t ranks;
  // The jumps of a whole turn, from 1 to 3.
  uint8_t jumps;
  // The jumps that remain of this turn, at least 1.
  uint8_t jumps_left;
  // 0 if White is to move.
  uint8_t black_to_move;
} kb_knights;

// A position of pawnless chess. Bit 0 is a1, and bit 7 is h1.
typedef struct {
  // All of White's men.
  uint64_t white;
  // All of Black's men.
  uint64_t black;
  // The kings of both sides.
  uint64_t kings;
  // The queens of both sides.
  uint64_t queens;
  // The rooks of both sides.
  uint64_t rooks;
  // The bishops of both sides.
  uint64_t bishops;
  // The knights of both sides.
  uint64_t knights;
  // 0 if White is to move.
  uint8_t black_to_move;
} kb_chess;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Opens a folder, or gives NULL on failure. It need not exist yet: a probe names what it misses.
//
// # Safety
//
// Here and below, a text is NULL or ends with a zero. It is read as UTF-8.
kb_tablebase *kb_open(const char *folder);

// Unpacks a game such as "4x6r2" or "chess:KQvKR" into memory, at about a byte for each entry.
// Probes of it then read no file and take no lock. Gives KB_OK or another status.
//
// # Safety
//
// `game` is a text.
int kb_load(const kb_tablebase *tablebase, const char *game);

// Probes a position in its game's notation. Knight Break needs no game. The others need "km1",
// "km2" or "chess". Gives KB_OK, or another status and leaves `out` alone.
//
// # Safety
//
// `position` and `game_or_null` are texts.
int kb_probe(const kb_tablebase *tablebase,
             const char *position,
             const char *game_or_null,
             kb_result *out);

// The same for Knight Break, with no text to read.
//
// # Safety
//
// In all probes, `out` is NULL or may be written.
int kb_probe_knights(const kb_tablebase *tablebase, kb_knights position, kb_result *out);

// The same for chess.
//
// # Safety
//
// As above.
int kb_probe_chess(const kb_tablebase *tablebase, kb_chess position, kb_result *out);

// Frees a tablebase that no thread uses any more. NULL is allowed.
void kb_close(kb_tablebase *tablebase);

// The cause and the mend of this thread's last failure, in UTF-8, or "" if there was none.
// The text lasts until this thread's next failure.
const char *kb_last_error(void);

// The same failure's code, such as "unequal_counts", which no release changes.
const char *kb_last_error_code(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* KNIGHTBREAK_H */
