/* Each status that a caller can meet. The argument is a folder with 4x4 and chess:KQvK. */
#include <assert.h>
#include <string.h>

#include "knightbreak.h"

static int failed(int status, int expected, const char *code, const char *words) {
  return status == expected && !strcmp(kb_last_error_code(), code) &&
         strstr(kb_last_error(), words);
}

int main(int count, char **arguments) {
  assert(count == 2 && !*kb_last_error());
  kb_tablebase *tables = kb_open(arguments[1]);
  kb_result out;
  kb_knights black_moves = {0xf, 0xf << 24, 4, 4, 1, 1, 1};
  kb_chess mate_in_one = {
      1ULL << 41 | 1ULL << 15, 1ULL << 56, 1ULL << 41 | 1ULL << 56, 1ULL << 15, 0, 0, 0, 0};
  for (int loaded = 0; loaded < 2; loaded++) {
    assert(!kb_probe_knights(tables, black_moves, &out) && out.value == -1 && out.distance == 10);
    assert(!kb_probe_chess(tables, mate_in_one, &out) && out.value == 1 && out.distance == 1);
    assert(!kb_probe(tables, "k7/8/1K6/8/8/8/8/8 w", "chess", &out) && !out.value &&
           out.distance == -1);
    assert(!kb_load(tables, "4x4") && !kb_load(tables, "chess:KQvK"));
  }

  black_moves.white = 7;
  assert(failed(kb_probe_knights(tables, black_moves, &out), KB_BAD_INPUT, "unequal_counts",
                "3 knights"));
  black_moves.ranks = 255;
  assert(failed(kb_probe_knights(tables, black_moves, &out), KB_BAD_INPUT, "board_size", "4 to 8"));
  assert(
      failed(kb_probe(tables, "5x5", NULL, &out), KB_MISSING_TABLE, "missing_table", "build 5x5"));
  assert(failed(kb_load(tables, "5x5"), KB_MISSING_TABLE, "missing_table", "build 5x5"));
  assert(failed(kb_probe(tables, "\xff", NULL, &out), KB_BAD_INPUT, "bad_input", "UTF-8"));
  assert(failed(kb_probe(tables, NULL, NULL, &out), KB_BAD_INPUT, "bad_input", "`position`"));
  assert(failed(kb_probe(tables, "4x4", NULL, NULL), KB_BAD_INPUT, "bad_input", "`out`"));
  assert(failed(kb_load(NULL, "4x4"), KB_BAD_INPUT, "bad_input", "`tablebase`"));
  assert(out.value == 0 && out.distance == -1);
  assert(!kb_open(NULL) && !kb_open(arguments[0]) && strstr(kb_last_error(), "is a file"));
  kb_close(tables);
  kb_close(NULL);
  return 0;
}
