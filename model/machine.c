#include "model/machine.h"

#include <inttypes.h>

#include "base/bits.h"
#include "model/term.h"

bool range_units(const value_range *range, const char *text, int64_t *units) {
  const char *point = text + strcspn(text, "."), *digit = point + (*point == '.');
  if (!slice_to_integer((slice){text, (size_t)(point - text)}, units))
    return false;
  for (unsigned place = 0; place < range->decimals; place++) {
    int64_t value = *digit ? *digit++ - '0' : 0;
    if (value < 0 || value > 9 || __builtin_mul_overflow(*units, 10, units) ||
        __builtin_add_overflow(*units, *text == '-' ? -value : value, units))
      return false;
  }
  return *units != INT64_MIN && !digit[strspn(digit, "0")];
}

const char *range_text(arena *arena, const value_range *range, int64_t units) {
  char *digits =
      text_format(arena, "%0*" PRId64, (int)range->decimals + 1, units < 0 ? -units : units);
  int whole = digits ? (int)(strlen(digits) - range->decimals) : 0;
  return digits ? text_format(arena, "%s%.*s%s%s", units < 0 ? "-" : "", whole, digits,
                              range->decimals ? "." : "", digits + whole)
                : NULL;
}

cm_status machine_layout(arena *arena, const machine *machine, layout *columns) {
  for (size_t i = 0; i < machine->variables.count; i++) {
    const variable *data = &machine->variables.items[i];
    column shown = {.name = data->name, .type = COLUMN_TEXT, .value_count = data->values.count};
    for (size_t value = 0; value < data->values.count; value++)
      PUSH(arena, shown.entries, (entry){.text = data->values.items[value], .value = (cell)value});
    PUSH(arena, *columns, shown);
  }
  return CM_OK;
}

cm_status machine_start(job *job, const machine *machine, const char *name, uint32_t *start) {
  *start = machine->entry;
  if (!name || (machine->entry_alias && strcmp(machine->entry_alias, name) == 0))
    return CM_OK;
  for (*start = 0; *start < machine->states.count; ++*start)
    if (strcmp(machine->states.items[*start].name, name) == 0)
      return CM_OK;
  nearest guess = {.wanted = slice_of(name)};
  for (size_t i = 0; i < machine->states.count; i++)
    nearest_offer(&guess, machine->states.items[i].name);
  return invalid(job, NOWHERE, "--start names '%s', which is no state of the machine%s", name,
                 nearest_hint(job->arena, &guess));
}

bool machine_has_exits(const machine *machine) {
  for (size_t i = 0; i < machine->states.count; i++)
    if (machine->states.items[i].exit)
      return true;
  return false;
}

bool machine_has_conditions(const machine *machine) {
  for (size_t i = 0; i < machine->transitions.count; i++)
    if (machine->transitions.items[i].condition)
      return true;
  return false;
}

bool transition_has_tags(const transition *step) {
  return (step->source && step->source->tags.count) || (step->self && step->self->tags.count) ||
         (step->target && step->target->tags.count);
}

void machine_settle_outputs(machine *machine) {
  transition *steps = machine->transitions.items;
  for (size_t i = 0; i < machine->transitions.count; i++)
    machine->mealy |= steps[i].output != NULL;
  for (size_t i = 0; machine->mealy && i < machine->transitions.count; i++)
    steps[i].output = steps[i].output ? steps[i].output : "";
}

const term *guard_negation(arena *arena, const term *guard) {
  if (guard->op == TERM_NOT)
    return guard->left;
  term negation = {.op = TERM_NOT, .left = guard};
  if (term_compares(guard))
    negation = (term){comparison_negation(guard->op), .left = guard->left, .right = guard->right};
  return arena_copy(arena, &negation, 1, sizeof negation);
}

const term *guard_conjunction(arena *arena, const term *const *guards, size_t count) {
  if (count == 1)
    return guards[0];
  size_t half = count - count / 2;
  term both = {TERM_AND, .left = guard_conjunction(arena, guards, half),
               .right = guard_conjunction(arena, guards + half, count - half)};
  return both.left && both.right ? arena_copy(arena, &both, 1, sizeof both) : NULL;
}

void put_premise(buffer *out, const char *words, bool holds, bool alone) {
  bool bracketed = holds ? !alone && (strstr(words, " or ") || strstr(words, "||"))
                         : strpbrk(words, " <>=&|") != NULL;
  buffer_format(out, "%s%s%s%s%s", out->size ? " and " : "", holds ? "" : "not ",
                bracketed ? "(" : "", words, bracketed ? ")" : "");
}

void put_transition_name(buffer *out, const machine *machine, uint32_t index) {
  const transition *step = &machine->transitions.items[index];
  buffer_format(out, "%s -> %s%s%s", machine->states.items[step->from].name,
                machine->states.items[step->to].name, *step->action ? ": " : "", step->action);
  if (step->condition)
    buffer_format(out, " [%s]", step->condition);
  buffer_text(out, step->refused ? ", refused" : "");
}

const char *transition_text(arena *arena, const machine *machine, uint32_t index) {
  buffer text = {.arena = arena};
  put_transition_name(&text, machine, index);
  return buffer_string(&text);
}

