#include "io/read/spec/dmn/domains.h"

#include <assert.h>

#include "base/limits.h"
#include "base/union_find.h"
#include "io/read/spec/dmn/constants.h"
#include "io/read/spec/dmn/demand.h"
#include "model/date.h"
#include "model/input.h"

enum { YEAR_DAYS = 366, RATE_PLACES = 4, LEAST_RANGE = 100, LEAST_COMPUTED_RANGE = 1000 };

typedef struct domain_survey {
  dmn_lowering *in;
  const dataflow *flow;
  value_demand *demands; /* for each node */
  uint32_t *classes;     /* of the texts and dates that meet, as disjoint sets of nodes */
  index_list *members;   /* for each class, its constants and inputs */
} domain_survey;

/* ---- Numbers ---- */

/* A power of ten either way, and one place more than its thresholds have: a gap may lie between. */
static void assume_numbers(dmn_lowering *in, dmn_input *input, const value_demand *asked) {
  value_domain *domain = &input->clause.domain;
  unsigned places = asked->threshold_places + asked->is_ordered;
  if (!asked->is_exponent || asked->is_ordered)
    places = MAX(places, asked->is_factor ? FACTOR_PLACES : asked->is_computed_with);
  double reach =
      MAX(2 * asked->reach, asked->is_computed_with ? LEAST_COMPUTED_RANGE : LEAST_RANGE);
  if (asked->is_rate && !input->type.is_whole) {
    places = MAX(places, RATE_PLACES);
    reach = 2 * asked->direct_reach;
  }
  unsigned digits = 0;
  while (digits < RATIONAL_DIGITS && (double)power_of_ten(digits) < reach)
    digits++;
  places = input->type.is_whole ? 0 : places;
  if (digits + places >= INPUT_DIGITS) {
    places = MIN(MIN(places, asked->threshold_places), INPUT_DIGITS / 2);
    digits = MIN(digits, INPUT_DIGITS - 1 - places);
    in->at.where = input->clause.where;
    dmn_warn(in, "limit",
             "the numbers that '%s' meets have more digits than tests can give it, so "
             "they keep it within 10^%u and to %u decimal places",
             input->clause.name, digits, places);
  }
  domain->decimals = places;
  domain->high = (int64_t)power_of_ten(digits + places);
  domain->low = -domain->high;
}

/* ---- Texts and dates ---- */

static cm_status find_classes(domain_survey *survey) {
  const dataflow *flow = survey->flow;
  arena *scratch = survey->in->scratch;
  NEED(survey->classes = identity_indexes(scratch, flow->nodes.count));
  ALLOC(scratch, survey->members, flow->nodes.count);
  for (uint32_t node = 0; node < flow->nodes.count; node++) {
    const operation *each = &flow->nodes.items[node];
    uint32_t first = each->type == TYPE_TEXT || each->type == TYPE_DATE ? node : NO_INDEX;
    for (size_t i = 0; i < each->count; i++) {
      uint32_t operand = node_operands(flow, node)[i];
      term_type type = flow->nodes.items[operand].type;
      if (!carries_value(each, i) || (type != TYPE_TEXT && type != TYPE_DATE))
        continue;
      first = first == NO_INDEX ? operand : first;
      set_unite(survey->classes, first, operand);
    }
  }
  for (uint32_t node = 0; node < flow->nodes.count; node++) {
    const operation *each = &flow->nodes.items[node];
    if ((each->type == TYPE_TEXT || each->type == TYPE_DATE) && is_leaf(each->op) &&
        each->op != TERM_NAME && (each->op == TERM_VARIABLE || !rational_failed(each->constant)))
      PUSH(scratch, survey->members[set_find(survey->classes, node)], node);
  }
  return CM_OK;
}

static const index_list *class_of(const domain_survey *survey, const dmn_input *input) {
  return &survey->members[set_find(survey->classes, input->node)];
}

