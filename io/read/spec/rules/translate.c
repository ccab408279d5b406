#include "io/read/spec/rules/translate.h"

#include "io/read/spec/ceg/ceg.h"
#include "io/read/spec/rules/box.h"
#include "kernel/logic/solve.h"

/* What a name that is not an effect's is claimed for. */
#define NO_EFFECT (NO_INDEX - 1)

typedef struct translation {
  rule_table *table;
  buffer *text;
  index_list *lines;
  map taken;          /* from the key of each declared name to its effect */
  const char **nodes; /* for each rule */
  text_list effects;
  uint32_t *effect_of; /* for each rule and action, or NO_INDEX */
  size_t overlaps;
  bool *shares_action;   /* for each rule: another with the same actions overlaps it */
  text_list constraints; /* what each is to be called, in the model's arena */
} translation;

static cm_status end_line(translation *out, uint32_t line) {
  buffer_char(out->text, '\n');
  PUSH(out->table->arena, *out->lines, line);
  return buffer_status(out->text);
}

static cm_status end_constraint(translation *out, const char *label, uint32_t line) {
  NEED(label);
  PUSH(out->table->arena, out->constraints, label);
  return end_line(out, line);
}

static void put_after(translation *out, const char *before, const char *name) {
  buffer_text(out->text, before);
  put_ceg_name(out->text, name);
}

/* `*index` becomes that of the name's first claim. */
static cm_status claim_name(translation *out, const char *name, uint32_t *index) {
  const char *key = table_key(out->table, name);
  NEED(key);
  return map_intern(&out->taken, slice_of(key), index);
}

/* ---- Conditions ---------------------------------------------------------------------------- */

static void put_comparison(translation *out, const char *before, const table_input *input,
                           const char *sign, int64_t steps) {
  put_after(out, before, input->name);
  buffer_format(out->text, " %s %s", sign, steps_text(steps, input->decimals).text);
}

/* An end that the whole range lies within would be a cause that no test can vary. */
static void put_number_test(translation *out, const table_input *input, const unary_test *test) {
  step_interval values = test->values;
  bool has_low = values.low > input->range.low, has_high = values.high < input->range.high;
  if (test->value) {
    put_comparison(out, "", input, "=", values.low);
    return;
  }
  if (has_low)
    put_comparison(out, "", input, test->low.open ? ">" : ">=", values.low - test->low.open);
  if (has_high)
    put_comparison(out, has_low ? " and " : "", input,
                   test->high.open ? "<" : "<=", values.high + test->high.open);
  if (!has_low && !has_high)
    buffer_text(out->text, "true");
}

static void put_test(translation *out, const table_input *input, const unary_test *test) {
  for (int64_t i = test->values.low; input->type == TABLE_CHOICE && i <= test->values.high; i++) {
    put_after(out, i > test->values.low ? " or " : "", input->name);
    put_after(out, " = ", input->choices.items[i]);
  }
  if (input->type != TABLE_CHOICE)
    put_number_test(out, input, test);
}

static void put_remainder(translation *out, const table_input *input, const step_set *values) {
  buffer_text(out->text, values->count > 0 ? "(" : "(false");
  for (size_t i = 0; i < values->count; i++) {
    buffer_text(out->text, i > 0 ? " or " : "");
    put_test(out, input, &(unary_test){.values = values->items[i]});
  }
  buffer_char(out->text, ')');
}

static void put_entry(translation *out, const table_input *input, const table_entry *entry) {
  if (input->type == TABLE_BOOLEAN) {
    if (entry->values.count == 1 && entry->values.items[0].low == entry->values.items[0].high)
      put_after(out, entry->values.items[0].low ? "" : "not ", input->name);
    else
      buffer_text(out->text, entry->values.count > 0 ? "true" : "false");
    return;
  }
  if (entry->remainder) {
    put_remainder(out, input, &entry->values);
    return;
  }
  bool bracketed = entry->negated || entry->tests.count > 1;
  buffer_text(out->text, entry->negated ? "not (" : bracketed ? "(" : "");
  for (size_t i = 0; i < entry->tests.count; i++) {
    buffer_text(out->text, i > 0 ? " or " : "");
    put_test(out, input, &entry->tests.items[i]);
  }
  buffer_text(out->text, bracketed ? ")" : "");
}

static cm_status declare_input(translation *out, size_t index) {
  const table_input *input = &out->table->inputs.items[index];
  uint32_t claim = NO_EFFECT;
  TRY(claim_name(out, input->name, &claim));
  put_after(out, input->type == TABLE_BOOLEAN ? "cause " : "input ", input->name);
  if (input->type == TABLE_BOOLEAN && input->description)
    buffer_format(out->text, ": %s", input->description);
  for (size_t i = 0; i < input->choices.count; i++)
    put_after(out, i > 0 ? ", " : ": ", input->choices.items[i]);
  if (input->type >= TABLE_NUMBER)
    buffer_format(out->text, ": %s..%s", steps_text(input->range.low, input->decimals).text,
                  steps_text(input->range.high, input->decimals).text);
  TRY(end_line(out, input->line));

  int64_t allowed = 0;
  for (size_t i = 0; i < input->allowed.values.count; i++)
    allowed += input->allowed.values.items[i].high - input->allowed.values.items[i].low + 1;
  if (allowed > input->range.high - input->range.low)
    return CM_OK;
  buffer_text(out->text, "require ");
  put_entry(out, input, &input->allowed);
  return end_constraint(out, text_format(out->text->arena, "the values of %s", input->name),
                        input->line);
}

