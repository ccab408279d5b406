/* A decision table in the .ceg language. Each rule becomes a node; an M constraint marks two rules
   in conflict, and a COMPLETE line asks that some rule apply, so that `check` finds both. */
#include "io/read/spec/ceg/ceg.h"
#include "io/read/spec/rules/rule_table.h"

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
} translation;

static cm_status end_line(translation *out, uint32_t line) {
  buffer_char(out->text, '\n');
  PUSH(out->table->arena, *out->lines, line);
  return buffer_status(out->text);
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

static void put_comparison(translation *out, const char *before, const subject *asked,
                           const char *sign, const char *number) {
  put_after(out, before, asked->name);
  buffer_format(out->text, " %s %s", sign, number);
}

/* An end that the whole range lies within would be a cause that no test can vary. */
static void put_number_match(translation *out, const subject *asked, const match *item) {
  bool has_low = item->values.low > asked->range.low,
       has_high = item->values.high < asked->range.high;
  if (item->value) {
    put_comparison(out, "", asked, "=", item->low.number);
    return;
  }
  if (has_low)
    put_comparison(out, "", asked, item->low.open ? ">" : ">=", item->low.number);
  if (has_high)
    put_comparison(out, has_low ? " and " : "", asked,
                   item->high.open ? "<" : "<=", item->high.number);
  if (!has_low && !has_high)
    buffer_text(out->text, "true");
}

static void put_entry(translation *out, const subject *asked, const table_entry *entry) {
  if (asked->type == SUBJECT_BOOLEAN) {
    if (entry->spans.count == 1 && entry->spans.items[0].low == entry->spans.items[0].high)
      put_after(out, entry->spans.items[0].low ? "" : "not ", asked->name);
    else
      buffer_text(out->text, entry->spans.count > 0 ? "true" : "false");
    return;
  }
  bool bracketed = entry->negated || entry->matches.count > 1;
  buffer_text(out->text, entry->negated ? "not (" : bracketed ? "(" : "");
  for (size_t i = 0; i < entry->matches.count; i++) {
    const match *item = &entry->matches.items[i];
    buffer_text(out->text, i > 0 ? " or " : "");
    if (asked->type == SUBJECT_CHOICE) {
      put_ceg_name(out->text, asked->name);
      put_after(out, " = ", asked->choices.items[item->values.low]);
    } else {
      put_number_match(out, asked, item);
    }
  }
  buffer_text(out->text, bracketed ? ")" : "");
}

static cm_status declare_subject(translation *out, size_t index) {
  const subject *asked = &out->table->subjects.items[index];
  uint32_t claim = NO_EFFECT;
  TRY(claim_name(out, asked->name, &claim));
  put_after(out, asked->type == SUBJECT_BOOLEAN ? "cause " : "input ", asked->name);
  if (asked->type == SUBJECT_BOOLEAN && asked->description)
    buffer_format(out->text, ": %s", asked->description);
  for (size_t i = 0; i < asked->choices.count; i++)
    put_after(out, i > 0 ? ", " : ": ", asked->choices.items[i]);
  if (asked->type >= SUBJECT_NUMBER)
    buffer_format(out->text, ": %s..%s", steps_text(asked->range.low, asked->decimals).text,
                  steps_text(asked->range.high, asked->decimals).text);
  TRY(end_line(out, asked->line));

  int64_t allowed = 0;
  for (size_t i = 0; i < asked->allowed.spans.count; i++)
    allowed += asked->allowed.spans.items[i].high - asked->allowed.spans.items[i].low + 1;
  if (allowed > asked->range.high - asked->range.low)
    return CM_OK;
  buffer_text(out->text, "require ");
  put_entry(out, asked, &asked->allowed);
  return end_line(out, asked->line);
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

static bool entries_meet(const table_entry *a, const table_entry *b) {
  for (size_t i = 0, k = 0; i < a->spans.count && k < b->spans.count;) {
    if (a->spans.items[i].high < b->spans.items[k].low)
      i++;
    else if (b->spans.items[k].high < a->spans.items[i].low)
      k++;
    else
      return true;
  }
  return false;
}

/* Whether the two may match at once, and that matters under the table's hit policy. */
static cm_status rules_clash(translation *out, size_t a, size_t b, bool *clash) {
  const rule_table *table = out->table;
  size_t actions = table->actions.count;
  *clash = !table->rules.items[a].otherwise && !table->rules.items[b].otherwise;
  for (size_t i = 0; *clash && i < table->conditions.count; i++)
    *clash = entries_meet(&table->conditions.items[i].entries[a],
                          &table->conditions.items[i].entries[b]);
  if (*clash && table->policy == HIT_ANY)
    *clash = memcmp(out->effect_of + a * actions, out->effect_of + b * actions,
                    actions * sizeof *out->effect_of) != 0;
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
    if (condition->entries[rule].matches.count == 0)
      continue;
    buffer_text(out->text, joint);
    put_entry(out, &table->subjects.items[condition->subject], &condition->entries[rule]);
    joint = " and ";
  }
  size_t rivals = otherwise ? table->rules.count : table->policy == HIT_FIRST ? rule : 0;
  for (size_t other = 0; other < rivals; other++) {
    bool yields = !table->rules.items[other].otherwise;
    if (!otherwise)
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
    TRY(end_line(out, out->table->rules.items[rule].line));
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

cm_status translate_table(rule_table *table, buffer *text, index_list *lines) {
  translation out = {.table = table, .text = text, .lines = lines, .taken.arena = table->arena};
  size_t rules = table->rules.count;
  ALLOC(table->arena, out.nodes, rules);
  ALLOC(table->arena, out.effect_of, rules * table->actions.count);
  TRY(put_paragraph(&out, declare_subject, table->subjects.count));
  TRY(put_paragraph(&out, declare_action, table->actions.count));
  TRY(put_paragraph(&out, declare_rule, rules));
  TRY(put_paragraph(&out, put_rule, rules));
  TRY(put_paragraph(&out, put_actions, rules));
  TRY(put_paragraph(&out, put_conflicts, rules));
  for (size_t i = 0; i < rules; i++)
    put_after(&out, i > 0 ? ", " : "COMPLETE(", out.nodes[i]);
  buffer_char(text, ')');
  return end_line(&out, table->subjects.items[0].line);
}
