/* The slips of a table's cells, and which of them a test reveals. Their number grows with the
   cells. A test reveals a slip if the table would then give other outputs for it, or a conflict of
   rules whose outputs differ. */
#pragma once

#include "kernel/spec/decision/box_search.h"

typedef enum cell_slip_kind {
  CELL_WRONG_OUTPUT, /* which any test reveals that the rule applies to */
  CELL_LOST_RULE,
  CELL_DASH,       /* an entry, or one end of its range, is left out */
  CELL_VALUE_LESS, /* of a list */
  CELL_VALUE_MORE,
  CELL_BOUND_IN, /* by one step */
  CELL_BOUND_OUT,
  CELL_WRONG_ORDER, /* of a rule and the next */
  CELL_SLIP_KINDS
} cell_slip_kind;

/* Sets of kinds, with a bit for each. */
enum {
  RULE_SLIPS = 1 << CELL_WRONG_OUTPUT,
  STUCK_CELL_SLIPS = (1 << CELL_VALUE_MORE) - 1,
  ALL_CELL_SLIPS = (1 << CELL_SLIP_KINDS) - 1
};

/* Of an input with more choices, an entry gains or loses only those that it names or lies beside.
 */
enum { FEW_CHOICES = 32 };

typedef struct cell_slip {
  uint32_t rule;
  uint16_t input; /* the number of inputs, for a slip of the whole rule */
  uint8_t kind;
  step_interval steps; /* the entry loses those that it has, or gains those that it lacks */
} cell_slip;

typedef struct cell_slips {
  const rule_index *index;
  unsigned kinds;
  LIST(cell_slip) slips; /* rule by rule: those of each entry, then those of the whole */
  uint32_t *firsts;      /* for each entry and whole, and one more */
  uint64_t *far_gains; /* a column for each input: entries that may gain a value not beside them */
} cell_slips;

cm_status list_cell_slips(job *job, arena *arena, const rule_index *index, unsigned kinds,
                          cell_slips *list);

/* `input` may be the number of inputs, for the whole rule, or one more, for the rule's end. */
static inline uint32_t first_slip(const cell_slips *list, size_t rule, size_t input) {
  return list->firsts[rule * (list->index->inputs + 1) + input];
}

/* False where each slip needs a test of its own. */
static inline bool tests_may_share(const cell_slips *list) {
  return list->kinds != RULE_SLIPS || list->index->table->policy == HIT_ANY;
}

static inline bool slip_gains(const cell_slip *slip) {
  return slip->kind == CELL_DASH || slip->kind == CELL_VALUE_MORE || slip->kind == CELL_BOUND_OUT;
}

/* Narrows `steps` to those of an input that a test of the slip can have. The result is `room`,
   whose memory is used again. */
cm_status narrow_to_slip(arena *arena, const rule_index *index, const cell_slip *slip, size_t input,
                         const step_set *steps, step_set *room);

/* Looks for a valid test that reveals the slip. The search's box then holds all such tests, and
   takes its memory from `arena`. */
cm_status find_revealing_test(box_search *search, arena *arena, const cell_slip *slip, rng *random,
                              bool *found);

/* Whether a valid test reveals the slip. */
bool match_reveals(const rule_match *match, const cell_slip *slip);

/* Lists the slips that a valid test reveals. It may reveal a dash in thousands of rules, so it
   may pass over those that `dashes`, a column for each input, does not mark. */
cm_status list_revealed(arena *arena, const cell_slips *list, rule_match *match,
                        const uint64_t *dashes, index_list *revealed);
