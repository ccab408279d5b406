#include "model/test_values.h"

#include <assert.h>

#include "base/json_string.h"
#include "model/date.h"

/* ---- Values as text ------------------------------------------------------------------------ */

/* A fraction that no decimal writes gets as many digits as FEEL's numbers have. */
enum { SIGNIFICANT_DIGITS = 34 };

decimal_text number_text(const value_domain *domain, rational number) {
  unsigned least = domain && !domain->open ? domain->decimals : 0;
  unsigned decimals = number.denominator == power_of_ten(least) ? least : rational_decimals(number);
  if (decimals > RATIONAL_DIGITS) {
    decimals = SIGNIFICANT_DIGITS;
    for (int128 whole = int128_abs(number.numerator) / number.denominator; whole && decimals;
         whole /= 10)
      decimals--;
  }
  decimal_text written = rational_text(number, MAX(decimals, least));
  size_t size = strlen(written.text), width = domain ? MIN(domain->padded_digits, INPUT_DIGITS) : 0;
  if (size < width && number.numerator >= 0) {
    memmove(written.text + width - size, written.text, size + 1);
    memset(written.text, '0', width - size);
  }
  return written;
}

static bool is_day(rational value) {
  rational day = rational_floor(value);
  return day.numerator >= FIRST_DAY && day.numerator <= LAST_DAY;
}

static short_text day_text(rational value) {
  return date_text((int64_t)rational_floor(value).numerator);
}

void put_value(buffer *out, const dataflow *flow, term_type type, const value_domain *domain,
               rational value) {
  if (rational_failed(value))
    buffer_text(out, rational_overflowed(value) ? "a number of too many digits" : "null");
  else if (type == TYPE_BOOLEAN)
    buffer_text(out, value.numerator ? "true" : "false");
  else if (type == TYPE_TEXT)
    buffer_text(out, value.numerator < (int128)flow->symbols.count
                         ? flow->symbols.items[value.numerator]
                         : "another text");
  else if (type == TYPE_DATE)
    buffer_text(out, is_day(value) ? day_text(value).text : "a day outside the calendar");
  else
    buffer_text(out, type == TYPE_LIST ? "a list" : number_text(domain, value).text);
}

void put_steps(buffer *out, const dataflow *flow, const int64_t *steps, const bool *shown) {
  for (size_t i = 0, listed = 0; i < flow->inputs.count; i++) {
    if (shown && !shown[i])
      continue;
    const value_domain *domain = input_domain(flow, i);
    buffer_format(out, "%s%s = ", listed++ ? ", " : "", flow->inputs.items[i].name);
    put_value(out, flow, domain->type, domain, domain_value(domain, steps[i]));
  }
}

/* ---- From cells ---------------------------------------------------------------------------- */

/* A text that the graph does not know is numbered by the first input that holds it. */
static rational symbol_of(const request *request, const test *test, const char *text) {
  const dataflow *flow = request->model->spec.flow;
  uint32_t known = map_find(&flow->symbol_of_text, slice_of(text));
  if (known != NO_INDEX)
    return rational_of(known);
  size_t first = 0;
  while (!own_text(test, first) || strcmp(own_text(test, first), text) != 0)
    first++;
  return rational_of((int128)flow->symbols.count + first);
}

rational test_get_value(const request *request, const test *test, size_t column) {
  const spec *spec = &request->model->spec;
  const dataflow *flow = spec->flow;
  const dataflow_port *port = column < spec->first_effect
                                  ? &flow->inputs.items[column]
                                  : &flow->results.items[column - spec->first_effect];
  cell held = column_value(&request->columns->items[column], test->cells[column]);
  if (held == CELL_NONE || held == CELL_NULL)
    return RATIONAL_UNDEFINED;
  const char *text = test_text(request->columns, test, column);
  int64_t day;
  switch (flow->nodes.items[port->node].type) {
  case TYPE_BOOLEAN:
    return rational_of(held);
  case TYPE_TEXT:
    return held == CELL_OWN ? symbol_of(request, test, text)
                            : domain_value(flow->nodes.items[port->node].domain, held);
  case TYPE_DATE:
    return date_from_text(slice_of(text), &day) ? rational_of(day) : RATIONAL_UNDEFINED;
  default:
    return rational_from_text(slice_of(text));
  }
}

void test_get_values(const request *request, const test *test, rational *inputs) {
  for (size_t i = 0; i < request->model->spec.flow->inputs.count; i++)
    inputs[i] = test_get_value(request, test, i);
}

