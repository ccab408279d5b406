#include "kernel/params/array/verify.h"

#include "kernel/params/validity.h"

/* Tuples that are in no row. Each entry is a stem's wires, a count, and that many last wires. */
typedef struct gap_list {
  arena *arena;
  wire_list entries;
} gap_list;

typedef struct array_check {
  job *job;
  arena *arena;
  row_kind kind;
  tuple_index lookup;
  gap_list *gaps; /* for each worker */
  circuit logic;
  solver *sat; /* opened when it is first needed */
} array_check;

/* Whether some row holds the tuple but for one item of its stem. */
static bool part_is_held(const tuple_index *lookup, const tuple_run *run, uint32_t last,
                         size_t omitted) {
  for (size_t w = 0; w < lookup->row_words; w++) {
    uint64_t rows = item_holders(lookup, last)[w];
    for (size_t i = 0; i < run->stem_size; i++)
      rows &= i == omitted ? UINT64_MAX : item_holders(lookup, run->stem[i])[w];
    if (rows)
      return true;
  }
  return false;
}

/* A tuple with a part that is in no row has been settled along with that part. */
static bool needs_proof(const tuple_index *lookup, const tuple_run *run, uint32_t last) {
  for (size_t omitted = 0; run->stem_size > 1 && omitted < run->stem_size; omitted++)
    if (!part_is_held(lookup, run, last, omitted))
      return false;
  return true;
}

static wire item_wire(const tuple_index *lookup, uint32_t index) {
  item each = lookup->items.items[index];
  return params_holds(lookup->criterion->model, each.parameter, each.value);
}

static cm_status note_gaps(void *context, size_t worker, const tuple_run *run) {
  const array_check *check = context;
  gap_list *own = &check->gaps[worker];
  size_t count_at = 0, count = 0;
  for (size_t i = 0; i < run->count; i++) {
    if (run->first_rows[i] != NO_INDEX || !needs_proof(&check->lookup, run, run->lasts[i]))
      continue;
    if (!count++) {
      for (size_t k = 0; k < run->stem_size; k++)
        PUSH(own->arena, own->entries, item_wire(&check->lookup, run->stem[k]));
      count_at = own->entries.count;
      PUSH(own->arena, own->entries, 0);
    }
    PUSH(own->arena, own->entries, item_wire(&check->lookup, run->lasts[i]));
    own->entries.items[count_at]++;
  }
  return CM_OK;
}

static cm_status open_solver(array_check *check) {
  const params *model = check->lookup.criterion->model;
  TRY(circuit_copy(check->arena, &model->logic, &check->logic));
  TRY(solver_open(check->job, check->arena, &check->logic, &check->sat));
  solver_require(check->sat, params_valid(model, &check->logic));
  if (check->kind == POSITIVE_ROWS)
    solver_require(check->sat, wire_not(params_any_negative(model, &check->logic)));
  return CM_OK;
}

/* One question settles all the gaps of a stem. Their clause holds only under a switch, so the
   solver can forget it. */
static cm_status prove_impossible(array_check *check, gap_list *gaps, size_t stem_size) {
  for (size_t at = 0; at < gaps->entries.count;) {
    if (!check->sat)
      TRY(open_solver(check));
    wire *entry = gaps->entries.items + at, asked = circuit_input(&check->logic);
    size_t count = entry[stem_size];
    bool possible;
    entry[stem_size] = wire_not(asked);
    solver_require_any(check->sat, entry + stem_size, count + 1);
    entry[stem_size] = asked;
    TRY(solver_solve(check->sat, entry, stem_size + 1, &possible));
    if (possible)
      return fail(check->job, CM_INTERNAL, "the self-check found a tuple that no test holds");
    solver_require(check->sat, wire_not(asked));
    at += stem_size + 1 + count;
  }
  return CM_OK;
}

static cm_status check_tuples(array_check *check) {
  for (size_t length = 1; length <= check->lookup.criterion->highest; length++) {
    size_t workers = tuple_index_workers(&check->lookup, length);
    ALLOC(check->arena, check->gaps, workers);
    for (size_t i = 0; i < workers; i++)
      NEED(check->gaps[i].arena = arena_child(check->arena));
    TRY(tuple_index_walk(&check->lookup, length, workers, note_gaps, check));
    for (size_t i = 0; i < workers; i++)
      TRY(prove_impossible(check, &check->gaps[i], length - 1));
  }
  return CM_OK;
}

static cm_status check_kind(job *job, arena *scratch, const tuple_criterion *criterion,
                            row_kind kind, row_list all) {
  array_check check = {job, scratch, .kind = kind};
  row_list rows = {0};
  for (size_t r = 0; r < all.count; r++)
    if (kind == ANY_ROWS || !criterion_row_is_negative(criterion, all.items[r]))
      PUSH(scratch, rows, all.items[r]);
  TRY(tuple_index_open(job, scratch, criterion, rows, &check.lookup));
  tuple_index_omit_constants(&check.lookup);
  return check_tuples(&check);
}

cm_status verify_array(job *job, const tuple_criterion *criterion, const suite *rows) {
  arena *scratch = arena_child(job->arena);
  NEED(scratch);
  row_list all;
  TRY(verify_valid(job, scratch, criterion->model, rows));
  TRY(list_rows(scratch, rows, &all));
  TRY(check_kind(job, scratch, criterion, ANY_ROWS, all));
  if (criterion->has_negatives)
    TRY(check_kind(job, scratch, criterion, POSITIVE_ROWS, all));
  arena_free(scratch);
  return CM_OK;
}
