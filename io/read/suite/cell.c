#include "io/read/suite/cell.h"

#include "base/limits.h"
#include "io/read/grid.h"
#include "io/read/numeral.h"
#include "io/syntax/scanner.h"

cm_status cell_reader_open(const request *request, cell_reader *reader) {
  arena *arena = request->job->arena;
  const layout *original = request->columns;
  *reader = (cell_reader){.request = request};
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

/* Reads the whole text as a number. */
static cm_status read_number(arena *scratch, slice text, numeral *number, bool *read) {
  const char *next = syntax_copy(scratch, slice_trim(text));
  NEED(next);
  bool negative = *next == '-';
  next += negative || *next == '+';
  *read = take_numeral(&next, number) && !*next && !rational_failed(number->value) &&
          number->decimals <= RATIONAL_DIGITS;
  if (*read && negative)
    number->value = rational_negate(number->value);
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
    TRY(read_number(scratch, text, &number, &numeric));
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
  NEED(scratch = arena_child(request->job->arena));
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

static cell classify(const spec *spec, size_t column, const numeral *number) {
  return spec_classify(spec, column, slice_of(rational_text(number->value, number->decimals).text));
}

/* The mark of "1,500" parts thousands or decimals, whichever alone gives a value of the input. An
   input with three decimal places shows them after a point. */
static cell classify_either_way(const spec *spec, size_t column, numeral *number) {
  cell value = classify(spec, column, number);
  if (!number->ambiguous ||
      (number->decimal_mark == '.' && spec_input_at(spec, column)->decimals >= number->decimals))
    return value;
  numeral thousands = *number;
  numeral_scale(&thousands, 3);
  cell other = classify(spec, column, &thousands);
  if (value != CELL_NONE)
    return other == CELL_NONE ? value : CELL_NONE;
  *number = thousands;
  return other;
}

const char *number_hint(const char *text) {
  numeral number;
  text += *text == '-';
  return take_numeral(&text, &number) && number.ambiguous
             ? "; its mark may part thousands or decimals, so write the number plainly"
             : "";
}

static cm_status add_number(const cell_reader *reader, size_t index, slice typed, uint32_t *found) {
  arena *arena = reader->request->job->arena;
  column *column = &reader->columns->items[index];
  const spec *spec = &reader->request->model->spec;
  numeral number;
  bool numeric;
  TRY(read_number(arena, typed, &number, &numeric));
  if (!numeric)
    return CM_OK;
  cell value = classify_either_way(spec, index, &number);
  if (value == CELL_NONE)
    return CM_OK;
  if (column->entries.count >= LIMIT_VALUES)
    return refuse(reader->request->job, NOWHERE,
                  "the suite gives '%s' more than the limit of %s "
                  "different values; split it",
                  column->name, grouped(LIMIT_VALUES).text);
  /* A spreadsheet drops a code's zeros. */
  const input *shown = spec_input_at(spec, index);
  const char *text =
      shown->padded_digits
          ? input_text(arena, shown, (int64_t)rational_round(number.value, 0).numerator)
          : text_copy(arena, slice_of(rational_text(number.value, number.decimals).text));
  NEED(text);
  *found = (uint32_t)column->entries.count;
  PUSH(arena, column->entries, (entry){text, value, false});
  return CM_OK;
}

static cm_status interpret(const cell_reader *reader, size_t index, slice typed, uint32_t *found) {
  const column *column = &reader->columns->items[index];
  slice prefix = slice_of(reader->request->settings->negative_prefix);
  if (typed.size >= prefix.size && !memcmp(typed.start, prefix.start, prefix.size))
    typed = (slice){typed.start + prefix.size, typed.size - prefix.size};
  if ((*found = map_find(&reader->exact[index], typed)) != NO_INDEX)
    return CM_OK;
  const input *shown = spec_input_at(&reader->request->model->spec, index);
  if (shown && shown->choices.count == 0)
    return add_number(reader, index, typed, found);
  TRY(find_alike(reader, index, typed, found));
  bool open = !typed.size || slice_is(typed, column->expected ? "?" : "-");
  if (*found == NO_INDEX && open)
    *found = CELL_NONE;
  return CM_OK;
}

cm_status read_cell(cell_reader *reader, size_t column, const char *text, cell *shown,
                    bool *known) {
  uint32_t found = map_find(&reader->exact[column], slice_of(text));
  if (found == NO_INDEX) {
    slice typed = slice_trim(slice_of(text));
    found = CELL_NONE;
    if (typed.size)
      TRY(interpret(reader, column, typed, &found));
    if (found != NO_INDEX)
      TRY(map_intern(&reader->exact[column], slice_of(text), &found));
  }
  *known = found != NO_INDEX;
  *shown = *known ? (cell)found : CELL_NONE;
  return CM_OK;
}