/* ---- Actions ------------------------------------------------------------------------------- */

static cm_status declare_effect(translation *out, const table_action *action, const char *name,
                                size_t first_own, uint32_t *effect) {
  NEED(name);
  *effect = (uint32_t)out->effects.count;
  TRY(claim_name(out, name, effect));
  if (*effect < first_own || *effect == NO_EFFECT)
    return invalid(out->table->job, table_line(out->table, action->line),
                   "the table has '%s' twice; rename one", name);
  if (*effect < out->effects.count)
    return CM_OK;
  PUSH(out->table->arena, out->effects, name);
  put_after(out, "effect ", name);
  return end_line(out, action->line);
}

static cm_status declare_action(translation *out, size_t index) {
  rule_table *table = out->table;
  const table_action *action = &table->actions.items[index];
  size_t first_own = out->effects.count;
  uint32_t only = NO_INDEX;
  if (action->boolean)
    TRY(declare_effect(out, action, action->name, first_own, &only));
  for (size_t rule = 0; rule < table->rules.count; rule++) {
    uint32_t *effect = &out->effect_of[rule * table->actions.count + index];
    *effect = action->values[rule] ? only : NO_INDEX;
    if (action->values[rule] && !action->boolean)
      TRY(declare_effect(out, action,
                         text_format(table->arena, "%s = %s", action->name, action->values[rule]),
                         first_own, effect));
  }
  return CM_OK;
}

/* ---- Rules --------------------------------------------------------------------------------- */

/* A rule goes by its label, else by its number. */
static cm_status declare_rule(translation *out, size_t index) {
  const table_rule *rule = &out->table->rules.items[index];
  arena *arena = out->table->arena;
  bool numeral = strspn(rule->label, "0123456789") == strlen(rule->label);
  const char *stem = !*rule->label ? text_format(arena, "rule_%zu", index + 1)
                     : numeral     ? text_format(arena, "rule_%s", rule->label)
                                   : rule->label;
  NEED(stem);
  for (const char *name = stem;; name = text_format(arena, "%s_%zu", name, index + 1)) {
    size_t known = out->taken.count;
    uint32_t claim = NO_EFFECT;
    NEED(name);
    TRY(claim_name(out, name, &claim));
    if (out->taken.count > known) {
      out->nodes[index] = name;
      put_after(out, "node ", name);
      return end_line(out, rule->line);
    }
  }
}

/* Whether the two may match at once, and that matters under the table's hit policy. */
static cm_status rules_clash(translation *out, size_t a, size_t b, bool *clash) {
  const rule_table *table = out->table;
  size_t actions = table->actions.count;
  *clash =
      table->rules.items[a].otherwise == table->rules.items[b].otherwise && boxes_meet(table, a, b);
  if (*clash && table->policy == HIT_ANY &&
      !memcmp(out->effect_of + a * actions, out->effect_of + b * actions,
              actions * sizeof *out->effect_of)) {
    out->shares_action[a] = out->shares_action[b] = true;
    *clash = false;
  }
  if (*clash && ++out->overlaps > LIMIT_TABLE_OVERLAPS)
    return refuse(table->job, table_line(table, table->rules.items[b].line),
                  "this is past the limit of %s pairs of overlapping rules; split the table",
                  grouped(LIMIT_TABLE_OVERLAPS).text);
  return CM_OK;
}

static cm_status put_condition(translation *out, size_t rule) {
  const rule_table *table = out->table;
  bool otherwise = table->rules.items[rule].otherwise;
  const char *joint = "if ";
  for (size_t i = 0; i < table->conditions.count; i++) {
    const table_condition *condition = &table->conditions.items[i];
    if (takes_any_value(&condition->entries[rule]))
      continue;
    buffer_text(out->text, joint);
    put_entry(out, &table->inputs.items[condition->input], &condition->entries[rule]);
    joint = " and ";
  }
  size_t rivals = otherwise ? table->rules.count : table->policy == HIT_FIRST ? rule : 0;
  for (size_t other = 0; other < rivals; other++) {
    bool yields = otherwise && !table->rules.items[other].otherwise;
    if (!yields && table->policy == HIT_FIRST && other < rule)
      TRY(rules_clash(out, other, rule, &yields));
    if (yields) {
      buffer_text(out->text, joint);
      put_after(out, "not ", out->nodes[other]);
      joint = " and ";
    }
  }
  buffer_text(out->text, *joint == 'i' ? "if true" : "");
  return job_poll(table->job);
}

static cm_status put_rule(translation *out, size_t rule) {
  const rule_table *table = out->table;
  uint32_t line = table->rules.items[rule].line;
  buffer_format(out->text, "R[%zu]: ", rule + 1);
  TRY(put_condition(out, rule));
  put_after(out, " then ", out->nodes[rule]);
  return end_line(out, line);
}