void test_get_steps(const request *request, const test *test, int64_t *steps, bool *given) {
  const dataflow *flow = request->model->spec.flow;
  for (size_t i = 0; i < flow->inputs.count; i++) {
    const value_domain *domain = input_domain(flow, i);
    bool found = test->cells[i] != CELL_NONE;
    if (domain->type == TYPE_TEXT && test->cells[i] < CELL_NULL)
      steps[i] = column_value(&request->columns->items[i], test->cells[i]);
    else
      found = found && domain_step(domain, test_get_value(request, test, i), &steps[i]);
    steps[i] = found ? steps[i] : domain->low;
    if (given)
      given[i] = found;
  }
}

/* ---- To cells ------------------------------------------------------------------------------ */

typedef struct cell_setter {
  arena *arena;
  const request *request;
  const dataflow *flow;
  test *test;
  const rational *values; /* of the nodes */
  bool owns_texts;
} cell_setter;

/* `text` may be NULL. */
static cm_status set_cell(cell_setter *to, size_t column, cell held, const char *text) {
  test *test = to->test;
  test->cells[column] = held;
  if (!text && !own_text(test, column))
    return CM_OK;
  size_t width = to->request->columns->count;
  if (!to->owns_texts)
    NEED(test->texts = test->texts ? arena_copy(to->arena, test->texts, width, sizeof(char *))
                                   : arena_alloc(to->arena, width, sizeof(char *)));
  to->owns_texts = true;
  test->texts[column] = NULL;
  if (text)
    NEED(test->texts[column] = text_copy(to->arena, slice_of(text)));
  return CM_OK;
}

static const char *symbol_text(const cell_setter *to, rational value) {
  size_t symbol = (size_t)value.numerator, known = to->flow->symbols.count;
  return symbol < known ? to->flow->symbols.items[symbol] : own_text(to->test, symbol - known);
}

/* For any type but a list. */
static cm_status set_value(cell_setter *to, size_t column, term_type type, rational value) {
  const value_domain *domain = to->request->columns->items[column].domain;
  int64_t step;
  if (rational_failed(value) || (type == TYPE_DATE && !is_day(value)))
    return set_cell(to, column, CELL_NULL, NULL);
  if (type == TYPE_BOOLEAN)
    return set_cell(to, column, value.numerator != 0, NULL);
  if (type == TYPE_DATE)
    return set_cell(to, column, CELL_OWN, day_text(value).text);
  if (type != TYPE_TEXT)
    return set_cell(to, column, CELL_OWN, number_text(domain, value).text);
  if (domain && domain_step(domain, value, &step) &&
      (size_t)step < to->request->columns->items[column].value_count)
    return set_cell(to, column, (cell)step, NULL);
  return set_cell(to, column, CELL_OWN, symbol_text(to, value));
}

static cm_status set_sample(cell_setter *to, size_t column, int64_t step) {
  const input *shown = spec_input_at(&to->request->model->spec, column);
  cell sample = spec_classify(shown, step);
  return set_cell(to, column, sample,
                  shown->samples.items[sample] == step ? NULL
                                                       : input_number_text(shown, step).text);
}

cm_status test_set_steps(arena *arena, const request *request, const int64_t *steps, test *test) {
  const spec *spec = &request->model->spec;
  cell_setter to = {arena, request, spec->flow, .test = test};
  for (size_t i = 0; i < spec->flow->inputs.count; i++) {
    const value_domain *domain = input_domain(spec->flow, i);
    if (spec->sort == SPEC_PLAIN && domain->type == TYPE_NUMBER)
      TRY(set_sample(&to, i, steps[i]));
    else if (domain->type == TYPE_TEXT && (size_t)steps[i] < request->columns->items[i].value_count)
      TRY(set_cell(&to, i, (cell)steps[i], NULL));
    else
      TRY(set_value(&to, i, domain->type, domain_value(domain, steps[i])));
  }
  return CM_OK;
}

/* The operation that a node's value comes from, past names and selections. */
static uint32_t source_of(const cell_setter *from, uint32_t node) {
  for (;;) {
    const operation *each = &from->flow->nodes.items[node];
    const uint32_t *operands = node_operands(from->flow, node);
    if (each->op != TERM_NAME && each->op != TERM_SELECT)
      return node;
    size_t at = 0;
    while (each->op == TERM_SELECT && !value_holds(from->values[operands[at]]))
      at += 2;
    assert(at < each->count);
    node = operands[at + (each->op == TERM_SELECT)];
  }
}

