#include "kernel/spec/decision/merge.h"

#include "kernel/spec/decision/knobs.h"

/* What a slip is worth to a test. No sum of lesser ones makes up for one that is required. */
#define WORTH_REQUIRED (UINT64_C(1) << 40)
enum { WORTH_OPEN = 1 << 10, WORTH_TAKEN_OVER = 1 << 8 };

cm_status merger_open(const cell_tally *tally, box_search *search, slip_merger *merger) {
  size_t inputs = search->index->inputs;
  *merger = (slip_merger){tally, .search = search};
  NEED(merger->scratch = arena_child(search->arena));
  ALLOC(search->arena, merger->steps, inputs);
  ALLOC(search->arena, merger->moved, inputs);
  ALLOC(search->arena, merger->parts, inputs);
  ALLOC(search->arena, merger->meeting, inputs * search->index->words);
  ALLOC(search->arena, merger->held, words_for(tally->list->slips.count));
  return CM_OK;
}

/* Taking over a slip helps most where its owner has few. */
static uint64_t worth_of(const slip_merger *merger, uint32_t slip) {
  const cell_tally *tally = merger->tally;
  if (merger->test == NO_INDEX)
    return tally->hits[slip] ? 0 : slip == merger->target ? WORTH_REQUIRED : WORTH_OPEN;
  bool held = bit_get(merger->held, slip);
  if (tally->hits[slip] == held)
    return held ? WORTH_REQUIRED : 0;
  if (tally->hits[slip] - held > 1)
    return 0;
  uint32_t owner = tally->hitters[slip] ^ (held ? merger->test : 0);
  return owner < tally->fixed ? 0 : 1 + WORTH_TAKEN_OVER / (tally->tests.items[owner].own + held);
}

/* Simulates `moved`, and takes it if it is worth no less. */
static cm_status try_move(slip_merger *merger, bool *taken) {
  box_search *search = merger->search;
  index_list revealed = merger->moved_reveals;
  merger->tries++;
  *taken = false;
  match_test(&search->match, merger->moved);
  if (in_conflict(&search->match))
    return CM_OK;
  TRY(list_revealed(search->arena, merger->tally->list, &search->match, merger->tally->dashes,
                    &revealed));
  uint64_t worth = 0;
  for (size_t i = 0; i < revealed.count; i++)
    worth += worth_of(merger, revealed.items[i]);
  *taken = worth >= merger->worth;
  merger->moved_reveals = *taken ? merger->revealed : revealed;
  if (*taken) {
    merger->revealed = revealed;
    merger->worth = worth;
    memcpy(merger->steps, merger->moved, search->index->inputs * sizeof *merger->steps);
  }
  return CM_OK;
}

/* Sets `parts` to what the box has in common with the slip's. */
static cm_status find_parts(slip_merger *merger, const cell_slip *slip, bool *meet) {
  box_search *search = merger->search;
  *meet = true;
  for (size_t i = 0; i < search->index->inputs && *meet; i++) {
    TRY(narrow_to_slip(merger->scratch, search->index, slip, i, &search->box[i],
                       &merger->parts[i]));
    *meet = merger->parts[i].count > 0;
  }
  return CM_OK;
}

static void narrow_box(slip_merger *merger) {
  for (size_t i = 0; i < merger->search->index->inputs; i++) {
    merger->search->box[i] = merger->parts[i];
    merger->parts[i] = (step_set){0};
  }
}

static uint64_t *meeting_column(const slip_merger *merger, size_t input) {
  return merger->meeting + input * merger->search->index->words;
}

static void follow_parts(slip_merger *merger) {
  const box_search *search = merger->search;
  for (size_t i = 0; i < search->index->inputs; i++)
    if (!step_set_within(&search->box[i], &merger->parts[i]))
      find_rules_meeting(search->index, i, &merger->parts[i], meeting_column(merger, i));
}

/* `misses` counts the tries in a row that have brought nothing. */
static cm_status merge_slip(slip_merger *merger, const cell_slip *slip, rng *random,
                            size_t *misses) {
  box_search *search = merger->search;
  step_interval changed = slip->steps;
  bool meet, taken, moves = false;
  if (slip->input < search->index->inputs &&
      !step_sets_meet(&search->box[slip->input], &(step_set){&changed, 1, 1}))
    return CM_OK;
  TRY(find_parts(merger, slip, &meet));
  for (size_t i = 0; meet && i < search->index->inputs; i++) {
    bool stays = step_set_holds(&merger->parts[i], merger->steps[i]);
    merger->moved[i] =
        stays ? merger->steps[i] : random_class_end(search->index, i, &merger->parts[i], random);
    moves |= !stays;
  }
  if (!moves)
    return CM_OK;
  TRY(try_move(merger, &taken));
  *misses = taken ? 0 : *misses + 1;
  if (taken && match_reveals(&search->match, slip)) {
    follow_parts(merger);
    narrow_box(merger);
  }
  return CM_OK;
}

