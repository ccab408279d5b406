/* Variables with a range. Tests take its ends, and the values on both sides of each comparison that
   reads the variable. Sums are linear, so a comparison's boundary is found by a division. */
#include "io/read/machine/fsm.h"

#include <math.h>
#include <stdlib.h>

#include "base/limits.h"
#include "base/sort.h"

enum {
  MOST_DIGITS = 15,   /* so that a double tells all values apart */
  SMALL_RANGE = 12,   /* with no more values, all are taken where they meet other data */
  MOST_SETTINGS = 64, /* of the other operands of one comparison */
  MOST_COUNTER_VALUES = 8,
};

static int64_t unit_of(unsigned decimals) {
  int64_t unit = 1;
  while (decimals--)
    unit *= 10;
  return unit;
}

static unsigned decimals_of(slice number) {
  const char *point = memchr(number.start, '.', number.size);
  return point ? (unsigned)(number.start + number.size - point - 1) : 0;
}

cm_status fsm_read_range(fsm_reader *in, scanner *line, variable *data) {
  scanner ahead = *line;
  location where = scan_location(line);
  slice ends[2];
  if (!scan_number(&ahead, &ends[0]) || !scan_symbol(&ahead, ".."))
    return CM_OK;
  if (!scan_number(&ahead, &ends[1]))
    return expected(in->job, &ahead, "the range's greatest value");
  *line = ahead;
  value_range *range;
  ALLOC(in->arena, range, 1);
  const char *texts[2];
  for (size_t i = 0; i < 2; i++) {
    NEED(texts[i] = syntax_copy(in->arena, ends[i]));
    range->decimals = MAX(range->decimals, decimals_of(slice_of(texts[i])));
  }
  for (size_t i = 0; i < 2; i++)
    if (range->decimals >= MOST_DIGITS ||
        !range_units(range, texts[i], i ? &range->high : &range->low) ||
        llabs(i ? range->high : range->low) >= unit_of(MOST_DIGITS))
      return refuse(in->job, where, "a range's ends have at most %d digits", MOST_DIGITS);
  if (range->low > range->high)
    return invalid(in->job, where, "this range is empty; write its least value first");
  data->range = range;
  range->interpolates = true;
  for (size_t i = 0; i < 1U + (range->low < range->high); i++) {
    const char *text = range_text(in->arena, range, i ? range->high : range->low);
    NEED(text);
    PUSH(in->arena, data->values, text);
  }
  return CM_OK;
}

typedef LIST(double) number_list;

typedef struct range_sampler {
  fsm_reader *in;
  arena *scratch;
  const machine *machine;
  LIST(uint64_t) *samples; /* for each variable with a range: units above its least value */
  number_list *counters;   /* for each counter, the constants that it is given */
  const term **sources;    /* for each counter, an update that reads a range; or NULL */
  bool mixed;              /* the second round, for comparisons with more than one operand open */
} range_sampler;

/* a * variable + b, for each setting of the other operands. */
typedef struct sampled_sum {
  double slope;
  number_list offsets;
  bool mixed;
} sampled_sum;

static double real_of(const char *text) {
  datum value = datum_of(text);
  double real = (double)value.number;
  return !value.text || slice_to_real(slice_of(text), &real) ? real : 0;
}

static cm_status add_operand(range_sampler *s, sampled_sum *form, const double *values,
                             size_t count, double sign) {
  number_list sums = {0};
  for (size_t v = 0; v < count; v++)
    for (size_t i = 0; i < form->offsets.count && sums.count < MOST_SETTINGS; i++)
      PUSH(s->scratch, sums, form->offsets.items[i] + sign * values[v]);
  form->offsets = sums;
  return CM_OK;
}

