#include "io/read/spec/dmn/constants.h"

#include <stdlib.h>

static bool add_choices(dmn_lowering *in, const value_domain *domain, index_list *pending) {
  if (domain->type != TYPE_TEXT || (domain->open && !in->is_survey))
    return false;
  for (size_t i = 0; i < domain->symbols.count; i++) {
    uint32_t text = dataflow_constant(in->flow, TYPE_TEXT, rational_of(domain->symbols.items[i]));
    (void)DMN_PUSH(in, *pending, text);
  }
  return true;
}

bool dmn_possible_values(dmn_lowering *in, uint32_t node, index_list *constants) {
  map seen = {.arena = in->scratch};
  index_list pending = {0};
  for (bool going = DMN_PUSH(in, pending, node); going && pending.count; going = dmn_spend(in, 1)) {
    node = dmn_node(in, pending.items[--pending.count])->canonical;
    size_t known = seen.count;
    if (!dmn_try(in, map_intern(&seen, (slice){(char *)&node, sizeof node}, &(uint32_t){0})) ||
        seen.count == known)
      continue;
    operation each = *dmn_node(in, node);
    if (each.op == TERM_SELECT) {
      for (size_t i = each.count; i; i -= 2)
        (void)DMN_PUSH(in, pending, node_operands(in->flow, node)[i - 1]);
    } else if (each.op == TERM_DECIMAL) {
      (void)(rational_failed(each.constant) || DMN_PUSH(in, *constants, node));
    } else if (each.op != TERM_VARIABLE || !add_choices(in, each.domain, &pending)) {
      return false;
    }
  }
  return !dmn_failed(in);
}

/* ---- A test at one value ---- */

typedef struct substitution {
  const dataflow *flow;
  uint32_t subject;
  rational value;
} substitution;

/* What is not known is an overflow, which passes through all. Names are not followed, so the
   recursion is no deeper than the test as it was written. */
static rational substituted(const void *context, uint32_t node) {
  const substitution *known = context;
  const operation *each = &known->flow->nodes.items[node];
  const operation *source = &known->flow->nodes.items[each->canonical];
  if (each->canonical == known->subject)
    return known->value;
  if (source->op == TERM_DECIMAL)
    return source->constant;
  return each->origin != FROM_TARGET && each->op != TERM_NAME && each->type == TYPE_BOOLEAN &&
                 each->text
             ? apply_operation(known->flow, node, substituted, context)
             : RATIONAL_OVERFLOW;
}

bool dmn_test_holds(const dmn_lowering *in, uint32_t test, uint32_t subject, rational value) {
  substitution known = {in->flow, dmn_node(in, subject)->canonical, value};
  return value_holds(substituted(&known, test));
}

/* ---- A test as a set of steps ---- */

/* Among texts, the step after the last stands for those that the domain lacks. */
typedef struct step_reader {
  dmn_lowering *in;
  const dmn_input *input;
  step_interval all;
} step_reader;

/* The half step of an ordered constant, or the step of another; far out of any domain for null. */
static bool place_of(const step_reader *reader, uint32_t node, int64_t *place) {
  const value_domain *domain = &reader->input->clause.domain;
  const operation *source = dmn_source(reader->in, node);
  *place = NO_LOW_END - 2;
  if (source->op != TERM_DECIMAL || rational_failed(source->constant))
    return source->op == TERM_DECIMAL;
  if (!is_ordered(domain))
    return domain_step(domain, source->constant, place) || (*place = NO_LOW_END - 2);
  rational steps = rational_multiply(source->constant, rational_of(power_of_ten(domain->decimals)));
  rational below = rational_floor(steps);
  if (rational_failed(below) || int128_abs(below.numerator) > NO_HIGH_END / 4)
    *place = source->constant.numerator < 0 ? NO_LOW_END + 1 : NO_HIGH_END - 1;
  else
    *place = 2 * (int64_t)below.numerator + !values_equal(steps, below);
  return true;
}

static bool is_subject(const step_reader *reader, uint32_t node) {
  return dmn_node(reader->in, node)->canonical == reader->input->node;
}

static void append(const step_reader *reader, step_set *set, int64_t low, int64_t high) {
  step_interval added = {MAX(low, reader->all.low), MIN(high, reader->all.high)};
  dmn_try(reader->in, step_set_append(reader->in->scratch, set, added));
}

