#include "kernel/spec/computed/inquiry.h"

#include "kernel/logic/conflict.h"

enum {
  QUESTION_BUDGET = 3000,    /* linear programs and SAT calls */
  BRIEF_SHARE = 200,         /* of that, and of the next, for a question that only serves wording */
  GUESSED_NODES = 1000000,   /* evaluated for one question that the solver cannot answer */
  QUESTIONS_PER_SOLVER = 500 /* each leaves gates behind, which slow the later ones */
};

static bool has_product(const dataflow *flow) {
  for (size_t node = 0; node < flow->nodes.count; node++)
    if (flow->nodes.items[node].op == TERM_MULTIPLY &&
        canonical_at(flow, node_operands(flow, node)[0])->op != TERM_DECIMAL &&
        canonical_at(flow, node_operands(flow, node)[1])->op != TERM_DECIMAL)
      return true;
  return false;
}

cm_status inquiry_open(job *job, arena *arena, const dataflow *model, double effort, inquiry *ask) {
  size_t width = model->inputs.count;
  *ask = (inquiry){job,
                   arena,
                   model,
                   .budget = (uint64_t)(QUESTION_BUDGET * MAX(effort, 1)),
                   .guesses = GUESSED_NODES / model->nodes.count,
                   .random = rng_stream(0, 0)};
  ask->is_hard = has_product(model);
  TRY(dataflow_copy(arena, model, &ask->flow));
  NEED(ask->solver_arena = arena_child(arena));
  ALLOC(arena, ask->preferred, width);
  ALLOC(arena, ask->steps, width);
  ALLOC(arena, ask->solved, width);
  ALLOC(arena, ask->seen, model->nodes.count);
  for (size_t i = 0; i < width; i++)
    ask->preferred[i] = MIN(MAX(input_domain(model, i)->low, 0), input_domain(model, i)->high);
  return inquiry_evaluate(ask, ask->preferred);
}

cm_status inquiry_evaluate(inquiry *ask, const int64_t *steps) {
  const dataflow *flow = &ask->flow;
  TRY(flow->status);
  RESERVE(ask->arena, ask->values, flow->nodes.count + flow->inputs.count);
  ask->values.count = flow->nodes.count;
  memmove(ask->steps, steps, flow->inputs.count * sizeof *steps);
  dataflow_evaluate_steps(flow, steps, ask->values.items);
  if (value_holds(ask->values.items[flow->valid]))
    for (size_t node = 0; node < ask->model->nodes.count; node++)
      ask->seen[node] |= value_holds(ask->values.items[node]) ? 1 : 2;
  return job_poll(ask->job);
}

cm_status inquiry_need_space(inquiry *ask) {
  if (ask->space)
    return CM_OK;
  slip_list *list;
  input_space *space;
  ALLOC(ask->arena, list, 1);
  ALLOC(ask->arena, space, 1);
  TRY(list_slips(ask->job, ask->arena, ask->model, 0, list));
  TRY(input_space_open(ask->arena, list, space));
  ask->space = space;
  return CM_OK;
}

static uint64_t work_for(const inquiry *ask, uint64_t usual) {
  return ask->wording && ask->is_hard ? usual / BRIEF_SHARE : usual;
}

/* Leaves a solution, or a guess, in `solved`. */
static cm_status solve(inquiry *ask, const claim *claims, size_t count, answer *found) {
  TRY(ask->flow.status);
  TRY(job_poll(ask->job));
  if (ask->questions++ % QUESTIONS_PER_SOLVER == 0) {
    arena_clear(ask->solver_arena);
    TRY(symbolic_open(ask->job, ask->solver_arena, &ask->flow, &ask->encoding));
  }
  ALLOC(ask->solver_arena, ask->assumed, count);
  for (size_t i = 0; i < count; i++)
    ask->assumed[i] =
        wire_is(symbolic_holds(&ask->encoding, claim_node(claims[i])), !claim_denies(claims[i]));
  memcpy(ask->solved, ask->preferred, ask->flow.inputs.count * sizeof *ask->solved);
  uint64_t budget = work_for(ask, ask->budget);
  TRY(symbolic_try(&ask->encoding, ask->assumed, count, &budget, ask->solved, found));
  ask->is_hard |= *found == ANSWER_UNKNOWN;
  return CM_OK;
}

static bool example_meets_all(const inquiry *ask, const claim *claims, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (claim_node(claims[i]) >= ask->values.count || !example_meets(ask, claims[i]) ||
        rational_overflowed(ask->values.items[claim_node(claims[i])]))
      return false;
  return true;
}

static size_t count_met(const inquiry *ask, const claim *claims, size_t count) {
  size_t met = 0;
  for (size_t i = 0; i < count; i++)
    met += example_meets(ask, claims[i]);
  return met;
}

