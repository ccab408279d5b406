#include "io/read/suite/tour_rows.h"

#include "base/sort.h"
#include "io/read/suite/rows.h"

typedef enum step_field {
  FIELD_ID,
  FIELD_STEP,
  FIELD_FROM,
  FIELD_ACTION,
  FIELD_TO,
  FIELD_OUTPUT,
  FIELD_EDGE,
  FIELD_CONDITION,
  FIELD_REFUSED,
  FIELD_NAME,
  FIELDS
} step_field;

static const char *const HEADINGS[] = {"id",     "step", "from",      "action",  "to",
                                       "output", "edge", "condition", "refused", "name"};

/* The rows of one test. */
typedef struct bundle {
  const char *id;
  index_list rows;
  bool has_first_step;
} bundle;

typedef struct row_reader {
  tour_resolver *resolver;
  job *job;
  const source *file;
  grid rows;
  const grid_row *header;
  bool *claimed;           /* for each cell of the header */
  uint32_t fields[FIELDS]; /* positions in a row, or NO_INDEX */
  uint32_t *variables;
  LIST(bundle) bundles;
  other_columns others;
} row_reader;

static uint32_t claim(const row_reader *in, const char *heading) {
  return claim_heading(in->header, in->claimed, heading);
}

static const grid_row *find_header(const grid *rows) {
  for (const grid_row *row = rows->items; row < rows->items + rows->count; row++)
    for (size_t at = 0; at < row->cells.count; at++)
      if (is_heading(row->cells.items[at], HEADINGS[FIELD_ACTION]))
        return row;
  return NULL;
}

/* A column that nothing claims may be a misspelling of one that is missing, or a second copy. */
static cm_status check_column(const row_reader *in, const char *heading, uint32_t position) {
  location where = {in->file, in->header->line, 0};
  nearest guess = {.wanted = slice_of(heading)};
  for (size_t at = 0; at < in->header->cells.count; at++) {
    if (in->claimed[at])
      continue;
    if (position != NO_INDEX && is_heading(in->header->cells.items[at], heading))
      return invalid(in->job, where, "two columns are called '%s'; remove one", heading);
    nearest_offer(&guess, in->header->cells.items[at]);
  }
  if (position == NO_INDEX && guess.best)
    warn(in->job, "unknown-column", where, "the column '%s' is ignored; did you mean '%s'?",
         guess.best, heading);
  return CM_OK;
}

/* Whether the header has more columns of this name than the machine has variables. */
static bool is_spare(const row_reader *in, const char *heading) {
  const machine *machine = in->resolver->machine;
  ptrdiff_t spare = 0;
  for (size_t at = 0; at < in->header->cells.count; at++)
    spare += is_heading(in->header->cells.items[at], heading);
  for (size_t i = 0; i < machine->variables.count; i++)
    spare -= is_heading(machine->variables.items[i].name, heading);
  return spare > 0;
}

/* In the order that we write them, since a variable may be called like another column. */
static cm_status claim_columns(row_reader *in) {
  const machine *machine = in->resolver->machine;
  ALLOC(in->job->arena, in->claimed, in->header->cells.count);
  ALLOC(in->job->arena, in->variables, machine->variables.count);
  for (step_field each = 0; each < FIELD_NAME; each++) {
    bool applies = each == FIELD_OUTPUT ? machine->mealy
                   : each == FIELD_EDGE ? in->resolver->edges != NULL
                   : each == FIELD_CONDITION
                       ? machine_has_conditions(machine)
                       : each != FIELD_REFUSED || is_spare(in, HEADINGS[each]);
    in->fields[each] = applies ? claim(in, HEADINGS[each]) : NO_INDEX;
  }
  for (size_t i = 0; i < machine->variables.count; i++)
    in->variables[i] = claim(in, machine->variables.items[i].name);
  in->fields[FIELD_NAME] = claim(in, HEADINGS[FIELD_NAME]);
  claim(in, "calls");
  claim(in, "purpose");
  for (step_field each = 0; each <= (machine->mealy ? FIELD_OUTPUT : FIELD_TO); each++)
    TRY(check_column(in, HEADINGS[each], in->fields[each]));
  for (size_t i = 0; i < machine->variables.count; i++)
    TRY(check_column(in, machine->variables.items[i].name, in->variables[i]));
  return CM_OK;
}

static const char *field_of(const row_reader *in, size_t row, step_field which) {
  return grid_cell(&in->rows.items[row], in->fields[which]);
}

/* 0 unless the row has one. */
static double step_number(const row_reader *in, size_t row) {
  double number;
  return slice_to_real(slice_of(field_of(in, row, FIELD_STEP)), &number) && number > 0 ? number : 0;
}

/* Not a remark, nor the header again, as joined shards have it. */
static bool is_step(const row_reader *in, size_t row) {
  return !grid_rows_equal(&in->rows.items[row], in->header) &&
         (*field_of(in, row, FIELD_ACTION) || *field_of(in, row, FIELD_TO) ||
          *field_of(in, row, FIELD_EDGE));
}

