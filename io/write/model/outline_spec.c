/* A spec's outline: its statements, and the gates from which to draw its graph. */
#include "io/syntax/ceg_words.h"
#include "io/write/model/outline.h"

json_t *at_statement(const spec *spec, location where, json_t *part) {
  const index_list *continued = &spec->continued_lines;
  size_t after = 0;
  for (size_t end = continued->count; after < end;) {
    size_t middle = after + (end - after) / 2;
    if (continued->items[middle] <= where.line)
      after = middle + 1;
    else
      end = middle;
  }
  uint32_t first = where.line, last = where.line;
  for (size_t i = after; i > 0 && continued->items[i - 1] == first; i--)
    first--;
  for (size_t i = after; i < continued->count && continued->items[i] == last + 1; i++)
    last++;
  part = json_put(part, "line", json_integer(first));
  return first == last ? part : json_put(part, "lastLine", json_integer(last));
}

json_t *signal_json(const spec *spec, location where, const char *name, const char *description,
                    wire value) {
  return at_statement(spec, where,
                      json_pack("{si ss ss si}", "line", 0, "name", name, "description",
                                or_empty(description), "wire", value));
}

static json_t *targets_json(const spec *spec, const target *targets, size_t count) {
  json_t *list = json_array();
  for (const target *each = targets; count--; each++)
    list =
        json_push(list, signal_json(spec, each->where, each->name, each->description, each->value));
  return list;
}

static json_t *input_json(const input *each, buffer *phrase) {
  for (size_t k = 0; k < each->choices.count; k++) {
    buffer_text(phrase, k ? ", " : "");
    put_ceg_name(phrase, each->choices.items[k]);
  }
  if (each->choices.count == 0)
    buffer_format(phrase, "%s..%s", steps_text(each->low, each->decimals).text,
                  steps_text(each->high, each->decimals).text);
  return json_pack("{si ss so so}", "line", each->where.line, "name", each->name, "choices",
                   json_texts(&each->choices), "domain", json_take(phrase));
}

/* A comparison holds or not for a value below its constant, at it, and above it. A choice's
   constant is the choice's index. */
static json_t *comparison_json(const spec *spec, size_t index) {
  const cause *each = &spec->causes.items[index];
  return json_pack("{ss si si ss s[bbb]}", "name", each->name, "wire", cause_wire(index), "input",
                   each->input, "constant",
                   steps_text(each->constant, spec->inputs.items[each->input].decimals).text,
                   "holds", comparison_holds(each->compare, -1, 0),
                   comparison_holds(each->compare, 0, 0), comparison_holds(each->compare, 1, 0));
}

static json_t *relation_json(const relation *each) {
  return json_pack("{si ss ss ss so so sb}", "line", each->where.line, "label",
                   or_empty(each->label), "text", each->text, "condition",
                   or_empty(each->condition_text), "targets", json_texts(&each->targets), "values",
                   json_texts(&each->values), "isElse", each->is_else);
}

static json_t *definitions_json(const spec *spec) {
  json_t *list = json_array();
  for (size_t i = 0; i < spec->definitions.count; i++) {
    const definition *each = &spec->definitions.items[i];
    list = json_push(list, at_statement(spec, each->where,
                                        json_pack("{ss ss ss}", "label", or_empty(each->label),
                                                  "name", each->name, "value", each->text)));
  }
  return list;
}

static json_t *hand_test_json(const hand_test *each) {
  return json_pack("{si ss ss}", "line", each->where.line, "name", each->name, "condition",
                   each->text);
}

/* The gates up to the last effect or node. Those of constraints and tests come later. */
static size_t drawn_gates(const spec *spec) {
  size_t count = spec->relation_gates;
  for (size_t i = 0; i < spec->nodes.count; i++)
    count = MAX(count, wire_gate(spec->nodes.items[i].value) + (size_t)1);
  return count;
}

static json_t *gates_json(const spec *spec) {
  static const char *const names[] = {
      [GATE_INPUT] = "input", [GATE_AND] = "and", [GATE_OR] = "or", [GATE_XOR] = "xor"};
  json_t *list = json_array();
  for (size_t i = 0, count = drawn_gates(spec); i < count; i++) {
    const gate *each = &spec->logic.gates.items[i];
    json_t *operands = json_array();
    for (size_t k = 0; k < each->count; k++)
      operands = json_push(operands, json_integer(gate_operands(&spec->logic, each)[k]));
    list = json_push(list, json_pack("{ss so}", "op", names[each->op], "operands", operands));
  }
  return list;
}

