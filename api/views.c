#include "api/views.h"

#include <assert.h>

#include "model/date.h"

/* ---- Types --------------------------------------------------------------------------------- */

/* Unless `any_spelling`, only a number that reads back as typed: 007, +1 and 1e3 are names. */
static bool read_number(cm_value *shown, bool any_spelling) {
  rational number = rational_from_text(slice_of(shown->text));
  if (rational_failed(number) || number.numerator != (int64_t)number.numerator)
    return false;
  unsigned decimals = 0;
  for (int128 rest = number.denominator; rest > 1; rest /= 10)
    decimals++;
  if (!any_spelling && strcmp(rational_text(number, decimals).text, shown->text) != 0)
    return false;
  shown->number = (int64_t)number.numerator;
  shown->decimals = decimals;
  return true;
}

/* The type that a value has by itself. A spec declares its types; elsewhere the text tells. */
static cm_value view_value(cm_kind kind, const column *own, const entry *each) {
  cm_value shown = {each->text, CM_TEXT, .stands_for = each->value, .negative = each->negative};
  slice text = slice_of(each->text);
  if (kind == CM_SPEC && own->type == COLUMN_TEXT)
    return shown;
  if (own->type == COLUMN_BOOLEAN || slice_is_word(text, "true") || slice_is_word(text, "false")) {
    shown.type = CM_BOOL;
    shown.number = own->type == COLUMN_BOOLEAN ? each->value : slice_is_word(text, "true");
  } else if (read_number(&shown, own->type == COLUMN_NUMBER)) {
    shown.type = shown.decimals ? CM_DECIMAL : CM_INTEGER;
  }
  return shown;
}

static cm_type common_type(cm_type a, cm_type b) {
  if (a == b || a == CM_NULL || b == CM_NULL)
    return a == CM_NULL ? b : a;
  bool numbers = (a == CM_INTEGER || a == CM_DECIMAL) && (b == CM_INTEGER || b == CM_DECIMAL);
  return numbers ? CM_DECIMAL : CM_TEXT;
}

static cm_status view_column(arena *arena, cm_kind kind, const column *own, bool conditional,
                             cm_column *shown) {
  cm_value *values;
  cm_type type = CM_NULL;
  ALLOC(arena, values, own->entries.count);
  for (size_t i = 0; i < own->entries.count; i++) {
    values[i] = view_value(kind, own, &own->entries.items[i]);
    if (conditional && i + 1 == own->value_count)
      values[i].type = CM_NULL;
    if (!values[i].negative)
      type = common_type(type, values[i].type);
  }
  if (own->type == COLUMN_DATE || own->type == COLUMN_JSON)
    type = own->type == COLUMN_DATE ? CM_DATE : CM_JSON;
  else if (own->type == COLUMN_NUMBER && !own->entries.count)
    type = own->domain && !own->domain->open && !own->domain->decimals ? CM_INTEGER : CM_DECIMAL;
  else if (kind == CM_SPEC && own->type == COLUMN_TEXT)
    type = CM_TEXT;
  for (cm_value *each = values; each < values + own->entries.count; each++)
    if (each->type != CM_NULL && (each->type = common_type(type, each->type)) == CM_TEXT)
      each->number = each->decimals = 0;
  *shown = (cm_column){own->name,          own->description, type, own->expected, values,
                       own->entries.count, own->value_count};
  return CM_OK;
}

cm_status view_columns(arena *arena, const model *model, const layout *columns,
                       const cm_column **shown) {
  cm_column *all;
  ALLOC(arena, all, columns->count);
  for (size_t i = 0; i < columns->count; i++) {
    bool conditional = model->kind == CM_PARAMS && model->params.parameters.items[i].when;
    TRY(view_column(arena, model->kind, &columns->items[i], conditional, &all[i]));
  }
  *shown = all;
  return CM_OK;
}

/* ---- Models -------------------------------------------------------------------------------- */

const cm_column *cm_model_column_at(const cm_model *model, size_t index) {
  return index < model->columns.count ? &model->public_columns[index] : NULL;
}

const char *cm_model_state_at(const cm_model *model, size_t index) {
  return index < model->machine.states.count ? model->machine.states.items[index].name : NULL;
}

cm_step view_step(const machine *machine, size_t index) {
  const transition *step = &machine->transitions.items[index];
  return (cm_step){machine->states.items[step->from].name, step->action,
                   machine->states.items[step->to].name, step->refused ? NULL : step->output};
}

cm_step_detail view_step_detail(const machine *machine, size_t index) {
  const transition *step = &machine->transitions.items[index];
  return (cm_step_detail){step->condition, step->refused};
}

bool cm_model_transition(const cm_model *model, size_t index, cm_step *transition) {
  if (index >= model->machine.transitions.count)
    return false;
  *transition = view_step(&model->machine, index);
  return true;
}

/* ---- Tests --------------------------------------------------------------------------------- */

cm_status view_reserve(test_view *view, size_t width, size_t steps) {
  RESERVE(view->arena, view->fields, width);
  RESERVE(view->arena, view->column_of, width);
  RESERVE(view->arena, view->steps, steps);
  RESERVE(view->arena, view->details, steps);
  return CM_OK;
}

const cm_test *view_test(test_view *view, const model *model, const layout *columns,
                         const test *test) {
  assert(view->fields.capacity >= columns->count && view->steps.capacity >= test->step_count);
  size_t fields = 0;
  for (size_t i = 0; i < columns->count; i++) {
    const column *each = &columns->items[i];
    cell held = test->cells[i];
    view->column_of.items[fields] = (uint32_t)i;
    if (held != CELL_NONE || each->expected)
      view->fields.items[fields++] =
          (cm_field){each->name, test_text(columns, test, i), each->expected,
                     test->any && test->any[i], column_negative(each, held)};
  }
  for (size_t i = 0; i < test->step_count; i++) {
    view->steps.items[i] = view_step(&model->machine, test->steps[i]);
    view->details.items[i] = view_step_detail(&model->machine, test->steps[i]);
  }
  view->model = model;
  view->columns = columns;
  view->test = test;
  view->shown = (cm_test){test->id,          test->name,       view->fields.items, fields,
                          view->steps.items, test->step_count, view->details.items};
  return &view->shown;
}

cm_value cm_test_value(const cm_test *test, size_t field) {
  const test_view *view = (const test_view *)test;
  size_t index = view->column_of.items[field];
  const cm_column *common = &view->model->public_columns[index];
  const column *own = &view->columns->items[index];
  cell held = view->test->cells[index];
  if (held < common->value_count && !own_text(view->test, index))
    return common->values[held];
  cm_value shown = {test->fields[field].value, common->type,
                    .stands_for = held < CELL_NULL ? column_value(own, held) : CM_NO_VALUE};
  if (held == CELL_NONE || held == CELL_NULL)
    shown.type = CM_NULL;
  else if (shown.type == CM_DATE)
    date_from_text(slice_of(shown.text), &shown.number);
  else if ((shown.type == CM_INTEGER || shown.type == CM_DECIMAL) && !read_number(&shown, true))
    shown.type = CM_JSON;
  else if (shown.decimals)
    shown.type = CM_DECIMAL;
  return shown;
}
