/* Parameters that nothing constrains are a factor each. The others are counted by their decision
   diagram if it is small, by bucket elimination if they are few, and else by a search that splits
   them into independent components. */
#include "kernel/params/count/count.h"

#include "base/phase.h"
#include "kernel/logic/model_count.h"
#include "kernel/params/count/bucket_count.h"
#include "kernel/params/row_solver.h"
#include "kernel/params/strategies.h"
#include "kernel/params/tree.h"

enum {
  QUICK_STEPS = 1 << 18,    /* of a first diagram, which does for most models */
  BUCKET_ENTRIES = 1 << 29, /* of bucket elimination: a few seconds */
  SEARCH_STEPS = 3 << 28,   /* of the search: a few seconds */
  LONG_STEPS = 1 << 23,     /* of a last diagram, for models that do not fall apart */
  RECOUNT_STEPS = 1 << 22,  /* of the search, where it only checks a short stream */
};

/* Multiplies by words, since a product of many small factors would take quadratic time. */
static cm_status multiply_sizes(arena *arena, const params *model, const bool *left_out,
                                natural *product) {
  uint64_t factor = 1;
  for (size_t p = 0; p < model->parameters.count; p++) {
    if (model->parameters.items[p].result || (left_out && left_out[p]))
      continue;
    if (factor > UINT64_MAX / CELL_NONE) {
      TRY(natural_multiply_word(arena, product, factor));
      factor = 1;
    }
    factor *= model->parameters.items[p].values.count;
  }
  return natural_multiply_word(arena, product, factor);
}

static cm_status count_in_diagram(job *job, arena *scratch, const row_tree *tree, uint64_t budget,
                                  natural *count) {
  subtree whole;
  TRY(subtree_open(job, scratch, tree, 0, NULL, budget + tree_least_steps(tree), &whole));
  if (whole.size < UINT64_MAX)
    return natural_set(job->arena, count, whole.size);
  if (params_result_count(tree->model))
    return CM_OVER_LIMIT;
  return diagram_count(whole.dd, &whole.root, 1, job->arena, count);
}

static cm_status count_by_search(job *job, arena *scratch, const row_tree *tree, uint64_t budget,
                                 natural *count) {
  const params *model = tree->model;
  circuit logic;
  TRY(circuit_copy(scratch, &model->logic, &logic));
  wire_list rules = {0}, counted = {0}, negatives = {0}, values = {0};
  for (size_t p = 0, level = 0; p < model->parameters.count; p++) {
    const parameter *each = &model->parameters.items[p];
    bool in_tree = level < tree->levels.count && tree->levels.items[level] == p;
    level += in_tree;
    values.count = 0;
    for (size_t v = 0; v < each->values.count && (in_tree || each->result); v++) {
      PUSH(scratch, values, each->values.items[v].holds);
      if (in_tree)
        PUSH(scratch, counted, each->values.items[v].holds);
      if (each->values.items[v].negative)
        PUSH(scratch, negatives, each->values.items[v].holds);
    }
    if (values.count && values.count != 2)
      PUSH(scratch, rules, circuit_exactly_one(&logic, values.items, values.count));
  }
  PUSH(scratch, rules, circuit_at_most_one(&logic, negatives.items, negatives.count));
  for (size_t c = 0; c < model->constraints.count; c++)
    PUSH(scratch, rules, model->constraints.items[c].holds);
  wire valid = circuit_fold(&logic, GATE_AND, rules.items, rules.count);
  TRY(logic.status);
  cnf clauses;
  TRY(cnf_of_wire(scratch, &logic, valid, &counted, &clauses));
  return count_solutions(job, scratch, &clauses, budget, count);
}

/* CM_OVER_LIMIT, without a message, once the budget is spent. */
typedef cm_status row_counter(job *job, arena *scratch, const row_tree *tree, uint64_t budget,
                              natural *count);

typedef struct count_attempt {
  const char *name; /* NULL ends a list */
  row_counter *count;
  uint64_t budget;
} count_attempt;

