#include "kernel/machine/statechart/cases.h"

#include "base/limits.h"

/* Both leave room for the guard that joins a case's premises. */
enum { MOST_OPERATIONS = 1000, DEEPEST = LIMIT_NESTING - 20 };

cm_status cases_open(job *job, arena *arena, size_t counters, case_split *cases) {
  *cases = (case_split){job, arena, .scratch = arena_child(arena)};
  NEED(cases->scratch);
  NEED(cases->values = (const term **)arena_alloc(arena, counters, sizeof(const term *)));
  return CM_OK;
}

void cases_begin(case_split *cases) {
  while (cases->updates.count)
    cases->values[cases->updates.items[--cases->updates.count].counter] = NULL;
  cases->decided = cases->premises.count = 0;
  arena_clear(cases->scratch);
}

bool cases_next(case_split *cases) {
  for (; cases->trail.count; cases->trail.count--) {
    case_decision *last = &cases->trail.items[cases->trail.count - 1];
    if (++last->taken < last->count)
      return true;
  }
  return false;
}

cm_status cases_choose(case_split *cases, uint32_t count, uint32_t *taken) {
  if (cases->decided == cases->trail.count)
    PUSH(cases->lasting, cases->trail, (case_decision){0, count});
  *taken = cases->trail.items[cases->decided++].taken;
  return CM_OK;
}

/* Puts the counters' present values in their places, and works out what is constant. */
static cm_status substitute(case_split *cases, const term *tree, const term **result) {
  *result = tree && tree->op == TERM_COUNTER && cases->values[tree->number]
                ? cases->values[tree->number]
                : tree;
  if (!tree || term_is_leaf(tree))
    return CM_OK;
  term made = *tree;
  TRY(substitute(cases, tree->left, &made.left));
  TRY(substitute(cases, tree->right, &made.right));
  assert(made.left);
  const term *right = made.right ? made.right : made.left;
  if (made.left->op == TERM_INTEGER && right->op == TERM_INTEGER) {
    datum value =
        datum_apply(made.op, (datum){made.left->number, NULL}, (datum){right->number, NULL});
    made = (term){TERM_INTEGER, .number = value.number};
  }
  NEED(*result = arena_copy(cases->scratch, &made, 1, sizeof made));
  return CM_OK;
}

static bool is_small(const term *tree, size_t depth, size_t *operations) {
  return !tree || term_is_leaf(tree) ||
         (depth < DEEPEST && ++*operations <= MOST_OPERATIONS &&
          is_small(tree->left, depth + 1, operations) &&
          is_small(tree->right, depth + 1, operations));
}

static cm_status present_value(case_split *cases, const term *tree, const term **value) {
  size_t operations = 0;
  TRY(substitute(cases, tree, value));
  if (!is_small(*value, 0, &operations))
    return refuse(cases->job, cases->where,
                  "within one step, this builds a formula of more than %s operations or %d levels; "
                  "if it is part of a loop, give that an event",
                  grouped(MOST_OPERATIONS).text, DEEPEST);
  cases->work += operations;
  return CM_OK;
}

static bool same_term(const term *a, const term *b) {
  return a == b || (a && b && a->op == b->op && a->number == b->number &&
                    same_term(a->left, b->left) && same_term(a->right, b->right));
}

/* A formula that another is the negation of is seen as that, and `*flipped` says so. */
static term without_negation(const term *formula, bool *flipped) {
  for (*flipped = false; formula->op == TERM_NOT; formula = formula->left)
    *flipped = !*flipped;
  term plain = *formula;
  if (term_compares(formula) && comparison_accepts(formula->op, 1)) {
    plain.op = comparison_negation(formula->op);
    *flipped = !*flipped;
  }
  return plain;
}

static bool same_text(const char *a, const char *b) { return a && b && strcmp(a, b) == 0; }

static tribool known_truth(case_split *cases, case_premise *asked) {
  bool flipped = false, other_flipped;
  term plain = asked->formula ? without_negation(asked->formula, &flipped) : (term){0};
  if (asked->formula && plain.op == TERM_INTEGER)
    return (plain.number != 0) != flipped ? TRUTH_YES : TRUTH_NO;
  cases->work += cases->premises.count;
  for (size_t i = 0; i < cases->premises.count; i++) {
    const case_premise *known = &cases->premises.items[i];
    bool alike = same_text(known->words, asked->words) || same_text(known->topic, asked->topic);
    asked->again |= alike && known->stale;
    if (alike && !known->stale)
      return known->holds == (known->denies == asked->denies) ? TRUTH_YES : TRUTH_NO;
    if (!known->formula || !asked->formula)
      continue;
    term other = without_negation(known->formula, &other_flipped);
    if (same_term(&plain, &other))
      return known->holds == (flipped == other_flipped) ? TRUTH_YES : TRUTH_NO;
  }
  return TRUTH_OPEN;
}

cm_status cases_decide(case_split *cases, case_premise asked, tribool wanted, bool *holds) {
  TRY(present_value(cases, asked.formula, &asked.formula));
  tribool known = known_truth(cases, &asked);
  *holds = known == TRUTH_YES;
  if (known != TRUTH_OPEN)
    return CM_OK;
  uint32_t denied = wanted == TRUTH_NO;
  if (wanted == TRUTH_OPEN)
    TRY(cases_choose(cases, 2, &denied));
  *holds = asked.holds = !denied;
  PUSH(cases->lasting, cases->premises, asked);
  return CM_OK;
}

cm_status cases_assume(case_split *cases, case_premise assumed) {
  assumed.given = true;
  return cases_decide(cases, assumed, assumed.holds ? TRUTH_YES : TRUTH_NO, &(bool){false});
}

void cases_doubt_words(case_split *cases) {
  size_t kept = 0;
  for (size_t i = 0; i < cases->premises.count; i++)
    if (!cases->premises.items[i].given || !cases->premises.items[i].words)
      cases->premises.items[kept++] = cases->premises.items[i];
  cases->premises.count = kept;
}

void cases_outdate_words(case_split *cases, uint64_t written) {
  for (size_t i = 0; written && i < cases->premises.count; i++, cases->work++) {
    case_premise *each = &cases->premises.items[i];
    each->stale |= (each->reads & written) && !each->again && !each->given;
  }
}

cm_status cases_update(case_split *cases, uint32_t counter, const term *value) {
  const term *now;
  TRY(present_value(cases, value, &now));
  PUSH(cases->lasting, cases->updates, (command){.counter = counter, .value = value});
  cases->values[counter] = now;
  return CM_OK;
}
