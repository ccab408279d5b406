#include "io/read/suite/cell.h"

#include "base/limits.h"
#include "io/read/grid.h"
#include "io/read/suite/json.h"
#include "io/read/suite/typed_value.h"
#include "io/syntax/scanner.h"
#include "model/date.h"
#include "model/test_values.h"

cm_status cell_reader_open(const request *request, arena *arena, cell_policy policy,
                           cell_reader *reader) {
  const layout *original = request->columns;
  *reader = (cell_reader){request, arena, .policy = policy};
  ALLOC(arena, reader->columns, 1);
  ALLOC(arena, reader->exact, original->count);
  ALLOC(arena, reader->alike, original->count);
  for (size_t i = 0; i < original->count; i++) {
    column own = original->items[i];
    own.entries.capacity = own.entries.count;
    NEED(own.entries.items =
             arena_copy(arena, own.entries.items, own.entries.count, sizeof(entry)));
    PUSH(arena, *reader->columns, own);
    reader->exact[i].arena = reader->alike[i].arena = arena;
    for (uint32_t k = 0; k < own.entries.count; k++)
      TRY(map_intern(&reader->exact[i], slice_of(own.entries.items[k].text), &(uint32_t){k}));
  }
  return CM_OK;
}

typedef enum likeness { SAME_LETTERS, SAME_NUMBER, SAME_TRUTH, LIKENESSES } likeness;

/* Sets `*key` to what texts that are alike in this way have in common; NULL if there are none. */
static cm_status likeness_key(arena *scratch, likeness kind, slice text, const char **key) {
  const char *plain;
  numeral number;
  bool truth, numeric = false;
  *key = NULL;
  if (kind == SAME_NUMBER)
    TRY(read_signed_numeral(scratch, text, &number, &numeric));
  if (kind == SAME_LETTERS) {
    NEED((plain = syntax_copy(scratch, text)) && (plain = text_fold(scratch, slice_of(plain))));
    NEED(*key = text_format(scratch, "letters %s", plain));
  } else if (numeric && !(number.ambiguous && number.decimal_mark == ',')) {
    NEED(*key = text_format(scratch, "number %s",
                            rational_text(number.value, rational_decimals(number.value)).text));
  } else if (kind == SAME_TRUTH && read_boolean(text, &truth)) {
    *key = truth ? "true" : "false";
  }
  return CM_OK;
}

/* A key that two values share leads to CELL_NONE. */
static cm_status index_alike(arena *scratch, const column *column, map *keys) {
  map first = {.arena = scratch};
  for (int pass = 0; pass < 2; pass++)
    for (uint32_t k = 0; k < column->entries.count; k++)
      for (likeness kind = 0; kind < LIKENESSES; kind++) {
        const char *key;
        uint32_t earlier = k;
        TRY(likeness_key(scratch, kind, slice_of(column->entries.items[k].text), &key));
        if (!key)
          continue;
        TRY(map_intern(&first, slice_of(key), &earlier));
        bool shared = column_value(column, (cell)earlier) != column_value(column, (cell)k);
        if (shared || pass)
          TRY(map_intern(keys, slice_of(key), &(uint32_t){shared ? CELL_NONE : earlier}));
      }
  return CM_OK;
}

/* A spreadsheet saves true as TRUE and 1.50 as 1.5; that is no doubt while only one value fits. */
static cm_status find_alike(const cell_reader *reader, size_t index, slice typed, uint32_t *found) {
  const request *request = reader->request;
  map *keys = &reader->alike[index];
  arena *scratch;
  NEED(scratch = arena_child(reader->arena));
  if (!keys->count)
    TRY(index_alike(scratch, &reader->columns->items[index], keys));
  likeness first = request->model->params.case_sensitive ? SAME_NUMBER : SAME_LETTERS;
  likeness end = request->settings->as_pict ? SAME_NUMBER : LIKENESSES;
  for (likeness kind = first; kind < end && *found == NO_INDEX; kind++) {
    const char *key;
    TRY(likeness_key(scratch, kind, typed, &key));
    *found = key ? map_find(keys, slice_of(key)) : NO_INDEX;
  }
  arena_free(scratch);
  *found = *found == CELL_NONE ? NO_INDEX : *found;
  return CM_OK;
}