static cm_status put_actions(translation *out, size_t rule) {
  const rule_table *table = out->table;
  size_t taken = 0;
  for (size_t i = 0; i < table->actions.count; i++) {
    uint32_t effect = out->effect_of[rule * table->actions.count + i];
    if (effect == NO_INDEX)
      continue;
    if (taken++ == 0)
      put_after(out, "if ", out->nodes[rule]);
    put_after(out, taken == 1 ? " then " : ", ", out->effects.items[effect]);
  }
  return taken > 0 ? end_line(out, table->rules.items[rule].line) : CM_OK;
}

static cm_status put_conflicts(translation *out, size_t rule) {
  for (size_t earlier = 0; out->table->policy != HIT_FIRST && earlier < rule; earlier++) {
    bool clash;
    TRY(rules_clash(out, earlier, rule, &clash));
    if (!clash)
      continue;
    put_after(out, "M(", out->nodes[earlier]);
    put_after(out, ", ", out->nodes[rule]);
    buffer_char(out->text, ')');
    TRY(end_constraint(out,
                       text_format(out->text->arena, "the conflict of %s with %s",
                                   out->nodes[earlier], out->nodes[rule]),
                       out->table->rules.items[rule].line));
  }
  return job_poll(out->table->job);
}

static cm_status put_paragraph(translation *out, cm_status (*put)(translation *, size_t),
                               size_t count) {
  size_t size = out->text->size;
  for (size_t i = 0; i < count; i++)
    TRY(put(out, i));
  return out->text->size > size ? end_line(out, 0) : CM_OK;
}

static cm_status put_table(translation *out) {
  const rule_table *table = out->table;
  size_t rules = table->rules.count;
  TRY(put_paragraph(out, declare_input, table->inputs.count));
  TRY(put_paragraph(out, declare_action, table->actions.count));
  TRY(put_paragraph(out, declare_rule, rules));
  TRY(put_paragraph(out, put_rule, rules));
  TRY(put_paragraph(out, put_actions, rules));
  TRY(put_paragraph(out, put_conflicts, rules));
  for (size_t i = 0; i < rules; i++)
    put_after(out, i > 0 ? ", " : "COMPLETE(", out->nodes[i]);
  buffer_char(out->text, ')');
  return end_line(out, table->inputs.items[0].line);
}

/* ---- The spec ------------------------------------------------------------------------------ */

/* Whether only a test of this rule can reveal some fault in an effect. */
static bool effects_demand_test(const translation *out, size_t rule) {
  size_t actions = out->table->actions.count;
  for (size_t i = 0; i < actions; i++)
    if (out->effect_of[rule * actions + i] != NO_INDEX)
      return !out->shares_action[rule];
  return false;
}

/* Asks for a test of each other rule that can apply. */
static cm_status put_rule_tests(translation *out, const spec *spec) {
  const rule_table *table = out->table;
  solver *sat = NULL;
  for (size_t rule = 0; rule < table->rules.count; rule++) {
    bool can_apply;
    if (effects_demand_test(out, rule))
      continue;
    if (!sat)
      TRY(solver_open(table->job, table->arena, &spec->logic, &sat));
    TRY(solver_solve(sat, (wire[]){spec->valid, spec->nodes.items[rule].value}, 2, &can_apply));
    if (!can_apply)
      continue;
    put_after(out, "test ", out->nodes[rule]);
    put_after(out, ": ", out->nodes[rule]);
    TRY(end_line(out, table->rules.items[rule].line));
  }
  return CM_OK;
}

static cm_status read_translation(translation *out, model *model) {
  NEED(buffer_string(out->text));
  model->spec = (spec){0};
  return read_ceg_translation(out->table->job, out->text->bytes, out->lines->items, model);
}

/* What the .ceg language cannot say. */
static void keep_tables_words(const translation *out, spec *spec) {
  for (size_t i = 0; i < out->constraints.count; i++)
    spec->constraints.items[i].label = out->constraints.items[i];
  for (size_t i = 0, next = 0; i < out->table->inputs.count; i++)
    if (out->table->inputs.items[i].type != TABLE_BOOLEAN)
      spec->inputs.items[next++].padded_digits = out->table->inputs.items[i].padded_digits;
}

cm_status translate_table(rule_table *table, model *model) {
  buffer text = {.arena = model->arena};
  index_list lines = {0};
  translation out = {.table = table, .text = &text, .lines = &lines, .taken.arena = table->arena};
  ALLOC(table->arena, out.nodes, table->rules.count);
  ALLOC(table->arena, out.shares_action, table->rules.count);
  ALLOC(table->arena, out.effect_of, table->rules.count * table->actions.count);
  TRY(put_table(&out));
  TRY(read_translation(&out, model));
  size_t size = text.size;
  TRY(put_rule_tests(&out, &model->spec));
  if (text.size > size)
    TRY(read_translation(&out, model));
  keep_tables_words(&out, &model->spec);
  return CM_OK;
}