/* Where ages and terms are computed, two centuries. */
static void assume_dates(const domain_survey *survey, dmn_input *input, const value_demand *asked) {
  value_domain *domain = &input->clause.domain;
  date_join((date_parts){asked->is_computed_with ? 1900 : 2000, 1, 1}, &domain->low);
  date_join((date_parts){asked->is_computed_with ? 2099 : 2049, 12, 31}, &domain->high);
  const index_list *met = class_of(survey, input);
  for (size_t i = 0; i < met->count; i++) {
    const operation *each = &survey->flow->nodes.items[met->items[i]];
    int64_t day = (int64_t)each->constant.numerator;
    if (each->op != TERM_DECIMAL)
      continue;
    domain->low = MAX(MIN(domain->low, day - YEAR_DAYS), FIRST_DAY);
    domain->high = MIN(MAX(domain->high, day + YEAR_DAYS), LAST_DAY);
  }
}

static cm_status add_unnamed_text(dmn_lowering *in, const map *named, size_t *tried,
                                  index_list *symbols) {
  uint32_t symbol;
  do {
    const char *text = ++*tried == 1 ? "(other)" : dmn_format(in, "(other %zu)", *tried);
    symbol = dataflow_symbol(in->flow, slice_of(text));
  } while (!dmn_failed(in) && map_find(named, (slice){(char *)&symbol, sizeof symbol}) != NO_INDEX);
  PUSH(in->lasting, *symbols, symbol);
  return CM_OK;
}

/* The texts that it meets, and one that no rule names: two, if it meets another input. */
static cm_status assume_texts(const domain_survey *survey, dmn_input *input) {
  dmn_lowering *in = survey->in;
  value_domain *domain = &input->clause.domain;
  const index_list *met = class_of(survey, input);
  map named = {.arena = in->scratch};
  size_t inputs = 0, tried = 0;
  for (size_t i = 0; i < met->count; i++) {
    const operation *each = &survey->flow->nodes.items[met->items[i]];
    uint32_t symbol = (uint32_t)each->constant.numerator;
    inputs += each->op == TERM_VARIABLE;
    if (each->op != TERM_VARIABLE)
      TRY(map_intern(&named, (slice){(char *)&symbol, sizeof symbol}, &(uint32_t){0}));
    if (named.count > domain->symbols.count)
      PUSH(in->lasting, domain->symbols, symbol);
  }
  for (size_t i = 0; i < MIN(inputs, 2); i++)
    TRY(add_unnamed_text(in, &named, &tried, &domain->symbols));
  domain->high = (int64_t)domain->symbols.count - 1;
  if (domain->symbols.count > LIMIT_VALUES)
    return refuse(in->job, input->clause.where, "'%s' has more than the limit of %s values",
                  input->clause.name, grouped(LIMIT_VALUES).text);
  dmn_spend(in, met->count / 16);
  return in->status;
}

/* ---- What is declared ---- */

/* Intersects what the input's restrictions state. */
static cm_status state_restrictions(dmn_lowering *in, const dmn_input *input,
                                    const index_list *tests, input_entry *allowed) {
  const dmn_restriction *restriction = input->type.restrictions;
  for (size_t i = 0; i < tests->count; i++, restriction = restriction->next) {
    input_entry each = {0};
    if (tests->items[i] == NODE_TRUE)
      continue;
    if (!dmn_state_test(in, in->scratch, tests->items[i], input, &each))
      return dmn_failed(in)
                 ? in->status
                 : invalid(in->job, xml_location(in->file->source, restriction->tests),
                           "the allowed values of '%s' must be constants or ranges of its type",
                           input->clause.name);
    if (allowed->text) {
      TRY(step_set_intersect(in->scratch, &each.stated, &allowed->stated));
      each.takes_others &= allowed->takes_others;
    }
    *allowed = each;
    allowed->text = "";
  }
  return CM_OK;
}

