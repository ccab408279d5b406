#include "kernel/spec/decision/describe.h"

#include "model/test_values.h"

enum { LONGEST_ENTRY_QUOTED = 48, MOST_VALUES_NAMED = 8 };

static void put_step(buffer *out, const spec *spec, size_t input, const char *before,
                     int64_t step) {
  const value_domain *domain = &spec->table->inputs.items[input].domain;
  buffer_text(out, before);
  put_value(out, spec->flow, domain->type, domain, domain_value(domain, step));
}

static void put_entry_slip(buffer *out, const spec *spec, const cell_slip *slip) {
  const input_clause *input = &spec->table->inputs.items[slip->input];
  const input_entry *entry = entry_of(spec->table, slip->rule, slip->input);
  slice text = slice_of(entry->text), rest = text;
  for (size_t i = 0; i < LONGEST_ENTRY_QUOTED; i++)
    slice_next(&rest);
  buffer_format(out, ": %s '%.*s%s' ", input->name, (int)(text.size - rest.size), text.start,
                rest.size ? "..." : "");
  if (slip->kind == CELL_DASH && !is_ordered(&input->domain)) {
    buffer_text(out, "becomes a dash");
    return;
  }
  put_step(out, spec, slip->input, slip_gains(slip) ? "also takes " : "leaves out ",
           slip->steps.low);
  if (slip->steps.high > slip->steps.low)
    put_step(out, spec, slip->input, "..", slip->steps.high);
}

void describe_cell_slip(buffer *out, const spec *spec, const cell_slips *list,
                        const cell_slip *slip) {
  const decision_rule *rule = &spec->table->rules.items[slip->rule];
  uint32_t line = rule->head.where.line;
  buffer_text(out, rule->head.label);
  if (slip->kind == CELL_WRONG_OUTPUT) {
    buffer_text(out, list->kinds == RULE_SLIPS ? " applies" : " gives a wrong output");
  } else if (slip->kind == CELL_LOST_RULE) {
    buffer_text(out, " is lost");
  } else if (slip->kind == CELL_WRONG_ORDER) {
    buffer_format(out, " and %s change places", rule[1].head.label);
  } else {
    put_entry_slip(out, spec, slip);
    line = rule->entries[slip->input].line;
  }
  buffer_format(out, " (line %u)", line);
}

/* Of a number or a date, just the run that holds the step. `name` stands before each bound. */
static void put_range(buffer *out, const spec *spec, size_t input, const char *name,
                      const step_set *steps, int64_t step) {
  const input_clause *clause = &spec->table->inputs.items[input];
  const step_interval *run = steps->items;
  while (run->high < step)
    run++;
  bool has_low = run->low > clause->domain.low, has_high = run->high < clause->domain.high;
  buffer_text(out, name);
  if (run->low == run->high || step > clause->domain.high) {
    put_step(out, spec, input, *name ? " = " : "", step);
    return;
  }
  if (has_low)
    put_step(out, spec, input, " >= ", run->low);
  if (has_low && has_high)
    buffer_format(out, " and%s%s", *name ? " " : "", name);
  if (has_high)
    put_step(out, spec, input, " <= ", run->high);
  buffer_text(out, has_low || has_high ? "" : " != null");
}

static void put_choices(buffer *out, const spec *spec, size_t input, const step_set *steps) {
  const input_clause *clause = &spec->table->inputs.items[input];
  uint64_t count = step_set_size(steps), named = 0;
  if (count == 1 && clause->domain.type == TYPE_BOOLEAN && !clause->domain.nullable) {
    buffer_format(out, "%s%s", lowest_step(steps) ? "" : "not ", clause->name);
    return;
  }
  buffer_format(out, count == 1 ? "%s = " : "%s in (", clause->name);
  for (size_t i = 0; i < steps->count; i++)
    for (int64_t step = steps->items[i].low;
         step <= steps->items[i].high && named < MOST_VALUES_NAMED; step++)
      put_step(out, spec, input, named++ ? ", " : "", step);
  if (named < count)
    buffer_format(out, " and %s more", grouped(count - named).text);
  buffer_text(out, count == 1 ? "" : ")");
}

void describe_box(buffer *out, const spec *spec, const step_set *box, const int64_t *steps) {
  const decision_table *table = spec->table;
  size_t told = 0, shown = 0;
  for (size_t i = 0; i < table->inputs.count; i++) {
    if (step_set_within(&table->inputs.items[i].allowed, &box[i]))
      continue;
    buffer_text(out, told++ ? " and " : "when ");
    if (is_ordered(&table->inputs.items[i].domain))
      put_range(out, spec, i, table->inputs.items[i].name, &box[i], steps[i]);
    else
      put_choices(out, spec, i, &box[i]);
  }
  for (size_t i = 0; i < table->inputs.count; i++) {
    const input_clause *input = &table->inputs.items[i];
    if (!is_ordered(&input->domain) || step_set_within(&input->allowed, &box[i]) ||
        step_set_size(&box[i]) == 1)
      continue;
    buffer_format(out, "%s%s", shown++ ? ", " : " (such as ", input->name);
    put_step(out, spec, i, " = ", steps[i]);
  }
  buffer_text(out, shown ? ")" : told ? "" : "in every case");
}

static void put_choice_entry(buffer *out, const spec *spec, size_t input, const step_set *steps) {
  const value_domain *domain = &spec->table->inputs.items[input].domain;
  for (size_t i = 0; i < steps->count; i++)
    for (int64_t step = steps->items[i].low; step <= steps->items[i].high; step++) {
      buffer_text(out, out->size ? ", " : "");
      if (domain->type == TYPE_BOOLEAN && step <= domain->high)
        buffer_text(out, step ? "Y" : "N");
      else
        put_step(out, spec, input, "", step);
    }
}

cm_status add_box_subjects(arena *arena, const spec *spec, const step_set *box,
                           const int64_t *steps, subject_list *about) {
  for (size_t i = 0; i < spec->table->inputs.count; i++) {
    const input_clause *input = &spec->table->inputs.items[i];
    buffer entry = {.arena = arena};
    if (step_set_within(&input->allowed, &box[i]))
      continue;
    if (is_ordered(&input->domain))
      put_range(&entry, spec, i, "", &box[i], steps[i]);
    else
      put_choice_entry(&entry, spec, i, &box[i]);
    NEED(buffer_string(&entry));
    PUSH(arena, *about,
         (cm_subject){"condition", input->name, entry.bytes + (*entry.bytes == ' ')});
  }
  return CM_OK;
}

const char *name_rules(arena *arena, const rule_index *index, const uint32_t *rules, size_t count) {
  buffer names = {.arena = arena};
  for (size_t i = 0; i < MIN(count, MOST_RULES_NAMED); i++) {
    buffer_text(&names, i == 0 ? "" : i + 1 == count ? " and " : ", ");
    buffer_text(&names, label_of(index, rules[i]));
  }
  if (count > MOST_RULES_NAMED)
    buffer_format(&names, " and %s more", grouped(count - MOST_RULES_NAMED).text);
  return buffer_string(&names);
}

void point_at_rules(job *job, const char *kind, const rule_index *index, uint32_t subject,
                    const uint32_t *rules, size_t count) {
  for (size_t i = 0; i < MIN(count, MOST_RULES_NAMED); i++) {
    const rule_head *shown = &index->table->rules.items[rules[i]].head;
    if (shown->where.line != index->table->rules.items[subject].head.where.line)
      note(job, kind, shown->where, "this is %s", shown->label);
  }
}