static cm_status count_in_turn(job *job, const params *model, const count_attempt *attempts,
                               natural *count) {
  bool *constrained, *is_bound;
  TRY(mark_constrained(job->arena, model, &constrained));
  ALLOC(job->arena, is_bound, model->parameters.count);
  index_list bound = {0};
  for (uint32_t p = 0; p < model->parameters.count; p++) {
    const parameter *each = &model->parameters.items[p];
    is_bound[p] =
        !each->result && (parameter_has_negative(each) || parameter_is_marked(each, constrained));
    if (is_bound[p])
      PUSH(job->arena, bound, p);
  }
  row_tree tree;
  TRY(tree_open(job->arena, model, bound, &tree));
  cm_status status = CM_OVER_LIMIT;
  for (; attempts->name && status == CM_OVER_LIMIT; attempts++) {
    arena *scratch = arena_child(job->arena);
    NEED(scratch);
    *count = (natural){0};
    phase timed = phase_begin(job, attempts->name);
    status = attempts->count(job, scratch, &tree, attempts->budget, count);
    phase_end(&timed, 0, "%s", status == CM_OK ? "counted" : "gave up");
    arena_free(scratch);
  }
  TRY(status);
  return multiply_sizes(job->arena, model, is_bound, count);
}

cm_status count_rows(job *job, const params *model, natural *count) {
  static const count_attempt attempts[] = {{"diagram counting", count_in_diagram, QUICK_STEPS},
                                           {"bucket elimination", count_by_buckets, BUCKET_ENTRIES},
                                           {"component counting", count_by_search, SEARCH_STEPS},
                                           {"diagram counting", count_in_diagram, LONG_STEPS},
                                           {0}};
  cm_status status = count_in_turn(job, model, attempts, count);
  if (status != CM_OVER_LIMIT)
    return status;
  return refuse(job, NOWHERE,
                "the constraints are too tangled to count the rows in seconds; "
                "--strategy tway needs no count, and neither does full with --limit");
}

cm_status recount_rows(job *job, const params *model, natural *count) {
  static const count_attempt attempts[] = {{"component counting", count_by_search, RECOUNT_STEPS},
                                           {0}};
  return count_in_turn(job, model, attempts, count);
}

cm_status params_full_size(const request *request, natural *size) {
  return count_rows(request->job, &request->model->params, size);
}

cm_status add_size_figure(arena *arena, figure_list *figures, const char *name, size_t size) {
  const char *text = text_format(arena, "%zu", size);
  NEED(text);
  PUSH(arena, *figures, (figure){.name = name, .value = text, .of_model = true});
  return CM_OK;
}

/* A shard's share is the number of rows that `full` writes into it. */
static cm_status add_share(arena *arena, figure_list *figures, const char *name, natural *count,
                           shard part) {
  if (part.index < natural_divide_word(count, part.count))
    TRY(natural_add_word(arena, count, 1, 0));
  const char *text = natural_text(arena, count);
  NEED(text);
  PUSH(arena, *figures, (figure){.name = name, .value = text});
  return CM_OK;
}

cm_status params_count(const request *request, figure_list *figures) {
  arena *arena = request->job->arena;
  const params *model = &request->model->params;
  natural all = {0}, valid = {0};
  TRY(natural_set(arena, &all, 1));
  TRY(multiply_sizes(arena, model, NULL, &all));
  TRY(count_rows(request->job, model, &valid));
  size_t values = 0;
  for (size_t p = 0; p < model->parameters.count; p++)
    values += model->parameters.items[p].values.count - (model->parameters.items[p].when != NULL);
  TRY(add_size_figure(arena, figures, "parameters", model->parameters.count));
  TRY(add_size_figure(arena, figures, "values", values));
  TRY(add_share(arena, figures, "rows", &all, request->settings->shard));
  return add_share(arena, figures, "valid", &valid, request->settings->shard);
}