/* A random walk from the example, which never gives up a claim without gaining another. */
static cm_status guess(inquiry *ask, const claim *claims, size_t count) {
  size_t width = ask->flow.inputs.count, most = count_met(ask, claims, count);
  TRY(inquiry_need_space(ask));
  for (size_t tried = 0; width && tried < work_for(ask, ask->guesses) && most < count; tried++) {
    size_t input = rng_below(&ask->random, width);
    int64_t before = ask->solved[input];
    ask->solved[input] = random_step(ask->space, input, &ask->random);
    TRY(inquiry_evaluate(ask, ask->solved));
    size_t met = count_met(ask, claims, count);
    if (met < most)
      ask->solved[input] = before;
    most = MAX(most, met);
  }
  return CM_OK;
}

cm_status inquire(inquiry *ask, const claim *claims, size_t count, answer *found) {
  *found = ANSWER_YES;
  if (example_meets_all(ask, claims, count))
    return CM_OK;
  TRY(solve(ask, claims, count, found));
  if (*found == ANSWER_NO)
    return CM_OK;
  TRY(inquiry_evaluate(ask, ask->solved));
  if (!example_meets_all(ask, claims, count))
    TRY(guess(ask, claims, count));
  *found = example_meets_all(ask, claims, count) ? ANSWER_YES : ANSWER_UNKNOWN;
  return CM_OK;
}

cm_status inquiry_refutes(inquiry *ask, const claim *claims, size_t count, bool *refuted) {
  answer found;
  TRY(solve(ask, claims, count, &found));
  *refuted = found == ANSWER_NO;
  return CM_OK;
}

/* If the claims but for number `spared` are still refuted, keeps those that the solver blames. */
static cm_status narrow_once(inquiry *ask, claim_list *claims, size_t fixed, size_t spared,
                             bool *narrowed) {
  claim set_aside = spared < claims->count ? claims->items[spared] : claim_that(NODE_TRUE);
  if (spared < claims->count)
    claims->items[spared] = claim_that(NODE_TRUE);
  TRY(inquiry_refutes(ask, claims->items, claims->count, narrowed));
  if (!*narrowed && spared < claims->count)
    claims->items[spared] = set_aside;
  size_t kept = fixed;
  for (size_t i = fixed; *narrowed && i < claims->count; i++)
    if (i != spared && arithmetic_blames(ask->encoding.theory, ask->assumed[i]))
      claims->items[kept++] = claims->items[i];
  claims->count = *narrowed ? kept : claims->count;
  return CM_OK;
}

cm_status inquiry_narrow(inquiry *ask, claim_list *claims, size_t fixed) {
  bool narrowed;
  TRY(narrow_once(ask, claims, fixed, SIZE_MAX, &narrowed));
  for (size_t needed = fixed; needed < claims->count; needed += !narrowed)
    TRY(narrow_once(ask, claims, needed, needed, &narrowed));
  return CM_OK;
}

cm_status blame_conditions(inquiry *ask, claim ruled_out, constraint_blame *blame) {
  const dataflow_condition *constraints = ask->model->constraints.items;
  claim_list claims = {0};
  constraint_list labelled = {0};
  bool refuted;
  *blame = (constraint_blame){0};
  PUSH(ask->arena, claims, ruled_out);
  for (size_t i = 0; i < ask->model->constraints.count; i++) {
    PUSH(ask->arena, claims, claim_that(constraints[i].holds));
    PUSH(ask->arena, labelled, (constraint){.label = constraints[i].label});
  }
  TRY(inquiry_refutes(ask, claims.items, claims.count, &refuted));
  if (!refuted)
    return CM_OK;
  TRY(inquiry_narrow(ask, &claims, 1));
  for (uint32_t i = 0, next = 1; next < claims.count; i++)
    if (claims.items[next] == claim_that(constraints[i].holds)) {
      PUSH(ask->arena, blame->culprits, i);
      next++;
    }
  NEED(blame->labels = conflict_labels(ask->arena, &labelled, &blame->culprits));
  return CM_OK;
}

/* ---- Nodes for questions ---- */

uint32_t node_of_claims(inquiry *ask, const claim *claims, size_t count) {
  dataflow *flow = &ask->flow;
  uint32_t all = NODE_TRUE;
  for (size_t i = 0; i < count; i++) {
    uint32_t holds = dataflow_join(flow, TERM_HOLDS, claim_node(claims[i]), NO_INDEX);
    if (claim_denies(claims[i]))
      holds = dataflow_join(flow, TERM_NOT, holds, NO_INDEX);
    all = dataflow_join(flow, TERM_AND, all, holds);
  }
  return all;
}

uint32_t node_of_step(dataflow *flow, size_t input, int64_t step) {
  const value_domain *domain = input_domain(flow, input);
  return dataflow_join(flow, TERM_EQUAL, flow->inputs.items[input].node,
                       dataflow_constant(flow, domain->type, domain_value(domain, step)));
}

void mark_value_cone(const dataflow *flow, bool *marks) {
  for (size_t node = flow->nodes.count; node--;)
    for (size_t i = 0; marks[node] && i < flow->nodes.items[node].count; i++) {
      uint32_t operand = node_operands(flow, node)[i];
      marks[operand] |= flow->nodes.items[operand].type != TYPE_BOOLEAN;
    }
}