cm_status machine_edges(arena *arena, const machine *machine, const char ***edges) {
  size_t count = machine->transitions.count;
  ALLOC(arena, *edges, machine_step_count(machine));
  struct arena *scratch = arena_child(arena);
  NEED(scratch);
  uint32_t *twins;
  ALLOC(scratch, twins, count);
  bool any = false;
  map looks = {.arena = scratch};
  buffer key = {.arena = scratch};
  for (uint32_t i = 0; i < count; i++) {
    const transition *step = &machine->transitions.items[i];
    (*edges)[i] = step->edge;
    any |= step->edge != NULL;
    if (step->edge)
      continue;
    key.size = 0;
    buffer_add(&key, (uint32_t[]){step->from, step->to}, 2 * sizeof(uint32_t));
    buffer_add(&key, step->action, strlen(step->action) + 1);
    buffer_format(&key, "%s%c%s", step->condition ? step->condition : "", '\0',
                  step->output ? step->output : "");
    TRY(buffer_status(&key));
    uint32_t first = i;
    TRY(map_intern(&looks, (slice){key.bytes, key.size}, &first));
    if (++twins[first] > 1) {
      any = true;
      (*edges)[first] = "#1";
      NEED((*edges)[i] = text_format(arena, "#%" PRIu32, twins[first]));
    }
  }
  arena_free(scratch);
  *edges = any ? *edges : NULL;
  return CM_OK;
}

/* `entered` has, for each function, the last `turn` in which its calls were looked at. */
static void mark_call(const machine *machine, const call *made, uint32_t *entered, uint32_t turn,
                      uint64_t *used) {
  for (size_t i = 0; i < made->arguments.count; i++)
    term_mark(&made->arguments.items[i], TERM_VARIABLE, used);
  if (!made->function || entered[made->callee] == turn)
    return;
  entered[made->callee] = turn;
  const routine *function = &machine->functions.items[made->callee];
  for (size_t i = 0; i < function->calls.count; i++)
    mark_call(machine, &function->calls.items[i], entered, turn, used);
}

cm_status machine_uses(arena *arena, const machine *machine, uint64_t **uses) {
  size_t words = words_for(machine->variables.count);
  uint32_t *entered;
  ALLOC(arena, *uses, machine_step_count(machine) * words);
  ALLOC(arena, entered, machine->functions.count);
  for (uint32_t i = 0; words && i < machine_step_count(machine); i++) {
    const transition *step = &machine->transitions.items[i];
    uint64_t *used = *uses + i * words;
    term_mark(step->guard, TERM_VARIABLE, used);
    for (size_t j = 0; j < step->commands.count; j++) {
      term_mark(step->commands.items[j].value, TERM_VARIABLE, used);
      mark_call(machine, &step->commands.items[j].call, entered, i + 1, used);
    }
  }
  return CM_OK;
}

typedef struct expansion {
  arena *arena;
  const layout *columns;
  const cell *shown;
  valuation now;
  uint32_t step;
  token_call_list *calls;
} expansion;

/* `given` holds the arguments of the function that makes the call. */
static const char *argument_text(const expansion *in, const term *argument, const char **given) {
  int64_t number = argument->number;
  if (argument->op == TERM_PARAMETER)
    return given ? given[number] : "";
  if (argument->op == TERM_VARIABLE)
    return column_text(&in->columns->items[number], in->shown[number]);
  if (argument->op == TERM_COUNTER) {
    bool boolean = in->now.machine->counters.items[number].boolean;
    number = in->now.counters[number];
    if (boolean)
      return number ? "true" : "false";
  } else if (argument->text) {
    return argument->text;
  }
  return text_format(in->arena, "%" PRId64, number);
}

static cm_status expand(expansion *in, const call *made, const char **given) {
  const char **arguments;
  ALLOC(in->arena, arguments, made->arguments.count);
  for (size_t i = 0; i < made->arguments.count; i++)
    NEED(arguments[i] = argument_text(in, &made->arguments.items[i], given));
  if (!made->function) {
    PUSH(in->arena, *in->calls, (token_call){made->callee, in->step, arguments});
    return CM_OK;
  }
  const routine *function = &in->now.machine->functions.items[made->callee];
  for (size_t i = 0; i < function->calls.count; i++)
    TRY(expand(in, &function->calls.items[i], arguments));
  return CM_OK;
}

cm_status machine_calls(arena *arena, const machine *machine, const layout *columns,
                        const test *test, token_call_list *calls) {
  cell *values;
  ALLOC(arena, values, machine->variables.count);
  for (size_t i = 0; i < machine->variables.count; i++)
    values[i] = column_value(&columns->items[i], test->cells[i]);
  expansion in = {arena, columns, test->cells, {.machine = machine, .values = values}, 0, calls};
  ALLOC(arena, in.now.counters, machine->counters.count);
  valuation_reset(&in.now);
  for (; in.step < test->step_count; in.step++) {
    const transition *taken = &machine->transitions.items[test->steps[in.step]];
    for (size_t i = 0; i < taken->commands.count; i++) {
      const command *next = &taken->commands.items[i];
      datum result;
      if (!next->value)
        TRY(expand(&in, &next->call, NULL));
      else if (term_evaluate(&in.now, next->value, &result))
        in.now.counters[next->counter] = result.number;
    }
  }
  return CM_OK;
}