/* One cell being read. It stays unknown unless something is set. */
typedef struct cell_reading {
  cell_reader *reader;
  arena *arena;
  size_t index;
  column *column;
  test *test;
  bool *known;
} cell_reading;

static cm_status set_cell(const cell_reading *at, cell held, const char *text) {
  at->test->cells[at->index] = held;
  *at->known = true;
  if (text && !at->test->texts)
    ALLOC(at->arena, at->test->texts, at->reader->columns->count);
  if (text)
    NEED(at->test->texts[at->index] = text_copy(at->arena, slice_of(text)));
  return CM_OK;
}

static bool is_plain(const cell_reading *at) {
  return at->reader->request->model->spec.sort == SPEC_PLAIN;
}

/* An expected result may be anything, and is then just wrong. */
static bool takes_any(const cell_reading *at) {
  const value_domain *domain = at->column->domain;
  return !is_plain(at) &&
         (at->column->expected || (at->reader->policy == CELLS_OF_RECORDS && domain->open));
}

static bool keeps_declaration(const cell_reading *at, rational value) {
  return at->column->expected || !takes_any(at) || domain_admits(at->column->domain, value);
}

bool record_may_lack(const model *model, size_t input) {
  if (model->kind == CM_PARAMS)
    return model->params.parameters.items[input].when;
  return model->spec.sort != SPEC_PLAIN &&
         (input_domain(model->spec.flow, input)->nullable || !strcmp(model->format, "dmn"));
}

static bool may_be_null(const cell_reading *at) {
  if (is_plain(at))
    return false;
  return at->column->expected || at->column->domain->nullable ||
         (at->reader->policy == CELLS_OF_RECORDS &&
          record_may_lack(at->reader->request->model, at->index));
}

static term_type type_of(const column *column) {
  if (column->type == COLUMN_DATE)
    return TYPE_DATE;
  bool is_code = column->domain && column->domain->type == TYPE_NUMBER;
  return column->type == COLUMN_NUMBER || is_code ? TYPE_NUMBER : TYPE_TEXT;
}

static cm_status set_sample(const cell_reading *at, const numeral *number) {
  const cell_reader *reader = at->reader;
  column *column = at->column;
  int64_t step;
  domain_step(column->domain, number->value, &step);
  cell sample = spec_classify(spec_input_at(&reader->request->model->spec, at->index), step);
  /* A spreadsheet drops a code's zeros. */
  decimal_text shown = column->domain->padded_digits
                           ? number_text(column->domain, number->value)
                           : rational_text(number->value, number->decimals);
  bool is_full = column->entries.count >= LIMIT_VALUES;
  if (is_full && reader->policy == CELLS_TO_KEEP)
    return refuse(reader->request->job, NOWHERE,
                  "the suite gives '%s' more than the limit of %s different values; split it",
                  column->name, grouped(LIMIT_VALUES).text);
  if (is_full || reader->policy == CELLS_OF_RECORDS)
    return set_cell(at, sample, shown.text);
  entry added = {text_copy(reader->arena, slice_of(shown.text)), sample, false};
  NEED(added.text);
  PUSH(reader->arena, column->entries, added);
  return set_cell(at, (cell)(column->entries.count - 1), NULL);
}

static cm_status read_number(const cell_reading *at, slice typed) {
  const value_domain *domain = at->column->domain;
  numeral number;
  bool read;
  TRY(read_number_in(at->arena, typed, domain, takes_any(at), &number, &read));
  read = read && keeps_declaration(at, number.value);
  /* Among a million records, 12.345 is more likely a fraction too fine than 12,345. */
  bool is_scaled = read && number.ambiguous && number.decimal_mark == '.' && number.decimals == 0;
  if (!read || (is_scaled && at->reader->policy == CELLS_OF_RECORDS))
    return CM_OK;
  return is_plain(at) ? set_sample(at, &number)
                      : set_cell(at, CELL_OWN, number_text(domain, number.value).text);
}