static cm_status keep_texts(dmn_lowering *in, value_domain *domain, const step_set *kept) {
  index_list all = domain->symbols;
  domain->symbols = (index_list){0};
  for (size_t i = 0; i < kept->count; i++)
    for (int64_t step = kept->items[i].low; step <= kept->items[i].high; step++) {
      assert((size_t)step < all.count);
      PUSH(in->lasting, domain->symbols, all.items[step]);
    }
  domain->high = (int64_t)domain->symbols.count - 1;
  return CM_OK;
}

/* Narrows an assumed domain to the steps that the restrictions allow. */
static cm_status narrow(dmn_lowering *in, dmn_input *input, const index_list *tests) {
  input_clause *clause = &input->clause;
  value_domain *domain = &clause->domain;
  input_entry allowed = {0};
  step_interval all = {domain->low, domain->high};
  TRY(state_restrictions(in, input, tests, &allowed));
  allowed.takes_null = false;
  clause->allowed = step_set_of(&all);
  TRY(find_entry_steps(in->scratch, clause, &allowed));
  clause->allowed = (step_set){0};
  const step_set *steps = &allowed.steps;
  if (!steps->count)
    return invalid(in->job, clause->where, "the allowed values of '%s' leave it none",
                   clause->name);
  if (domain->type == TYPE_TEXT) {
    domain->open = !allowed.text || allowed.takes_others;
    TRY(keep_texts(in, domain, steps));
    all.high = domain->high;
    allowed.steps = step_set_of(&all);
  } else if (is_ordered(domain)) {
    bool has_ends = lowest_step(steps) > domain->low && highest_step(steps) < domain->high;
    bool has_fractions = domain->type == TYPE_NUMBER && !input->type.is_whole &&
                         step_set_size(&allowed.stated) > allowed.stated.count;
    domain->open = !has_ends || has_fractions;
    domain->whole = input->type.is_whole;
    domain->declared = allowed.stated.count ? step_set_hull(&allowed.stated) : ALL_HALF_STEPS;
    domain->low = lowest_step(steps);
    domain->high = highest_step(steps);
  }
  TRY(step_set_unite(in->lasting, &clause->allowed, steps));
  return step_set_append(in->lasting, &clause->allowed,
                         (step_interval){domain->high + 1, domain_last_step(domain)});
}

static cm_status find_domain(const domain_survey *survey, dmn_input *input,
                             const index_list *tests) {
  const value_demand *asked = &survey->demands[input->node];
  value_domain *domain = &input->clause.domain;
  *domain = (value_domain){domain->type, .high = 1, .nullable = asked->is_tested_for_null};
  if (domain->type == TYPE_NUMBER)
    assume_numbers(survey->in, input, asked);
  else if (domain->type == TYPE_DATE)
    assume_dates(survey, input, asked);
  else if (domain->type == TYPE_TEXT)
    TRY(assume_texts(survey, input));
  return narrow(survey->in, input, tests);
}

cm_status dmn_find_domains(dmn_lowering *in) {
  const dataflow *flow = in->flow;
  domain_survey survey = {.in = in, flow};
  size_t count = flow->inputs.count;
  index_list *tests;
  ALLOC(in->scratch, tests, count);
  for (size_t i = 0; i < count; i++) {
    const dmn_input *input = in->input_at.items[i];
    for (const dmn_restriction *each = input->type.restrictions; each; each = each->next)
      PUSH(in->scratch, tests[i],
           dmn_lower_restriction(in, input->node, input->type.kind, each->tests,
                                 input->clause.name));
  }
  if (!dmn_try(in, CM_OK))
    return in->status;
  ALLOC(in->scratch, survey.demands, flow->nodes.count);
  find_demands(flow, survey.demands);
  TRY(find_classes(&survey));
  for (size_t i = 0; i < count; i++)
    TRY(find_domain(&survey, in->input_at.items[i], &tests[i]));
  return CM_OK;
}
