/* A spec's outline: its statements, and the gates from which to draw its graph. */
#include "io/read/spec/ceg/ceg.h"
#include "io/write/model/outline.h"

static void put_signal(outline *json, location where, const char *name, const char *description,
                       wire value) {
  outline_statement(json, where);
  outline_text(json, "name", name);
  outline_text(json, "description", description);
  outline_number(json, "wire", value);
  outline_close(json, '}');
}

static void put_targets(outline *json, const char *key, const target *targets, size_t count) {
  outline_open(json, key, '[');
  for (const target *each = targets; count--; each++)
    put_signal(json, each->where, each->name, each->description, each->value);
  outline_close(json, ']');
}

static void put_causes(outline *json, const spec *spec) {
  outline_open(json, "causes", '[');
  for (size_t i = 0; i < spec->causes.count; i++) {
    const cause *each = &spec->causes.items[i];
    if (each->input == NO_INDEX)
      put_signal(json, each->where, each->name, each->description, cause_wire(i));
  }
  outline_close(json, ']');
}

static void put_inputs(outline *json, const spec *spec) {
  outline_open(json, "inputs", '[');
  for (size_t i = 0; i < spec->inputs.count; i++) {
    const input *each = &spec->inputs.items[i];
    outline_statement(json, each->where);
    outline_text(json, "name", each->name);
    outline_texts(json, "choices", &each->choices);
    for (size_t k = 0; k < each->choices.count; k++) {
      buffer_text(&json->phrase, k ? ", " : "");
      put_ceg_name(&json->phrase, each->choices.items[k]);
    }
    if (each->choices.count == 0)
      buffer_format(&json->phrase, "%s..%s", steps_text(each->low, each->decimals).text,
                    steps_text(each->high, each->decimals).text);
    outline_phrase(json, "domain");
    outline_close(json, '}');
  }
  outline_close(json, ']');
}

/* A comparison holds or not for a value below its constant, at it, and above it. A choice's
   constant is the choice's index. */
static void put_comparisons(outline *json, const spec *spec) {
  outline_open(json, "comparisons", '[');
  for (size_t i = 0; i < spec->causes.count; i++) {
    const cause *each = &spec->causes.items[i];
    if (each->input == NO_INDEX)
      continue;
    outline_open(json, NULL, '{');
    outline_text(json, "name", each->name);
    outline_number(json, "wire", cause_wire(i));
    outline_number(json, "input", each->input);
    outline_text(json, "constant",
                 steps_text(each->constant, spec->inputs.items[each->input].decimals).text);
    outline_open(json, "holds", '[');
    for (int side = -1; side <= 1; side++)
      outline_flag(json, NULL, comparison_holds(each->compare, side, 0));
    outline_close(json, ']');
    outline_close(json, '}');
  }
  outline_close(json, ']');
}

static void open_labelled(outline *json, location where, const char *label, const char *text) {
  outline_statement(json, where);
  outline_text(json, "label", label);
  outline_text(json, "text", text);
}

static void put_relations(outline *json, const spec *spec) {
  outline_open(json, "relations", '[');
  for (size_t i = 0; i < spec->relations.count; i++) {
    const relation *each = &spec->relations.items[i];
    open_labelled(json, each->where, each->label, each->text);
    outline_text(json, "condition", each->condition_text);
    outline_texts(json, "targets", &each->targets);
    outline_close(json, '}');
  }
  outline_close(json, ']');
}

static void put_hand_tests(outline *json, const spec *spec) {
  outline_open(json, "tests", '[');
  for (size_t i = 0; i < spec->hand_tests.count; i++) {
    const hand_test *each = &spec->hand_tests.items[i];
    outline_statement(json, each->where);
    outline_text(json, "name", each->name);
    outline_text(json, "condition", each->text);
    outline_close(json, '}');
  }
  outline_close(json, ']');
}

/* The gates up to the last effect or node. Those of constraints and tests come later. */
static size_t drawn_gates(const spec *spec) {
  size_t count = spec->relation_gates;
  for (size_t i = 0; i < spec->nodes.count; i++)
    count = MAX(count, wire_gate(spec->nodes.items[i].value) + (size_t)1);
  return count;
}

static void put_gates(outline *json, const spec *spec) {
  static const char *const names[] = {
      [GATE_INPUT] = "input", [GATE_AND] = "and", [GATE_OR] = "or", [GATE_XOR] = "xor"};
  outline_open(json, "gates", '[');
  for (size_t i = 0, count = drawn_gates(spec); i < count; i++) {
    const gate *each = &spec->logic.gates.items[i];
    outline_open(json, NULL, '{');
    outline_text(json, "op", names[each->op]);
    outline_open(json, "operands", '[');
    for (size_t k = 0; k < each->count; k++)
      outline_number(json, NULL, gate_operands(&spec->logic, each)[k]);
    outline_close(json, ']');
    outline_close(json, '}');
  }
  outline_close(json, ']');
}

typedef struct walk {
  const circuit *logic;
  size_t drawn;
  uint32_t *seen_by; /* for each gate, the last walk that reached it, from 1 */
  uint32_t *queue;
  uint32_t number;
} walk;

/* The drawn gates that a constraint reads. */
static void put_members(outline *json, walk *search, wire holds) {
  size_t count = 0;
  search->queue[count++] = wire_gate(holds);
  search->seen_by[wire_gate(holds)] = ++search->number;
  for (size_t next = 0; next < count; next++) {
    if (search->queue[next] < search->drawn) {
      outline_number(json, NULL, search->queue[next]);
      continue;
    }
    const gate *each = &search->logic->gates.items[search->queue[next]];
    for (size_t k = 0; k < each->count; k++) {
      uint32_t operand = wire_gate(gate_operands(search->logic, each)[k]);
      if (search->seen_by[operand] != search->number)
        search->queue[count++] = operand;
      search->seen_by[operand] = search->number;
    }
  }
}

/* Masks stand among the constraints, as they do in textbooks; their gates are in the circuit. */
static cm_status put_constraints(outline *json, arena *scratch, const spec *spec) {
  walk search = {.logic = &spec->logic, .drawn = drawn_gates(spec)};
  ALLOC(scratch, search.seen_by, spec->logic.gates.count);
  ALLOC(scratch, search.queue, spec->logic.gates.count);
  outline_open(json, "constraints", '[');
  for (size_t i = 0; i < spec->constraints.count; i++) {
    const constraint *each = &spec->constraints.items[i];
    if (!each->text)
      continue;
    open_labelled(json, each->where, each->label, each->text);
    outline_open(json, "gates", '[');
    put_members(json, &search, each->holds);
    outline_close(json, ']');
    outline_close(json, '}');
  }
  for (size_t i = 0; i < spec->masks.count; i++) {
    const relation *each = &spec->masks.items[i];
    open_labelled(json, each->where, each->label, each->text);
    outline_texts(json, "gates", &(text_list){0});
    outline_close(json, '}');
  }
  outline_close(json, ']');
  return CM_OK;
}

cm_status outline_spec(outline *json, arena *scratch, const spec *spec) {
  outline_text(json, "kind", "spec");
  put_causes(json, spec);
  put_inputs(json, spec);
  put_comparisons(json, spec);
  put_targets(json, "effects", spec->effects.items, spec->effects.count);
  put_targets(json, "nodes", spec->nodes.items, spec->nodes.count);
  put_relations(json, spec);
  put_hand_tests(json, spec);
  put_gates(json, spec);
  return put_constraints(json, scratch, spec);
}