static cm_status read_day(const cell_reading *at, slice typed) {
  int64_t day, step;
  if (read_date(typed, &day) && keeps_declaration(at, rational_of(day)) &&
      (takes_any(at) || domain_step(at->column->domain, rational_of(day), &step)))
    return set_cell(at, CELL_OWN, date_text(day).text);
  return CM_OK;
}

/* Of a text that the column has no entry for. */
static bool is_in_domain(const cell_reading *at, const char *text) {
  const dataflow *flow = at->reader->request->model->spec.flow;
  int64_t step;
  return !is_plain(at) &&
         domain_step(at->column->domain,
                     rational_of(map_find(&flow->symbol_of_text, slice_of(text))), &step);
}

static cm_status read_word(const cell_reading *at, const char *text, slice typed) {
  bool is_own = at->column->type != COLUMN_BOOLEAN && takes_any(at);
  /* To rules that may meet any text, "Gold" is not "gold". */
  bool is_exact = is_own && (!at->column->domain || at->column->domain->open);
  uint32_t found = is_exact ? NO_INDEX : map_find(&at->reader->exact[at->index], typed);
  if (found == NO_INDEX && !is_exact)
    TRY(find_alike(at->reader, at->index, typed, &found));
  if (found != NO_INDEX)
    return set_cell(at, (cell)found, NULL);
  if (!is_own && (at->column->type == COLUMN_BOOLEAN || !is_in_domain(at, text)))
    return CM_OK;
  return set_cell(at, CELL_OWN, text);
}

static cm_status interpret(const cell_reading *at, const char *text) {
  const column *column = at->column;
  slice typed = slice_trim(slice_of(text));
  if (may_be_null(at) && (typed.size ? slice_is(typed, "null") : !column->expected))
    return set_cell(at, CELL_NULL, NULL);
  slice prefix = slice_of(at->reader->request->settings->negative_prefix);
  if (is_plain(at) && typed.size >= prefix.size && !memcmp(typed.start, prefix.start, prefix.size))
    typed = (slice){typed.start + prefix.size, typed.size - prefix.size};
  else if (!typed.size)
    return set_cell(at, CELL_NONE, NULL);
  term_type type = type_of(column);
  bool is_open = slice_is(typed, column->expected ? "?" : "-");
  if (is_open && map_find(&at->reader->exact[at->index], typed) == NO_INDEX &&
      (column->expected || !takes_any(at)))
    return set_cell(at, CELL_NONE, NULL);
  return type == TYPE_NUMBER ? read_number(at, typed)
         : type == TYPE_DATE ? read_day(at, typed)
                             : read_word(at, text, typed);
}

cm_status read_cell(cell_reader *reader, arena *arena, size_t column, const char *text, test *test,
                    bool *known) {
  cell_reading at = {reader, arena, column, &reader->columns->items[column], test, known};
  test->cells[column] = CELL_NONE;
  *known = false;
  if (text == NULL_CELL && !is_plain(&at))
    return set_cell(&at, may_be_null(&at) ? CELL_NULL : CELL_NONE, NULL);
  uint32_t found = map_find(&reader->exact[column], slice_of(text));
  if (found != NO_INDEX)
    return set_cell(&at, (cell)found, NULL);
  if (text == EMPTY_TEXT_CELL && at.column->type == COLUMN_TEXT && takes_any(&at))
    return set_cell(&at, CELL_OWN, text);
  TRY(interpret(&at, text));
  found = test->cells[column];
  bool recurs = reader->policy != CELLS_OF_RECORDS || type_of(at.column) == TYPE_TEXT;
  if (*known && recurs && !own_text(test, column))
    TRY(map_intern(&reader->exact[column], slice_of(text), &found));
  return CM_OK;
}

const char *cell_hint(arena *arena, const column *column, const char *text) {
  if (column->type == COLUMN_BOOLEAN)
    return "; write 1 or 0";
  if (type_of(column) != TYPE_TEXT)
    return typed_value_hint(arena, type_of(column), column->domain, text);
  nearest guess = {.wanted = slice_of(text)};
  for (size_t k = 0; k < column->entries.count; k++)
    nearest_offer(&guess, column->entries.items[k].text);
  return nearest_hint(arena, &guess);
}
