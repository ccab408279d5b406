#include "io/write/model/formula.h"

#include "base/limits.h"

/* The values of all terms, and the gates visited, that one model may take. */
enum { MOST_WORK = 1 << 25 };

/* A subject that is no parameter. */
enum { SEVERAL = LIMIT_PARAMETERS, CONSTANT };

struct formula_maker {
  job *job;
  arena *arena;
  const params *model;
  uint32_t *subject; /* for each gate, the one parameter that it depends on */
  uint64_t **values; /* for each such gate, where it holds; made on demand */
  uint32_t *input_value;
  location where;
  size_t work;
};

static size_t size_of(const formula_maker *maker, uint32_t parameter) {
  return maker->model->parameters.items[parameter].values.count;
}

static void find_subjects(formula_maker *maker) {
  const params *model = maker->model;
  maker->subject[0] = CONSTANT;
  for (uint32_t p = 0; p < model->parameters.count; p++)
    for (uint32_t v = 0; v < size_of(maker, p); v++) {
      wire holds = params_holds(model, p, v);
      maker->subject[wire_gate(holds)] = p;
      if (!wire_negated(holds))
        maker->input_value[wire_gate(holds)] = v;
    }
  for (size_t g = 1; g < model->logic.gates.count; g++) {
    const gate *each = &model->logic.gates.items[g];
    if (each->op == GATE_INPUT)
      continue;
    uint32_t subject = CONSTANT;
    for (size_t o = 0; o < each->count; o++) {
      uint32_t other = maker->subject[wire_gate(gate_operands(&model->logic, each)[o])];
      subject = subject == CONSTANT || subject == other ? other
                : other == CONSTANT                     ? subject
                                                        : SEVERAL;
    }
    maker->subject[g] = subject;
  }
}

cm_status formula_open(job *job, arena *arena, const params *model, formula_maker **opened) {
  formula_maker *maker;
  ALLOC(arena, maker, 1);
  *maker = (formula_maker){.job = job, .arena = arena, .model = model};
  ALLOC(arena, maker->subject, model->logic.gates.count);
  ALLOC(arena, maker->values, model->logic.gates.count);
  ALLOC(arena, maker->input_value, model->logic.gates.count);
  find_subjects(maker);
  *opened = maker;
  return CM_OK;
}

static cm_status spend(formula_maker *maker, size_t work) {
  maker->work += work;
  if (maker->work <= MOST_WORK)
    return CM_OK;
  return refuse(maker->job, maker->where,
                "written out, the constraints would name over %s values; simplify this one",
                grouped(MOST_WORK).text);
}

/* ---- Terms --------------------------------------------------------------------------------- */

/* A constant has one word, which stands for all. */
static uint64_t word_of(const formula_maker *maker, wire signal, size_t word) {
  uint32_t g = wire_gate(signal);
  uint64_t plain = maker->values[g][maker->subject[g] == CONSTANT ? 0 : word];
  return wire_negated(signal) ? ~plain : plain;
}

static cm_status evaluate(formula_maker *maker, uint32_t g) {
  const circuit *logic = &maker->model->logic;
  const gate *each = &logic->gates.items[g];
  size_t words = maker->subject[g] == CONSTANT ? 1 : words_for(size_of(maker, maker->subject[g]));
  TRY(spend(maker, words));
  uint64_t *values;
  ALLOC(maker->arena, values, words);
  maker->values[g] = values;
  if (g && each->op == GATE_INPUT)
    bit_set(values, maker->input_value[g]);
  for (size_t w = 0; w < words && g && each->op != GATE_INPUT; w++) {
    values[w] = each->op == GATE_AND ? UINT64_MAX : 0;
    for (size_t o = 0; o < each->count; o++) {
      uint64_t operand = word_of(maker, gate_operands(logic, each)[o], w);
      values[w] = each->op == GATE_AND  ? values[w] & operand
                  : each->op == GATE_OR ? values[w] | operand
                                        : values[w] ^ operand;
    }
  }
  return CM_OK;
}

static cm_status evaluate_cone(formula_maker *maker, uint32_t top) {
  const circuit *logic = &maker->model->logic;
  index_list pending = {0};
  PUSH(maker->arena, pending, top);
  while (pending.count) {
    size_t depth = pending.count;
    uint32_t g = pending.items[depth - 1];
    const gate *each = &logic->gates.items[g];
    for (size_t o = 0; o < each->count && !maker->values[g]; o++)
      if (!maker->values[wire_gate(gate_operands(logic, each)[o])])
        PUSH(maker->arena, pending, wire_gate(gate_operands(logic, each)[o]));
    if (pending.count > depth)
      continue;
    pending.count--;
    if (!maker->values[g])
      TRY(evaluate(maker, g));
  }
  return CM_OK;
}