typedef struct fanin_search {
  const circuit *logic;
  size_t drawn;
  uint32_t *seen_by; /* for each gate, the last search that reached it, from 1 */
  uint32_t *queue;
  uint32_t number;
} fanin_search;

/* The drawn gates that a constraint reads. */
static json_t *members_json(fanin_search *search, wire holds) {
  json_t *list = json_array();
  size_t count = 0;
  search->queue[count++] = wire_gate(holds);
  search->seen_by[wire_gate(holds)] = ++search->number;
  for (size_t next = 0; next < count; next++) {
    if (search->queue[next] < search->drawn) {
      list = json_push(list, json_integer(search->queue[next]));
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
  return list;
}

static json_t *constraint_json(const spec *spec, location where, const char *label,
                               const char *text, json_t *gates) {
  return at_statement(spec, where,
                      json_pack("{si ss ss so}", "line", 0, "label", or_empty(label), "text", text,
                                "gates", gates));
}

/* Masks stand among the constraints, as they do in textbooks, and so do COMPLETE lines. Neither
   has gates of its own to draw. */
static json_t *constraints_json(const spec *spec, arena *scratch) {
  size_t gates = spec->logic.gates.count;
  fanin_search search = {&spec->logic, drawn_gates(spec),
                         .seen_by = arena_alloc(scratch, gates, sizeof *search.seen_by),
                         .queue = arena_alloc(scratch, gates, sizeof *search.queue)};
  if (!search.seen_by || !search.queue)
    return NULL;
  json_t *list = json_array();
  for (size_t i = 0; i < spec->constraints.count; i++) {
    const constraint *each = &spec->constraints.items[i];
    if (each->text)
      list = json_push(list,
                       constraint_json(spec, each->where, each->label, each->text,
                                       spec->sort == SPEC_PLAIN ? members_json(&search, each->holds)
                                                                : json_array()));
  }
  for (size_t i = 0; i < spec->masks.count; i++) {
    const relation *each = &spec->masks.items[i];
    list =
        json_push(list, constraint_json(spec, each->where, each->label, each->text, json_array()));
  }
  for (size_t i = 0; i < spec->complete_lines.count; i++) {
    const complete_line *each = &spec->complete_lines.items[i];
    list =
        json_push(list, constraint_json(spec, each->where, each->label, each->text, json_array()));
  }
  return list;
}

static json_t *put_plain_parts(json_t *parts, const spec *spec, buffer *phrase) {
  json_t *causes = json_array(), *comparisons = json_array(), *inputs = json_array();
  for (size_t i = 0; i < spec->causes.count; i++) {
    const cause *each = &spec->causes.items[i];
    if (each->input == NO_INDEX)
      causes = json_push(
          causes, signal_json(spec, each->where, each->name, each->description, cause_wire(i)));
    else
      comparisons = json_push(comparisons, comparison_json(spec, i));
  }
  for (size_t i = 0; i < spec->inputs.count; i++) {
    const input *each = &spec->inputs.items[i];
    inputs = json_push(inputs, at_statement(spec, each->where, input_json(each, phrase)));
  }
  parts = json_put(json_put(parts, "causes", causes), "comparisons", comparisons);
  parts = json_put(json_put(parts, "inputs", inputs), "outputs", json_array());
  parts = json_put(parts, "effects", targets_json(spec, spec->effects.items, spec->effects.count));
  parts = json_put(parts, "nodes", targets_json(spec, spec->nodes.items, spec->nodes.count));
  return json_put(parts, "gates", gates_json(spec));
}

json_t *outline_spec(const spec *spec, buffer *phrase) {
  json_t *parts = json_pack("{ss}", "kind", "spec"), *relations = json_array(),
         *tests = json_array();
  for (size_t i = 0; i < spec->relations.count; i++) {
    const relation *each = &spec->relations.items[i];
    relations = json_push(relations, at_statement(spec, each->where, relation_json(each)));
  }
  for (size_t i = 0; i < spec->hand_tests.count; i++) {
    const hand_test *each = &spec->hand_tests.items[i];
    tests = json_push(tests, at_statement(spec, each->where, hand_test_json(each)));
  }
  bool is_plain = spec->sort == SPEC_PLAIN;
  parts = is_plain ? put_plain_parts(parts, spec, phrase) : parts;
  parts = json_put(json_put(parts, "relations", relations), "tests", tests);
  parts = json_put(parts, "constraints", constraints_json(spec, phrase->arena));
  parts = json_put(json_put(parts, "lets", definitions_json(spec)), "uses", uses_json(&spec->uses));
  return is_plain ? parts : put_flow_parts(parts, spec, phrase);
}