/* A text, or a number or a date that is part of one. */
static void put_joined(buffer *out, const cell_setter *from, uint32_t node) {
  node = source_of(from, node);
  const operation *source = &from->flow->nodes.items[node];
  if (source->op == TERM_LIST)
    for (size_t i = 1; i < source->count; i += 2)
      put_joined(out, from, node_operands(from->flow, node)[i]);
  else if (source->type == TYPE_TEXT)
    buffer_text(out, symbol_text(from, from->values[node]));
  else
    put_value(out, from->flow, source->type, NULL, from->values[node]);
}

static void put_node_json(buffer *out, const cell_setter *from, uint32_t node) {
  rational value = from->values[node];
  if (rational_failed(value)) {
    buffer_text(out, "null");
    return;
  }
  node = source_of(from, node);
  const operation *source = &from->flow->nodes.items[node];
  const uint32_t *operands = node_operands(from->flow, node);
  if (source->type == TYPE_LIST) {
    const value_domain *keys = source->domain;
    buffer_char(out, keys ? '{' : '[');
    for (size_t i = 0, listed = 0; i < source->count; i += 2) {
      if (!value_holds(from->values[operands[i]]))
        continue;
      buffer_text(out, listed++ ? ", " : "");
      if (keys) {
        put_json(out, from->flow->symbols.items[keys->symbols.items[i / 2]]);
        buffer_text(out, ": ");
      }
      put_node_json(out, from, operands[i + 1]);
    }
    buffer_char(out, keys ? '}' : ']');
  } else if (source->type == TYPE_TEXT) {
    buffer text = {.arena = from->arena};
    put_joined(&text, from, node);
    out->failed |= !buffer_string(&text);
    put_json(out, text.failed ? "" : text.bytes);
  } else if (source->type == TYPE_DATE) {
    buffer_format(out, is_day(value) ? "\"%s\"" : "%s",
                  is_day(value) ? day_text(value).text : "null");
  } else {
    put_value(out, from->flow, source->type, NULL, value);
  }
}

cm_status test_set_results(arena *arena, const request *request, const rational *values,
                           test *test) {
  const dataflow *flow = request->model->spec.flow;
  cell_setter to = {arena, request, flow, test, .values = values};
  for (size_t i = 0; i < flow->results.count; i++) {
    size_t column = flow->inputs.count + i;
    uint32_t node = flow->results.items[i].node;
    if (rational_overflowed(values[node]))
      return refuse(request->job, NOWHERE,
                    "for some inputs, '%s' needs more than the limit of %d digits",
                    flow->results.items[i].name, RATIONAL_DIGITS);
    bool is_json = request->columns->items[column].type == COLUMN_JSON;
    bool may_be_joined =
        flow->nodes.items[node].type == TYPE_TEXT && !flow->nodes.items[node].domain;
    if (rational_failed(values[node]) || !(is_json || may_be_joined)) {
      TRY(set_value(&to, column, flow->nodes.items[node].type, values[node]));
      continue;
    }
    buffer text = {.arena = arena};
    (is_json ? put_node_json : put_joined)(&text, &to, node);
    NEED(buffer_string(&text));
    TRY(set_cell(&to, column, CELL_OWN, text.bytes));
  }
  return CM_OK;
}

cm_status test_compute(arena *arena, const request *request, rational *values, test *test) {
  const dataflow *flow = request->model->spec.flow;
  rational *inputs = values + flow->nodes.count;
  test_get_values(request, test, inputs);
  dataflow_evaluate(flow, inputs, values);
  return test_set_results(arena, request, values, test);
}

cm_status suite_add_steps(suite *tests, const request *request, const int64_t *steps,
                          rational *values, test **added) {
  test *fresh;
  TRY(suite_add(tests, &fresh));
  if (added)
    *added = fresh;
  TRY(test_set_steps(tests->arena, request, steps, fresh));
  return test_compute(tests->arena, request, values, fresh);
}

cm_status compute_results(arena *arena, const request *request, test *tests, size_t count) {
  const spec *spec = &request->model->spec;
  if (spec->sort == SPEC_PLAIN)
    return spec_set_effects(arena, spec, request->columns, tests, count);
  rational *values;
  ALLOC(arena, values, evaluation_size(spec->flow));
  for (size_t i = 0; i < count; i++)
    TRY(test_compute(arena, request, values, &tests[i]));
  return CM_OK;
}

uint32_t first_wrong_result(const layout *columns, const test *stated, const test *computed) {
  for (uint32_t i = 0; i < columns->count; i++)
    if (columns->items[i].expected && stated->cells[i] != CELL_NONE &&
        !cells_agree(columns, stated, computed, i))
      return i;
  return NO_INDEX;
}
