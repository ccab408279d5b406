#include "run/isolate.h"

#include "base/random.h"

enum {
  REPEATS = 2,                     /* of a test, to see that it is not flaky */
  OTHER_VALUES_TRIED = 3,          /* in a column, before its value counts as needless */
  MOST_COLUMNS_ONE_BY_ONE = 32,    /* with more, blocks of columns are ruled out first */
  CONFIRMATIONS = 3,               /* random tests with the needed values, which must all fail */
  CONFIRMATIONS_AFTER_BLOCKS = 24, /* likewise, where blocks may have hidden a value */
};

static cm_status attempt(isolator *tool, const test *test, bool *failed) {
  tool->runs++;
  TRY(progress(tool->request->job, "isolating", -1));
  return tool->trial(tool->context, test, failed);
}

/* Marks the diagnosis flaky unless the test ends as it did before, every time. */
static cm_status repeat(isolator *tool, const test *test, bool failed_before, diagnosis *found) {
  for (int i = 0; i < REPEATS && found->certainty != CAUSE_FLAKY; i++) {
    bool failed;
    TRY(attempt(tool, test, &failed));
    if (failed != failed_before)
      found->certainty = CAUSE_FLAKY;
  }
  return CM_OK;
}

static cm_status shorten(isolator *tool, diagnosis *found) {
  const request *request = tool->request;
  if (!tool->minimizer)
    TRY(minimizer_open(request, &tool->minimizer));
  for (bool failed = true; failed;) {
    suite shorter = {request->job->arena, .width = request->columns->count};
    TRY(shorter_tours(tool->minimizer, &found->smallest, &shorter));
    failed = false;
    for (size_t i = 0; i < shorter.tests.count && !failed; i++) {
      shorter.tests.items[i].id = found->smallest.id;
      TRY(attempt(tool, &shorter.tests.items[i], &failed));
      if (failed)
        found->smallest = shorter.tests.items[i];
    }
  }
  return repeat(tool, &found->smallest, true, found);
}

/* `row` always fails, and has the original's values wherever they may still be needed. */
typedef struct fic_search {
  isolator *tool;
  diagnosis *found;
  test row, trial, last_failing;
  size_t width;
} fic_search;

static void copy_cells(const fic_search *search, test *to, const test *from) {
  memcpy(to->cells, from->cells, search->width * sizeof *to->cells);
}

static bool is_original(const fic_search *search, const test *row, size_t index) {
  const column *column = &search->tool->request->columns->items[index];
  return column_value(column, row->cells[index]) ==
         column_value(column, search->found->smallest.cells[index]);
}

/* Changes what it can in these columns, all at once, and keeps the changes if the test fails. */
static cm_status change_block(fic_search *search, size_t first, size_t end) {
  bool changed = false, failed = false;
  copy_cells(search, &search->trial, &search->row);
  for (size_t i = first; i < end; i++) {
    const column *column = &search->tool->request->columns->items[i];
    if (column->expected || column->value_count < 2 || !is_original(search, &search->trial, i))
      continue;
    cell value = (cell)((column_value(column, search->trial.cells[i]) + 1U) % column->value_count);
    bool possible;
    TRY(change_test(search->tool->near, search->found->needed, i, value, &search->trial,
                    &possible));
    changed |= possible;
  }
  if (changed)
    TRY(attempt(search->tool, &search->trial, &failed));
  if (failed)
    copy_cells(search, &search->row, &search->trial);
  return CM_OK;
}

/* Rules out most columns in a few runs, by ever smaller blocks, as in Zeller's delta debugging. */
static cm_status rule_out_blocks(fic_search *search) {
  for (size_t size = search->width / 2; size > 1; size /= 2)
    for (size_t first = 0; first < search->width; first += size)
      TRY(change_block(search, first, MIN(first + size, search->width)));
  return CM_OK;
}

/* A value is needed if a test passes once it is changed, unless the needed values imply it. */
static cm_status probe(fic_search *search, size_t index, bool keep_change) {
  const column *column = &search->tool->request->columns->items[index];
  size_t original = column_value(column, search->found->smallest.cells[index]);
  bool *needed = search->found->needed;
  needed[index] = false;
  if (!is_original(search, &search->row, index))
    return CM_OK;
  copy_cells(search, &search->last_failing, &search->row);
  /* From both ends of the list in turn, since values that lie close tend to act alike. */
  for (size_t i = 0, tried = 0; i < column->value_count && tried < OTHER_VALUES_TRIED; i++) {
    cell value = (cell)(i % 2 ? i / 2 : column->value_count - 1 - i / 2);
    bool possible = false, failed;
    copy_cells(search, &search->trial, &search->row);
    if (value != original)
      TRY(change_test(search->tool->near, needed, index, value, &search->trial, &possible));
    if (!possible)
      continue;
    tried++;
    TRY(attempt(search->tool, &search->trial, &failed));
    if (!failed) {
      needed[index] = true;
      return CM_OK;
    }
    copy_cells(search, &search->last_failing, &search->trial);
  }
  if (keep_change)
    copy_cells(search, &search->row, &search->last_failing);
  return CM_OK;
}