static bool steps_of_comparison(const step_reader *reader, uint32_t node, bool truth,
                                step_set *set) {
  const uint32_t *sides = node_operands(reader->in->flow, node);
  bool mirrored = !is_subject(reader, sides[0]);
  term_op op = dmn_node(reader->in, node)->op;
  int64_t place;
  if (!is_subject(reader, sides[mirrored]) || !place_of(reader, sides[!mirrored], &place))
    return false;
  if (place < NO_LOW_END && !is_equality(op))
    return true;
  op = mirrored ? comparison_mirror(op) : op;
  const step_interval parts[] = {{NO_LOW_END, place - 1}, {place, place}, {place + 1, NO_HIGH_END}};
  for (int order = -1; order <= 1; order++)
    if (comparison_accepts(op, order) == truth)
      append(reader, set, parts[order + 1].low, parts[order + 1].high);
  return true;
}

static bool steps_of_membership(const step_reader *reader, uint32_t node, bool truth,
                                step_set *set) {
  dmn_lowering *in = reader->in;
  const uint32_t *operands = node_operands(in->flow, node);
  size_t count = dmn_node(in, node)->count - 1;
  step_interval *listed = dmn_allocate(in, count, sizeof *listed);
  if (!listed || !is_subject(reader, operands[0]))
    return false;
  for (size_t i = 0; i < count; i++)
    if (!place_of(reader, operands[i + 1], &listed[i].low))
      return false;
  qsort(listed, count, sizeof *listed, compare_low_ends);
  int64_t next = NO_LOW_END;
  for (size_t i = 0; i < count; next = listed[i++].low + 1)
    append(reader, set, truth ? listed[i].low : next, listed[i].low - !truth);
  if (!truth)
    append(reader, set, next, NO_HIGH_END);
  return true;
}

/* Where the node is true, or false; it is null elsewhere. The set starts empty. */
static bool steps_where(const step_reader *reader, uint32_t node, bool truth, step_set *set) {
  dmn_lowering *in = reader->in;
  const operation *each = dmn_node(in, node);
  if (is_subject(reader, node) || each->op == TERM_DECIMAL) {
    if (each->op != TERM_DECIMAL)
      append(reader, set, truth, truth);
    else if (values_equal(each->constant, rational_of(truth)))
      append(reader, set, NO_LOW_END, NO_HIGH_END);
    return true;
  }
  if (!each->text)
    return false;
  if (is_comparison(each->op) || each->op == TERM_IN)
    return (each->op == TERM_IN ? steps_of_membership : steps_of_comparison)(reader, node, truth,
                                                                             set);
  if (each->op == TERM_NOT)
    return steps_where(reader, node_operands(in->flow, node)[0], !truth, set);
  bool known = each->op == TERM_AND || each->op == TERM_OR,
       needs_all = (each->op == TERM_AND) == truth;
  if (needs_all)
    append(reader, set, NO_LOW_END, NO_HIGH_END);
  for (size_t i = 0; known && i < each->count; i++) {
    step_set part = {0};
    known = steps_where(reader, node_operands(in->flow, node)[i], truth, &part) &&
            dmn_spend(in, set->count / 4) &&
            dmn_try(in, (needs_all ? step_set_intersect : step_set_unite)(in->scratch, set, &part));
  }
  return known;
}

bool dmn_state_test(dmn_lowering *in, arena *arena, uint32_t test, const dmn_input *input,
                    input_entry *entry) {
  const value_domain *domain = &input->clause.domain;
  step_reader reader = {in, input, {0, domain->high + (domain->type == TYPE_TEXT)}};
  if (is_ordered(domain))
    reader.all = (step_interval){NO_LOW_END, NO_HIGH_END};
  step_set passing = {0};
  if (!steps_where(&reader, test, true, &passing))
    return false;
  entry->takes_null = dmn_test_holds(in, test, input->node, RATIONAL_UNDEFINED);
  entry->takes_others = domain->type == TYPE_TEXT && step_set_holds(&passing, reader.all.high);
  reader.all.high -= domain->type == TYPE_TEXT;
  step_set values = step_set_of(&reader.all);
  entry->stated = (step_set){0};
  return dmn_try(in, step_set_split(arena, &passing, &values, &entry->stated, NULL));
}