/* A counter that takes up a range's value is seen through, once, if `through`. */
static cm_status add_term(range_sampler *s, const term *tree, uint32_t own, double sign,
                          bool through, sampled_sum *form) {
  if (term_adds(tree)) {
    TRY(add_term(s, tree->left, own, sign, through, form));
    return add_term(s, tree->right, own, tree->op == TERM_ADD ? sign : -sign, through, form);
  }
  if (tree->op == TERM_VARIABLE && tree->number == own) {
    form->slope += sign;
    return CM_OK;
  }
  if (tree->op == TERM_INTEGER || tree->op == TERM_TEXT)
    return add_operand(s, form, &(double){tree->text ? real_of(tree->text) : (double)tree->number},
                       1, sign);
  form->mixed = true;
  if (tree->op == TERM_COUNTER && through && s->sources[tree->number])
    return add_term(s, s->sources[tree->number], own, sign, false, form);
  if (tree->op == TERM_COUNTER)
    return add_operand(s, form, s->counters[tree->number].items, s->counters[tree->number].count,
                       sign);
  if (tree->op != TERM_VARIABLE)
    return add_operand(s, form, (double[]){0, 1}, 2, sign);
  const text_list *texts = &s->machine->variables.items[tree->number].values;
  double values[MOST_SETTINGS];
  for (size_t i = 0; i < MIN(texts->count, MOST_SETTINGS); i++)
    values[i] = real_of(texts->items[i]);
  return add_operand(s, form, values, MIN(texts->count, MOST_SETTINGS), sign);
}

static cm_status add_sample(range_sampler *s, uint32_t own, int64_t units) {
  const value_range *range = s->machine->variables.items[own].range;
  if (units >= range->low && units <= range->high)
    PUSH(s->scratch, s->samples[own], (uint64_t)(units - range->low));
  return CM_OK;
}

/* Each two neighbours, around the root, for which the comparison differs. */
static cm_status sample_sides(range_sampler *s, term_op compare, uint32_t own, double slope,
                              double offset) {
  double unit = (double)unit_of(s->machine->variables.items[own].range->decimals);
  double root = -offset * unit / slope;
  if (!(fabs(root) <= 1e16))
    return CM_OK;
  root = fabs(root - round(root)) < 1e-6 ? round(root) : root;
  for (int64_t at = (int64_t)floor(root) - 1; at <= (int64_t)floor(root); at++) {
    int rising = slope > 0 ? 1 : -1;
    int below = ((double)at > root) - ((double)at < root);
    int above = ((double)(at + 1) > root) - ((double)(at + 1) < root);
    if (comparison_accepts(compare, rising * below) == comparison_accepts(compare, rising * above))
      continue;
    TRY(add_sample(s, own, at));
    TRY(add_sample(s, own, at + 1));
  }
  return CM_OK;
}

static cm_status sample_for(range_sampler *s, const term *comparison, uint32_t own, bool through) {
  value_range *range = (value_range *)s->machine->variables.items[own].range;
  sampled_sum form = {0};
  PUSH(s->scratch, form.offsets, 0);
  TRY(add_term(s, comparison->left, own, 1, through, &form));
  TRY(add_term(s, comparison->right, own, -1, through, &form));
  if (form.mixed != s->mixed || form.slope == 0)
    return CM_OK;
  range->interpolates &= !form.mixed;
  for (size_t i = 0; i < form.offsets.count; i++)
    TRY(sample_sides(s, comparison->op, own, form.slope, form.offsets.items[i]));
  return CM_OK;
}

/* For each range that `part` of the comparison reads. */
static cm_status sample_operands(range_sampler *s, const term *comparison, const term *part,
                                 bool through) {
  if (part->op == TERM_VARIABLE && s->machine->variables.items[part->number].range)
    return sample_for(s, comparison, (uint32_t)part->number, through);
  if (part->op == TERM_COUNTER && !through && s->sources[part->number])
    return sample_operands(s, comparison, s->sources[part->number], true);
  if (part != comparison && !term_adds(part))
    return CM_OK;
  TRY(sample_operands(s, comparison, part->left, through));
  return sample_operands(s, comparison, part->right, through);
}

