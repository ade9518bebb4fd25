/* Times probes from C, before and after kb_load. With -DFATHOM it times Fathom's probe of win, draw
 * or loss beside them, and holds its values against ours. docs/performance.md gives the commands.
 *
 * Arguments: a folder of tables, a game, and for Fathom a folder of Syzygy's tables.
 * Input: positions, as `knightbreak export` writes them. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "knightbreak.h"
#ifdef FATHOM
#include <tbprobe.h>
#endif

enum { MOST_POSITIONS = 1 << 20, ROUNDS = 5 };

static kb_tablebase *tables;
static kb_knights knights[MOST_POSITIONS];
static kb_chess chess[MOST_POSITIONS];
static int count;

static void expect(int is_so, const char *cause) {
  if (is_so) return;
  fprintf(stderr, "%s\n", *cause ? cause : kb_last_error());
  exit(1);
}

/* Both notations give the ranks from the top, and then the side to move. */
static void add(const char *line) {
  const char *end = strchr(line, ' '), *letters = "kqrbn";
  uint64_t sides[2] = {0}, kinds[5] = {0};
  uint8_t ranks = 1, file = 0, black = end[1] == 'b', jumps = 1, left = 1;
  for (const char *at = line; at < end; at++) ranks += *at == '/';
  for (int rank = ranks - 1; line < end; line++) {
    if (*line == '/') {
      rank--, file = 0;
    } else if (isdigit(*line)) {
      file += *line - '0';
    } else {
      sides[!isupper(*line)] |= 1ULL << (8 * rank + file);
      kinds[strchr(letters, tolower(*line)) - letters] |= 1ULL << (8 * rank + file++);
    }
  }
  sscanf(end + 2, " %hhu/%hhu", &left, &jumps);
  knights[count] = (kb_knights){sides[0], sides[1], file, ranks, jumps, left, black};
  chess[count++] =
      (kb_chess){sides[0], sides[1], kinds[0], kinds[1], kinds[2], kinds[3], kinds[4], black};
}

static int probe_knights(int nth) {
  kb_result result;
  expect(!kb_probe_knights(tables, knights[nth], &result), "");
  return result.value;
}

static int probe_chess(int nth) {
  kb_result result;
  expect(!kb_probe_chess(tables, chess[nth], &result), "");
  return result.value;
}

#ifdef FATHOM
/* Our tables have no fifty-move rule, so a cursed win counts as a win. */
static int probe_fathom(int nth) {
  kb_chess it = chess[nth];
  unsigned value = tb_probe_wdl(it.white, it.black, it.kings, it.queens, it.rooks, it.bishops,
                                it.knights, 0, 0, 0, 0, !it.black_to_move);
  expect(value != TB_RESULT_FAILED, "one of Syzygy's tables is missing");
  return (value > TB_DRAW) - (value < TB_DRAW);
}
#endif

/* Prints the least processor time of a few rounds, and gives a hash of the values. */
static uint64_t measure(const char *name, int (*probe)(int)) {
  clock_t least = 0;
  uint64_t hash = 0;
  for (int round = 0; round < ROUNDS; round++) {
    clock_t start = clock();
    for (int nth = 0; nth < count; nth++) hash = 3 * hash + (uint64_t)probe(nth);
    clock_t took = clock() - start;
    if (!round || took < least) least = took;
  }
  printf("%-10s %6.0f ns\n", name, 1e9 * (double)least / CLOCKS_PER_SEC / count);
  return hash;
}

int main(int given, char **arguments) {
  expect(given >= 3, "usage: benchmark TABLES GAME [SYZYGY] < POSITIONS");
  for (char line[256]; count < MOST_POSITIONS && fgets(line, sizeof line, stdin);)
    if (strchr(line, '/')) add(strchr(line, ',') + 1);
  int (*probe)(int) = strncmp(arguments[2], "chess", 5) ? probe_knights : probe_chess;
  tables = kb_open(arguments[1]);
  uint64_t values = measure("not loaded", probe);
  expect(!kb_load(tables, arguments[2]), "");
  expect(measure("loaded", probe) == values, "loading has changed a value");
#ifdef FATHOM
  if (given > 3)
    expect(tb_init(arguments[3]) && measure("Fathom", probe_fathom) == values, "Fathom disagrees");
#endif
  kb_close(tables);
  return 0;
}
