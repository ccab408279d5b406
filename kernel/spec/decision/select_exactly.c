/* A small table has few tests that differ in what they reveal, so all can be tried. */
#include "kernel/logic/set_cover.h"
#include "kernel/spec/decision/knobs.h"
#include "kernel/spec/decision/selection.h"
#include "kernel/suite/effort.h"

typedef LIST(int64_t) step_list;

typedef struct table_cover {
  const request *request;
  arena *arena;
  cell_tally *tally;
  rule_match match;
  step_list *choices; /* for each input */
  size_t count;       /* of their combinations */
  int64_t *steps;
  index_list revealed;
  bit_matrix covers;
  set_cover best;
} table_cover;

/* A slip changes whole classes of a number, or one end of one. */
static cm_status list_choices(table_cover *cover, size_t input) {
  const rule_index *index = cover->match.index;
  const input_clause *clause = &index->table->inputs.items[input];
  step_list *choices = &cover->choices[input];
  for (size_t class = 0; class < class_count(index, input); class ++) {
    step_interval steps = class_steps(index, input, class);
    int64_t stride = is_ordered(&clause->domain) ? steps.high - steps.low : 1;
    if (!step_set_holds(&clause->allowed, steps.low))
      continue;
    for (int64_t step = steps.low; step < steps.high; step += stride)
      PUSH(cover->arena, *choices, step);
    PUSH(cover->arena, *choices, steps.high);
  }
  cover->count = saturating_multiply(cover->count, choices->count);
  return CM_OK;
}

static void set_combination(table_cover *cover, size_t number) {
  for (size_t i = cover->match.index->inputs; i-- > 0; number /= cover->choices[i].count)
    cover->steps[i] = cover->choices[i].items[number % cover->choices[i].count];
}

/* A row for each slip that some test reveals, but none of the tally's. */
static cm_status tabulate(table_cover *cover) {
  const cell_tally *tally = cover->tally;
  bit_matrix *covers = &cover->covers;
  TRY(matrix_open(cover->arena, tally->list->slips.count, cover->count, covers));
  for (size_t number = 0; number < cover->count; number++) {
    set_combination(cover, number);
    match_test(&cover->match, cover->steps);
    if (in_conflict(&cover->match))
      continue;
    TRY(list_revealed(cover->arena, tally->list, &cover->match, tally->dashes, &cover->revealed));
    for (size_t i = 0; i < cover->revealed.count; i++)
      bit_set(matrix_row(covers, cover->revealed.items[i]), number);
  }
  size_t kept = 0;
  for (size_t slip = 0; slip < covers->rows; slip++)
    if (tally->hits[slip] == 0 && row_count_ones(covers, slip) > 0)
      memmove(matrix_row(covers, kept++), matrix_row(covers, slip),
              covers->stride * sizeof *covers->words);
  covers->rows = kept;
  return CM_OK;
}

static cm_status attempt_cover(void *context, double effort, bool *finished) {
  table_cover *cover = context;
  uint64_t work = budget_work(&(search_budget){.effort = effort}, SMALL_TABLE_COVER_WORK);
  TRY(set_cover_solve(cover->request->job, cover->arena, &cover->covers, work,
                      cover->request->settings->seed, &cover->best));
  *finished = cover_is_minimal(&cover->best);
  return CM_OK;
}

cm_status select_table_tests_exactly(const request *request, cell_tally *tally, bool *small,
                                     size_t *lower_bound) {
  const rule_index *index = tally->list->index;
  table_cover cover = {request, tally->arena, tally, .count = 1};
  *small = tally->list->slips.count <= SMALL_TABLE_MOST_SLIPS;
  TRY(match_open(cover.arena, index, &cover.match));
  ALLOC(cover.arena, cover.choices, index->inputs);
  ALLOC(cover.arena, cover.steps, index->inputs);
  for (size_t i = 0; i < index->inputs && *small; i++) {
    TRY(list_choices(&cover, i));
    *small = cover.count <= SMALL_TABLE_MOST_TESTS;
  }
  if (!*small)
    return CM_OK;
  TRY(tabulate(&cover));
  TRY(search_with_restarts(request->job, request->budget, "set cover", attempt_cover, &cover));
  for (size_t i = 0; i < cover.best.sets.count; i++) {
    set_combination(&cover, cover.best.sets.items[i]);
    TRY(simulate_test(tally, &cover.match, cover.steps, &cover.revealed));
  }
  *lower_bound = cover_is_minimal(&cover.best) ? cover.best.sets.count : 0;
  return CM_OK;
}