static cm_status sample_term(range_sampler *s, const term *tree) {
  if (!tree || term_is_leaf(tree))
    return CM_OK;
  if (term_compares(tree))
    TRY(sample_operands(s, tree, tree, false));
  TRY(sample_term(s, tree->left));
  return sample_term(s, tree->right);
}

/* True if the sum reads a range, whose values then no longer stand for those between them. */
static bool mark_ranges(const machine *machine, const term *sum) {
  if (term_adds(sum))
    return (mark_ranges(machine, sum->left) + mark_ranges(machine, sum->right)) > 0;
  const value_range *range =
      sum->op == TERM_VARIABLE ? machine->variables.items[sum->number].range : NULL;
  if (range)
    ((value_range *)range)->interpolates = false;
  return range != NULL;
}

static cm_status survey_counters(range_sampler *s) {
  const machine *machine = s->machine;
  ALLOC(s->scratch, s->counters, machine->counters.count);
  NEED(s->sources =
           (const term **)arena_alloc(s->scratch, machine->counters.count, sizeof(const term *)));
  for (size_t c = 0; c < machine->counters.count; c++)
    PUSH(s->scratch, s->counters[c], (double)machine->counters.items[c].initial);
  for (size_t t = 0; t < machine->transitions.count; t++)
    for (size_t i = 0; i < machine->transitions.items[t].commands.count; i++) {
      const command *update = &machine->transitions.items[t].commands.items[i];
      number_list *constants = update->value ? &s->counters[update->counter] : NULL;
      if (constants && update->value->op == TERM_INTEGER && constants->count < MOST_COUNTER_VALUES)
        PUSH(s->scratch, *constants, (double)update->value->number);
      if (constants && mark_ranges(machine, update->value) && !s->sources[update->counter])
        s->sources[update->counter] = update->value;
    }
  return CM_OK;
}

static cm_status take_samples(range_sampler *s, uint32_t own) {
  variable *data = &s->in->machine->variables.items[own];
  const value_range *range = data->range;
  bool all = !range->interpolates && range->high - range->low < SMALL_RANGE;
  for (int64_t units = range->low; all && units < range->high; units++)
    TRY(add_sample(s, own, units));
  TRY(add_sample(s, own, range->low));
  TRY(add_sample(s, own, range->high));
  const uint64_t *samples = s->samples[own].items;
  sort_words(s->samples[own].items, s->samples[own].count);
  data->values.count = 0;
  for (size_t i = 0; i < s->samples[own].count; i++) {
    if (i && samples[i] == samples[i - 1])
      continue;
    if (data->values.count == LIMIT_VALUES)
      return refuse(s->in->job, data->where, "the guards part this range at more than %s values",
                    grouped(LIMIT_VALUES).text);
    const char *text = range_text(s->in->arena, range, range->low + (int64_t)samples[i]);
    NEED(text);
    PUSH(s->in->arena, data->values, text);
  }
  return CM_OK;
}

cm_status fsm_sample_ranges(fsm_reader *in) {
  const machine *machine = in->machine;
  range_sampler s = {in, arena_child(in->job->arena), .machine = machine};
  NEED(s.scratch);
  ALLOC(s.scratch, s.samples, machine->variables.count);
  TRY(survey_counters(&s));
  for (int round = 0; round < 2; round++, s.mixed = true) {
    for (size_t i = 0; i < machine->requirements.count; i++)
      TRY(sample_term(&s, machine->requirements.items[i].condition));
    for (size_t t = 0; t < machine->transitions.count; t++) {
      const transition *step = &machine->transitions.items[t];
      TRY(sample_term(&s, step->guard));
      for (size_t i = 0; i < step->commands.count; i++)
        TRY(sample_term(&s, step->commands.items[i].value));
      TRY(job_poll(in->job));
    }
    for (uint32_t v = 0; v < machine->variables.count; v++)
      if (machine->variables.items[v].range)
        TRY(take_samples(&s, v));
  }
  arena_free(s.scratch);
  return CM_OK;
}
