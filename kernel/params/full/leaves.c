#include "kernel/params/full/leaves.h"

#include "simd/simd.h"

/* A block's text should fit a core's cache. */
enum { MOST_DIGITS = 16, MOST_POSITIONS = 1 << 14, MOST_BLOCK_CELLS = 1 << 18 };

cm_status odometer_of(arena *arena, const row_tree *tree, odometer *chosen) {
  size_t most = MIN(MOST_POSITIONS, MOST_BLOCK_CELLS / tree->model->parameters.count);
  *chosen = (odometer){.depth = tree->levels.count, .positions = 1};
  while (chosen->depth && chosen->columns.count < MOST_DIGITS) {
    size_t positions = chosen->positions * tree_parameter(tree, chosen->depth - 1)->values.count;
    if (positions > most)
      break;
    chosen->positions = positions;
    PUSH(arena, chosen->columns, tree->levels.items[--chosen->depth]);
  }
  return CM_OK;
}

static bool has_aliases(const parameter *checked) {
  const value *last = &checked->values.items[checked->values.count - 1];
  return last->first_alias + last->names.count - 1 > checked->values.count;
}

bool rows_can_be_packed(const params *model) {
  for (size_t p = 0; p < model->parameters.count; p++)
    if (model->parameters.items[p].result || has_aliases(&model->parameters.items[p]))
      return false;
  return true;
}

cm_status pack_leaves(arena *scratch, const subtree *part, const odometer *turning, uint64_t rank,
                      batch *filled) {
  row_block *block;
  cell *fixed;
  uint64_t *valid;
  ALLOC(scratch, block, 1);
  ALLOC(scratch, fixed, part->tree->model->parameters.count);
  ALLOC(scratch, valid, column_words(turning->positions));
  tree_position node = subtree_descend(part, rank, turning->depth, fixed);
  subtree_mark_leaves(part, node.below, turning->depth, valid);
  for (size_t skipped = 0, word = 0; skipped < node.rank; skipped++) {
    while (!valid[word])
      word++;
    valid[word] &= valid[word] - 1;
  }
  *block = (row_block){fixed, turning->columns.items, turning->columns.count, valid};
  *filled = (batch){.count = node.size - node.rank, .rows = block};
  return CM_OK;
}

cm_status memo_open(job *job, const params *model, result_memo *memo) {
  *memo = (result_memo){.job = job, .rows.width = model->parameters.count};
  NEED(memo->arena = arena_child(job->arena));
  NEED(memo->rows.arena = arena_child(memo->arena));
  memo_forget(memo);
  return CM_OK;
}

void memo_forget(result_memo *memo) {
  arena *cache = memo->rows.arena;
  arena_clear(cache);
  memo->known = (map){.arena = cache};
  memo->rows = (suite){.arena = cache, .width = memo->rows.width};
}

/* Rows that end in the same function have the same results, so the solver sees one of them. */
static cm_status set_results(result_memo *memo, const params *model, bdd leaf, cell *row) {
  if (!memo->finder)
    TRY(results_open(memo->job, memo->arena, model, &memo->finder));
  uint32_t index = (uint32_t)memo->rows.tests.count;
  TRY(map_intern(&memo->known, (slice){(const char *)&leaf, sizeof leaf}, &index));
  if (index == memo->rows.tests.count) {
    bool valid;
    TRY(results_find(memo->finder, row, &valid));
    if (!valid)
      return fail(memo->job, CM_INTERNAL, "a row breaks a constraint");
    return suite_add_copy(&memo->rows, &(test){.cells = row});
  }
  for (size_t p = 0; p < model->parameters.count; p++)
    if (model->parameters.items[p].result)
      row[p] = memo->rows.tests.items[index].cells[p];
  return CM_OK;
}

/* A shard cannot know how often a value has been used, so its names take turns by the sum of the
   row's other inputs. */
static void choose_names(const params *model, cell *row) {
  const parameter *all = model->parameters.items;
  size_t sum = 0;
  for (size_t p = 0; p < model->parameters.count; p++)
    sum += all[p].result ? 0 : row[p];
  for (size_t p = 0; p < model->parameters.count; p++)
    if (row[p] != CELL_NONE)
      row[p] =
          value_entry(&all[p].values.items[row[p]], row[p], all[p].result ? sum : sum - row[p]);
}

cm_status list_leaves(arena *scratch, const subtree *part, range leaves, result_memo *memo,
                      batch *filled) {
  const params *model = part->tree->model;
  size_t width = model->parameters.count;
  bool plain = rows_can_be_packed(model), has_results = params_result_count(model);
  test *tests;
  cell *cells, *above;
  ALLOC(scratch, tests, leaves.count);
  ALLOC(scratch, cells, leaves.count * width);
  ALLOC(scratch, above, width);
  size_t depth = part->tree->levels.count, last = MAX(depth - 1, part->depth);
  tree_position parent = {0};
  for (size_t t = 0; t < leaves.count; t++, parent.rank++) {
    if (parent.rank == parent.size)
      parent = subtree_descend(part, leaves.first + t, last, above);
    cell *row = tests[t].cells = memcpy(cells + t * width, above, width * sizeof *above);
    tree_position leaf = subtree_go_on(part, parent, last, depth, row);
    if (has_results)
      TRY(set_results(memo, model, leaf.below, row));
    if (!plain)
      choose_names(model, row);
  }
  *filled = (batch){.count = leaves.count, .tests = tests};
  return CM_OK;
}
