/* Probes the tables of 4x4 that come with the source. docs/c.md says how to compile it. */
#include <stdio.h>

#include "knightbreak.h"

static int fail(void) {
  fprintf(stderr, "%s: %s\n", kb_last_error_code(), kb_last_error());
  return 1;
}

int main(void) {
  kb_tablebase *tables = kb_open("tables");
  if (!tables || kb_load(tables, "4x4")) return fail();

  kb_result result;
  if (kb_probe(tables, "n3/4/4/N3 w", NULL, &result)) return fail();
  printf("one knight each: value %d, distance %d\n", result.value, result.distance);

  kb_knights start = {
      .white = 0xf, .black = 0xf << 24, .files = 4, .ranks = 4, .jumps = 1, .jumps_left = 1};
  if (kb_probe_knights(tables, start, &result)) return fail();
  printf("the start: value %d, distance %d\n", result.value, result.distance);

  kb_close(tables);
  return 0;
}
