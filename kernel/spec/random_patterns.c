#include "kernel/spec/random_patterns.h"

/* A solver's rules cost far more than justified ones, so each guides many. */
enum { FIRST_GUIDES = 16, MOST_GUIDES = 1024, GUIDES_PER_CALL = 4 };

void prefer_random_rule(solver *sat, const rule_space *space, rng *random) {
  for (size_t i = 0; i < space->variables.count; i++)
    solver_prefer(sat, wire_is(space->variables.items[i], rng_next(random) & 1));
}

void rule_from_solution(const rule_space *space, const solver *sat, uint64_t *rule) {
  memset(rule, 0, words_for(space->variables.count) * sizeof *rule);
  for (size_t i = 0; i < space->variables.count; i++)
    if (solver_value(sat, space->variables.items[i]))
      bit_set(rule, i);
}

cm_status rules_add_solution(rule_list *rules, const rule_space *space, const solver *sat) {
  TRY(rules_add(rules, NULL));
  rule_from_solution(space, sat, rule_at(rules, rule_count(rules) - 1));
  return CM_OK;
}

cm_status pattern_source_open(job *job, arena *arena, const rule_space *space, uint64_t seed,
                              pattern_source *source) {
  *source = (pattern_source){.space = space, .guides = rule_list_of(arena, space)};
  TRY(justifier_open_for(arena, &space->logic, space->valid, rng_stream(seed, 0),
                         &source->justifier));
  ALLOC(arena, source->guide_lanes, space->variables.count);
  ALLOC(arena, source->lanes, space->variables.count);
  if (space->valid == WIRE_TRUE)
    return CM_OK;
  TRY(solver_open(job, arena, &space->logic, &source->sat));
  solver_require(source->sat, space->valid);
  return CM_OK;
}

static cm_status add_guides(pattern_source *source) {
  size_t wanted = MIN(FIRST_GUIDES + GUIDES_PER_CALL * source->calls, MOST_GUIDES);
  source->calls++;
  while (rule_count(&source->guides) < wanted) {
    bool possible;
    prefer_random_rule(source->sat, source->space, &source->justifier.random);
    TRY(solver_solve(source->sat, NULL, 0, &possible));
    if (!possible)
      return CM_INTERNAL; /* spec_validate has passed */
    TRY(rules_add_solution(&source->guides, source->space, source->sat));
  }
  return CM_OK;
}

static void pick_guides(pattern_source *source, const rule_list *rules, size_t first) {
  uint32_t picks[WORD_BITS];
  for (size_t lane = 0; lane < WORD_BITS; lane++)
    picks[lane] = (uint32_t)first + rng_below(&source->justifier.random, rule_count(rules) - first);
  lanes_from_rules(rules, picks, WORD_BITS, source->guide_lanes);
}

static cm_status add_made_valid(pattern_source *source, rule_list *rules) {
  justify(&source->justifier, source->space->valid, source->guide_lanes, source->lanes);
  return rules_add_lanes(rules, source->lanes, UINT64_MAX);
}

cm_status add_random_patterns(pattern_source *source, unsigned eighths, rule_list *rules) {
  for (size_t i = 0; i < source->space->variables.count; i++) {
    uint64_t word = 0;
    for (unsigned digit = 1; digit < 8; digit *= 2) {
      uint64_t half = rng_next(&source->justifier.random);
      word = eighths & digit ? word | half : word & half;
    }
    source->lanes[i] = word;
  }
  if (source->sat) {
    TRY(add_guides(source));
    pick_guides(source, &source->guides, 0);
  }
  return add_made_valid(source, rules);
}

cm_status add_patterns_near(pattern_source *source, const rule_list *near, size_t first,
                            size_t changes, rule_list *rules) {
  size_t width = source->space->variables.count;
  pick_guides(source, near, first);
  memcpy(source->lanes, source->guide_lanes, width * sizeof *source->lanes);
  for (size_t i = 0; i < changes * WORD_BITS && width > 0; i++)
    source->lanes[rng_below(&source->justifier.random, width)] ^= UINT64_C(1) << (i % WORD_BITS);
  return add_made_valid(source, rules);
}
