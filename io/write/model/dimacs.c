/* A parameter model as DIMACS CNF. A parameter with the values 0 and 1 is one variable, and any
   other has a variable for each value. There are no further ones, so the solutions are the rows. */
#include "io/formats.h"
#include "io/write/escape.h"
#include "io/write/model/features.h"
#include "io/write/model/formula.h"

enum { MOST_LITERALS = 1 << 24 };

/* Clauses one after another, each ending in 0. */
typedef struct clauses {
  LIST(int32_t) literals;
  size_t count;
} clauses;

typedef struct cnf_maker {
  job *job;
  const params *model;
  int32_t *first_variable;
  size_t literals;
  location where;
} cnf_maker;

static bool is_switch(const parameter *checked) {
  return checked->values.count == 2 && strcmp(checked->values.items[0].names.items[0], "0") == 0 &&
         strcmp(checked->values.items[1].names.items[0], "1") == 0;
}

static int32_t literal_of(const cnf_maker *maker, size_t p, size_t v) {
  if (is_switch(&maker->model->parameters.items[p]))
    return v ? maker->first_variable[p] : -maker->first_variable[p];
  return maker->first_variable[p] + (int32_t)v;
}

/* 0 ends the clause. */
static cm_status add(cnf_maker *maker, clauses *made, int32_t literal) {
  if (++maker->literals > MOST_LITERALS)
    return refuse(maker->job, maker->where,
                  "as clauses, the model would take over %s literals; simplify this line",
                  grouped(MOST_LITERALS).text);
  PUSH(maker->job->arena, made->literals, literal);
  made->count += !literal;
  return CM_OK;
}

static cm_status add_term(cnf_maker *maker, const formula *term, clauses *made) {
  size_t size = maker->model->parameters.items[term->parameter].values.count;
  bool all_but_one = term->value_count + 1 == size && size > 2;
  for (size_t v = 0; v < size; v++)
    if (bit_get(term->values, v) != all_but_one)
      TRY(add(maker, made, literal_of(maker, term->parameter, v) * (all_but_one ? -1 : 1)));
  return add(maker, made, 0);
}

static cm_status add_open(cnf_maker *maker, const int32_t *clause, clauses *made) {
  for (; *clause; clause++)
    TRY(add(maker, made, *clause));
  return CM_OK;
}

/* One or the other: each clause of `a` joined with each of `b`. */
static cm_status add_product(cnf_maker *maker, const clauses *a, const clauses *b, clauses *made) {
  for (size_t i = 0; i < a->literals.count; i++)
    for (size_t j = 0; j < b->literals.count && (!i || !a->literals.items[i - 1]); j++)
      if (!j || !b->literals.items[j - 1]) {
        TRY(add_open(maker, a->literals.items + i, made));
        TRY(add_open(maker, b->literals.items + j, made));
        TRY(add(maker, made, 0));
      }
  return CM_OK;
}

static cm_status add_formula(cnf_maker *maker, const formula *tree, clauses *made);

/* By halves, so that a long clause is copied only a few times. */
static cm_status add_any(cnf_maker *maker, const formula *parts, size_t count, clauses *made) {
  if (count == 1)
    return add_formula(maker, parts, made);
  clauses first = {0}, second = {0};
  TRY(add_any(maker, parts, count / 2, &first));
  TRY(add_any(maker, parts + count / 2, count - count / 2, &second));
  TRY(add_product(maker, &first, &second, made));
  return CM_OK;
}

static cm_status add_formula(cnf_maker *maker, const formula *tree, clauses *made) {
  if (tree->kind == FORMULA_TERM)
    return add_term(maker, tree, made);
  if (tree->kind == FORMULA_ANY)
    return add_any(maker, tree->parts.items, tree->parts.count, made);
  for (size_t p = 0; p < tree->parts.count; p++)
    TRY(add_formula(maker, &tree->parts.items[p], made));
  return CM_OK;
}

static cm_status add_exactly_one(cnf_maker *maker, int32_t first, int32_t end, clauses *made) {
  for (int32_t a = first; a < end; a++)
    TRY(add(maker, made, a));
  TRY(add(maker, made, 0));
  for (int32_t a = first; a < end; a++)
    for (int32_t b = a + 1; b < end; b++) {
      TRY(add_open(maker, (int32_t[]){-a, -b, 0}, made));
      TRY(add(maker, made, 0));
    }
  return CM_OK;
}

/* Returns how many variables the parameter takes. */
static int32_t put_names(buffer *out, const parameter *named, int32_t first) {
  int32_t count = is_switch(named) ? 1 : (int32_t)named->values.count;
  for (int32_t v = 0; v < count; v++) {
    buffer_format(out, "c %d ", first + v);
    put_plain(out, named->name);
    if (!is_switch(named)) {
      buffer_char(out, '=');
      put_plain(out, named->values.items[v].names.items[0]);
    }
    buffer_char(out, '\n');
  }
  return count;
}

cm_status write_dimacs(const request *request, buffer *out) {
  const params *model = &request->model->params;
  cnf_maker maker = {.job = request->job, .model = model};
  TRY(require_features(maker.job, model, "DIMACS", 0));
  ALLOC(maker.job->arena, maker.first_variable, model->parameters.count);
  clauses made = {0};
  int32_t next = 1;
  for (size_t p = 0; p < model->parameters.count; p++) {
    maker.where = model->parameters.items[p].where;
    maker.first_variable[p] = next;
    next += put_names(out, &model->parameters.items[p], next);
    if (!is_switch(&model->parameters.items[p]))
      TRY(add_exactly_one(&maker, maker.first_variable[p], next, &made));
  }
  formula_maker *formulas;
  TRY(formula_open(maker.job, maker.job->arena, model, &formulas));
  for (size_t c = 0; c < model->constraints.count; c++) {
    formula tree;
    maker.where = model->constraints.items[c].where;
    TRY(formula_of(formulas, model->constraints.items[c].holds, maker.where, &tree));
    TRY(add_formula(&maker, &tree, &made));
  }
  buffer_format(out, "p cnf %d %zu\n", next - 1, made.count);
  for (size_t i = 0; i < made.literals.count; i++)
    buffer_format(out, "%d%c", made.literals.items[i], made.literals.items[i] ? ' ' : '\n');
  return buffer_status(out);
}