static cm_status make_term(formula_maker *maker, wire holds, formula *made) {
  uint32_t subject = maker->subject[wire_gate(holds)];
  *made = (formula){.kind = FORMULA_TERM, .parameter = subject == CONSTANT ? 0 : subject};
  TRY(evaluate_cone(maker, wire_gate(holds)));
  size_t size = size_of(maker, made->parameter);
  uint64_t *values;
  ALLOC(maker->arena, values, words_for(size));
  for (size_t w = 0; w < words_for(size); w++) {
    values[w] = word_of(maker, holds, w) & low_ones(size - w * WORD_BITS);
    made->value_count += count_ones(values[w]);
  }
  made->values = values;
  return spend(maker, words_for(size) + MIN(made->value_count, size - made->value_count));
}

/* ---- Trees --------------------------------------------------------------------------------- */

static cm_status make(formula_maker *maker, wire holds, size_t depth, formula *made);

static cm_status add_part(formula_maker *maker, formula *whole, const formula *part) {
  if (part->kind != whole->kind)
    PUSH(maker->arena, whole->parts, *part);
  for (size_t p = 0; part->kind == whole->kind && p < part->parts.count; p++)
    PUSH(maker->arena, whole->parts, part->parts.items[p]);
  return CM_OK;
}

/* The parity of the wires is `odd`: with each parity of one half, the fitting one of the other. */
static cm_status make_parity(formula_maker *maker, const wire *wires, size_t count, bool odd,
                             size_t depth, formula *made) {
  if (count == 1)
    return make(maker, wire_is(wires[0], odd), depth, made);
  *made = (formula){.kind = FORMULA_ALL};
  size_t half = count / 2;
  for (int first_odd = 0; first_odd < 2; first_odd++) {
    formula either = {.kind = FORMULA_ANY}, first, second;
    TRY(make_parity(maker, wires, half, !first_odd, depth + 2, &first));
    TRY(make_parity(maker, wires + half, count - half, odd != first_odd, depth + 2, &second));
    TRY(add_part(maker, &either, &first));
    TRY(add_part(maker, &either, &second));
    TRY(add_part(maker, made, &either));
  }
  return CM_OK;
}

static formula_kind kind_of(const formula_maker *maker, wire holds) {
  gate_op op = maker->model->logic.gates.items[wire_gate(holds)].op;
  if (maker->subject[wire_gate(holds)] != SEVERAL || op == GATE_XOR)
    return FORMULA_TERM;
  return (op == GATE_AND) != wire_negated(holds) ? FORMULA_ALL : FORMULA_ANY;
}

static cm_status make(formula_maker *maker, wire holds, size_t depth, formula *made) {
  const circuit *logic = &maker->model->logic;
  const gate *top = &logic->gates.items[wire_gate(holds)];
  if (depth > LIMIT_NESTING)
    return refuse(maker->job, maker->where,
                  "written out, this would nest over %d brackets deep; simplify it", LIMIT_NESTING);
  if (maker->subject[wire_gate(holds)] != SEVERAL)
    return make_term(maker, holds, made);
  if (top->op == GATE_XOR)
    return make_parity(maker, gate_operands(logic, top), top->count, !wire_negated(holds), depth,
                       made);
  *made = (formula){.kind = kind_of(maker, holds)};
  wire_list pending = {0};
  PUSH(maker->arena, pending, holds);
  while (pending.count) {
    wire next = pending.items[--pending.count];
    TRY(spend(maker, 1));
    if (kind_of(maker, next) == made->kind) {
      const gate *chained = &logic->gates.items[wire_gate(next)];
      for (size_t o = chained->count; o--;)
        PUSH(maker->arena, pending, wire_is(gate_operands(logic, chained)[o], !wire_negated(next)));
      continue;
    }
    formula part;
    TRY(make(maker, next, depth + 1, &part));
    TRY(add_part(maker, made, &part));
  }
  return CM_OK;
}

cm_status formula_of(formula_maker *maker, wire holds, location where, formula *made) {
  /* Even a constant is written as a term on some parameter. */
  if (!maker->model->parameters.count)
    return invalid(maker->job, where, "there is a constraint but no parameter; declare one");
  maker->where = where;
  TRY(job_poll(maker->job));
  return make(maker, holds, 0, made);
}

static void put_within(buffer *out, const params *model, const dialect *language,
                       const formula *tree, formula_kind within) {
  if (tree->kind == FORMULA_TERM) {
    language->put_membership(out, &model->parameters.items[tree->parameter], tree, within);
    return;
  }
  buffer_text(out, within == FORMULA_TERM ? "" : "(");
  for (size_t p = 0; p < tree->parts.count; p++) {
    if (p)
      buffer_text(out, tree->kind == FORMULA_ALL ? language->and_word : language->or_word);
    put_within(out, model, language, &tree->parts.items[p], tree->kind);
  }
  buffer_text(out, within == FORMULA_TERM ? "" : ")");
}

void put_formula(buffer *out, const params *model, const dialect *language, const formula *tree) {
  put_within(out, model, language, tree, FORMULA_TERM);
}