static cm_status bundle_rows(row_reader *in) {
  arena *arena = in->job->arena;
  map ids = {.arena = arena};
  index_list latest = {0}; /* for each id, its last bundle */
  uint32_t current = NO_INDEX;
  for (uint32_t row = (uint32_t)(in->header - in->rows.items) + 1; row < in->rows.count; row++) {
    if (!is_step(in, row))
      continue;
    const char *id = field_of(in, row, FIELD_ID);
    uint32_t slot = (uint32_t)latest.count;
    TRY(map_intern(&ids, slice_of(id), &slot));
    if (slot == latest.count)
      PUSH(arena, latest, NO_INDEX);
    current = *id ? latest.items[slot] : current;
    bool first = step_number(in, row) == 1;
    if (current == NO_INDEX || (first && in->bundles.items[current].has_first_step)) {
      current = latest.items[slot] = (uint32_t)in->bundles.count;
      PUSH(arena, in->bundles, (bundle){.id = id});
    }
    in->bundles.items[current].has_first_step |= first;
    PUSH(arena, in->bundles.items[current].rows, row);
  }
  return CM_OK;
}

static int by_step(const void *context, uint32_t a, uint32_t b) {
  double first = step_number(context, a), second = step_number(context, b);
  return (first > second) - (first < second);
}

static cm_status take_data(const row_reader *in, size_t row, tour_draft *draft) {
  const machine *machine = in->resolver->machine;
  for (size_t i = 0; i < machine->variables.count; i++) {
    const char *text = grid_cell(&in->rows.items[row], in->variables[i]);
    bool blank = !draft->data[i] || !*draft->data[i];
    bool same = true;
    if (*text && !blank && !draft->flaw)
      TRY(texts_match(in->resolver, text, draft->data[i], &same));
    if (!same)
      NEED(draft->flaw = text_format(
               in->job->arena, "%s is both '%s' and '%s', but keeps one value for a whole test",
               machine->variables.items[i].name, draft->data[i], text));
    if (blank && in->variables[i] != NO_INDEX)
      draft->data[i] = text;
  }
  return CM_OK;
}

static cm_status read_bundle(const row_reader *in, const bundle *own, arena *scratch,
                             suite *tests) {
  tour_draft draft = {own->id, "", .line = in->rows.items[own->rows.items[0]].line};
  ALLOC(scratch, draft.data, tests->width);
  bool numbered = true;
  for (size_t i = 0; i < own->rows.count; i++)
    numbered &= step_number(in, own->rows.items[i]) > 0;
  if (numbered)
    sort_indexes(own->rows.items, own->rows.count, by_step, in);
  for (size_t i = 0; i < own->rows.count; i++) {
    uint32_t row = own->rows.items[i];
    draft.name = *draft.name ? draft.name : field_of(in, row, FIELD_NAME);
    TRY(take_data(in, row, &draft));
    PUSH(scratch, draft.steps,
         (step_draft){field_of(in, row, FIELD_FROM), field_of(in, row, FIELD_ACTION),
                      field_of(in, row, FIELD_TO), field_of(in, row, FIELD_OUTPUT),
                      field_of(in, row, FIELD_EDGE), field_of(in, row, FIELD_CONDITION),
                      field_of(in, row, FIELD_REFUSED)});
  }
  TRY(resolve_tour(in->resolver, &draft, tests));
  if (!in->resolver->request->settings->other_columns)
    return CM_OK;
  text_list *others;
  ALLOC(tests->arena, others, 1);
  for (size_t i = 0; i < own->rows.count; i++)
    TRY(add_other_cells(tests->arena, &in->others, &in->rows.items[own->rows.items[i]], others));
  tests->tests.items[tests->tests.count - 1].other_cells = others;
  return CM_OK;
}

cm_status read_tour_rows(tour_resolver *resolver, const source *file, const grid *rows,
                         suite *tests) {
  job *job = resolver->request->job;
  row_reader in = {resolver, job, file, .rows = *rows};
  if (!in.rows.count)
    return CM_OK;
  in.header = find_header(&in.rows);
  if (!in.header)
    return invalid(
        job, ((location){file, in.rows.items[0].line, 0}),
        "no row has the heading 'action'; add a header such as 'id,step,from,action,to'");
  TRY(claim_columns(&in));
  TRY(find_other_columns(job->arena, in.header, in.claimed, &in.others));
  tests->other_columns = in.others.headings;
  TRY(bundle_rows(&in));
  arena *scratch = arena_child(job->arena);
  NEED(scratch);
  for (size_t i = 0; i < in.bundles.count; i++) {
    arena_clear(scratch);
    TRY(read_bundle(&in, &in.bundles.items[i], scratch, tests));
  }
  return CM_OK;
}
