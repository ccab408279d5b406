/* The tests of a suite in the making, and how many of them reveal each slip. */
#pragma once

#include "kernel/spec/decision/slips.h"

typedef struct tallied_test {
  int64_t *steps;      /* NULL once it is dropped */
  index_list revealed; /* but for dashes that enough other tests revealed before it */
  uint32_t own;        /* how many of those no other test reveals */
} tallied_test;

typedef struct cell_tally {
  arena *arena;
  const cell_slips *list;
  LIST(tallied_test) tests;
  size_t fixed;      /* the first tests, which were kept and stay as they are */
  size_t count;      /* of those that are not dropped */
  uint32_t *hits;    /* for each slip */
  uint32_t *hitters; /* the XOR of those tests, which names a sole one */
  uint64_t *dashes;  /* for list_revealed: the entries that have a dash with few hits */
} cell_tally;

cm_status cell_tally_open(arena *arena, const cell_slips *list, cell_tally *tally);

/* Both copy what they are given. */
cm_status tally_test(cell_tally *tally, const int64_t *steps, const index_list *revealed);
cm_status replace_test(cell_tally *tally, uint32_t test, const int64_t *steps,
                       const index_list *revealed);

/* Simulates a valid test, and adds it. `revealed` is a list to work in, of the tally's arena. */
cm_status simulate_test(cell_tally *tally, rule_match *match, const int64_t *steps,
                        index_list *revealed);

void drop_test(cell_tally *tally, uint32_t test);

/* From the last test to the first that is not fixed, drops each that has no slip of its own. */
void drop_needless_tests(cell_tally *tally);