/* The rules that meet the box in all inputs but at most one: no other has a slip within it. */
static cm_status list_neighbours(slip_merger *merger) {
  box_search *search = merger->search;
  const rule_index *index = search->index;
  uint64_t *meeting = search->match.matching, *near = search->match.near;
  copy_rules(index, meeting, index->all);
  copy_rules(index, near, index->all);
  for (size_t i = 0; i < index->inputs; i++) {
    uint64_t *column = meeting_column(merger, i);
    find_rules_meeting(index, i, &search->box[i], column);
    combine_rules(index, TRUTH((TRUTH_A & TRUTH_B) | TRUTH_C), near, column, meeting);
    intersect_rules(index, meeting, column);
  }
  merger->neighbours.count = 0;
  FOR_EACH_RULE(rule, index, merger->tally->list->kinds == RULE_SLIPS ? meeting : near)
  PUSH(search->arena, merger->neighbours, rule);
  return CM_OK;
}

/* The slips of a rule that may lie within the box, from `*first` to before `*end`. */
static void find_slips_within(const slip_merger *merger, uint32_t rule, uint32_t *first,
                              uint32_t *end) {
  const cell_slips *list = merger->tally->list;
  size_t inputs = list->index->inputs, misses = 0, missed = 0;
  for (size_t i = 0; i < inputs; i++) {
    bool meets = bit_get(meeting_column(merger, i), rule);
    misses += !meets;
    missed = meets ? missed : i;
  }
  *first = *end = 0;
  if (misses > 1)
    return;
  *first = first_slip(list, rule, missed);
  *end = first_slip(list, rule, misses ? missed + 1 : inputs + 1);
}

static bool is_one_point(const box_search *search) {
  for (size_t i = 0; i < search->index->inputs; i++)
    if (lowest_step(&search->box[i]) < highest_step(&search->box[i]))
      return false;
  return true;
}

static cm_status merge_slips(slip_merger *merger, rng *random) {
  const cell_slips *list = merger->tally->list;
  uint64_t last_try = merger->tries + MERGE_MOST_TRIES;
  if (is_one_point(merger->search))
    return CM_OK;
  TRY(list_neighbours(merger));
  index_list *left = &merger->neighbours;
  for (size_t looks = 0, misses = 0; looks < MERGE_MOST_RULES && left->count > 0; looks++) {
    uint32_t *drawn = &left->items[rng_below(random, left->count)], first, end;
    find_slips_within(merger, *drawn, &first, &end);
    *drawn = left->items[--left->count];
    for (uint32_t slip = first; slip < end; slip++) {
      if (merger->tries == last_try || misses == MERGE_MOST_MISSES)
        return CM_OK;
      if (worth_of(merger, slip) % WORTH_REQUIRED > 0)
        TRY(merge_slip(merger, &list->slips.items[slip], random, &misses));
    }
  }
  return CM_OK;
}

static void start_test(slip_merger *merger, uint32_t target, uint32_t test) {
  arena_clear(merger->scratch);
  memset(merger->parts, 0, merger->search->index->inputs * sizeof *merger->parts);
  merger->target = target;
  merger->test = test;
  merger->worth = 0;
}

static cm_status start_from(slip_merger *merger, const int64_t *steps) {
  bool taken;
  memcpy(merger->moved, steps, merger->search->index->inputs * sizeof *steps);
  return try_move(merger, &taken);
}

cm_status make_test(slip_merger *merger, uint32_t slip, rng *random, bool *found) {
  const cell_slips *list = merger->tally->list;
  start_test(merger, slip, NO_INDEX);
  TRY(find_revealing_test(merger->search, merger->scratch, &list->slips.items[slip], random,
                          found));
  if (!*found)
    return CM_OK;
  TRY(start_from(merger, merger->search->steps));
  return tests_may_share(list) ? merge_slips(merger, random) : CM_OK;
}

cm_status rework_test(slip_merger *merger, uint32_t test, rng *random) {
  const cell_tally *tally = merger->tally;
  const index_list *revealed = &tally->tests.items[test].revealed;
  start_test(merger, NO_INDEX, test);
  search_within(merger->search, tally->list->index->rules);
  for (size_t i = 0; i < revealed->count; i++) {
    bool meet;
    bit_set(merger->held, revealed->items[i]);
    if (tally->hits[revealed->items[i]] > 1)
      continue;
    TRY(find_parts(merger, &tally->list->slips.items[revealed->items[i]], &meet));
    narrow_box(merger);
  }
  TRY(start_from(merger, tally->tests.items[test].steps));
  TRY(merge_slips(merger, random));
  for (size_t i = 0; i < revealed->count; i++)
    bit_clear(merger->held, revealed->items[i]);
  return CM_OK;
}