/* A changed value may have brought in a second cause and hidden part of the first. Then a test
   with the needed values and yet other ones passes. */
static cm_status confirm(fic_search *search, int rounds) {
  const layout *columns = search->tool->request->columns;
  diagnosis *found = search->found;
  rng random = rng_stream(search->tool->request->settings->seed, found->smallest.id);
  for (int round = 0; round < rounds && found->certainty == CAUSE_FOUND; round++) {
    bool possible, failed;
    copy_cells(search, &search->trial, &search->row);
    for (size_t i = 0; i < columns->count; i++)
      if (!columns->items[i].expected && !found->needed[i])
        TRY(change_test(search->tool->near, found->needed, i,
                        (cell)rng_below(&random, columns->items[i].value_count), &search->trial,
                        &possible));
    TRY(attempt(search->tool, &search->trial, &failed));
    if (!failed) {
      found->certainty = CAUSE_PARTIAL;
      TRY(repeat(search->tool, &search->trial, false, found));
    }
  }
  return repeat(search->tool, &search->row, true, found);
}

/* After Zhang and Zhang's FIC: change one value at a time, and see if the test still fails. */
static cm_status narrow(isolator *tool, bool by_blocks, diagnosis *found) {
  const layout *columns = tool->request->columns;
  arena *arena = tool->request->job->arena;
  fic_search search = {tool, found, .width = columns->count};
  test *copies[] = {&search.row, &search.trial, &search.last_failing};
  for (size_t i = 0; i < COUNT_OF(copies); i++) {
    copies[i]->id = found->smallest.id;
    NEED(copies[i]->cells = arena_copy(arena, found->smallest.cells, search.width, sizeof(cell)));
  }
  if (!tool->near)
    TRY(neighbourhood_open(tool->request, &tool->near));
  ALLOC(arena, found->needed, search.width);
  if (by_blocks)
    TRY(rule_out_blocks(&search));
  for (size_t i = 0; i < search.width; i++)
    if (!columns->items[i].expected)
      TRY(probe(&search, i, false));
  /* A value may have seemed needed only because the constraints changed another along with it. */
  for (size_t i = 0; i < search.width; i++)
    if (found->needed[i])
      TRY(probe(&search, i, false));
  /* Where either of two values fails the test, no single change shows it: so changes now add up. */
  for (size_t i = 0; i < search.width; i++)
    if (!columns->items[i].expected && !found->needed[i])
      TRY(probe(&search, i, true));
  return confirm(&search, by_blocks ? CONFIRMATIONS_AFTER_BLOCKS : CONFIRMATIONS);
}

/* Blocks may lose a value, by changing it to another that fails too or by bringing in a second
   cause. So their result is checked harder, and if it falls, the search starts again without. */
static cm_status find_values(isolator *tool, diagnosis *found) {
  if (tool->request->columns->count > MOST_COLUMNS_ONE_BY_ONE) {
    TRY(narrow(tool, true, found));
    if (found->certainty != CAUSE_PARTIAL)
      return CM_OK;
    found->certainty = CAUSE_FOUND;
  }
  return narrow(tool, false, found);
}

cm_status isolate(isolator *tool, const test *failing, diagnosis *found) {
  *found = (diagnosis){CAUSE_FOUND, .smallest = *failing};
  tool->runs = 0;
  TRY(repeat(tool, failing, true, found));
  if (found->certainty == CAUSE_FOUND)
    TRY(tool->request->model->kind == CM_MACHINE ? shorten(tool, found) : find_values(tool, found));
  found->runs = tool->runs;
  return CM_OK;
}

bool explains(const layout *columns, const diagnosis *found, const test *failing) {
  const test *cause = &found->smallest;
  if (found->certainty != CAUSE_FOUND || found->suspects.count)
    return false;
  for (size_t i = 0; found->needed && i < columns->count; i++) {
    const column *each = &columns->items[i];
    if (found->needed[i] &&
        column_value(each, cause->cells[i]) != column_value(each, failing->cells[i]))
      return false;
  }
  return cause->step_count == failing->step_count &&
         (!cause->step_count ||
          !memcmp(cause->steps, failing->steps, cause->step_count * sizeof *cause->steps));
}
