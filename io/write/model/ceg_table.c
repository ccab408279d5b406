#include "io/write/model/ceg_table.h"

#include "io/syntax/ceg_words.h"
#include "model/decision_table.h"
#include "model/test_values.h"

enum { LIMIT_WRITTEN_CONFLICTS = 200000 };

typedef struct table_writer {
  job *job;
  const decision_table *table;
  const dataflow *flow;
  buffer *out;
  size_t conflicts;
} table_writer;

static void put_after(const table_writer *to, const char *before, const char *name) {
  buffer_text(to->out, before);
  put_ceg_name(to->out, name);
}

/* A code is a number without its zeros. */
static void put_constant(const table_writer *to, const char *before, const value_domain *domain,
                         rational value) {
  buffer_text(to->out, before);
  if (domain->type == TYPE_TEXT)
    put_ceg_name(to->out, to->flow->symbols.items[value.numerator]);
  else
    put_value(to->out, to->flow, domain->type, &(value_domain){.decimals = domain->decimals},
              value);
}

static void put_step(const table_writer *to, const char *before, const value_domain *domain,
                     int64_t step) {
  put_constant(to, before, domain,
               is_ordered(domain) ? rational_from_steps(step, domain->decimals)
                                  : domain_value(domain, step));
}

static void put_comparison(const table_writer *to, const char *before, const input_clause *input,
                           const char *sign, int64_t step) {
  put_after(to, before, input->name);
  put_step(to, sign, &input->domain, step);
}

/* ---- Entries ------------------------------------------------------------------------------- */

/* An end that the whole domain lies within would be a cause that no test can vary. */
static void put_range(const table_writer *to, const input_clause *input, step_interval halves) {
  step_interval steps = whole_steps(halves);
  bool has_low = steps.low > input->domain.low, has_high = steps.high < input->domain.high;
  if (halves.low == halves.high && halves.low % 2 == 0) {
    put_comparison(to, "", input, " = ", steps.low);
    return;
  }
  if (has_low)
    put_comparison(to, "", input, halves.low & 1 ? " > " : " >= ", halves.low >> 1);
  if (has_high)
    put_comparison(to, has_low ? " and " : "", input,
                   halves.high & 1 ? " < " : " <= ", (halves.high + 1) >> 1);
  buffer_text(to->out, has_low || has_high ? "" : "true");
}

static cm_status put_entry(const table_writer *to, const input_clause *input,
                           const input_entry *entry) {
  const value_domain *domain = &input->domain;
  step_set listed = entry->stated;
  if (entry->takes_others) {
    listed = step_set_of(&(step_interval){domain->low, domain->high});
    TRY(step_set_subtract(to->job->arena, &listed, &entry->stated));
  }
  uint64_t count = is_ordered(domain) ? listed.count : step_set_size(&listed);
  if (count == 0 || (domain->type == TYPE_BOOLEAN && count == 2)) {
    buffer_text(to->out, count || entry->takes_others ? "true" : "false");
    return CM_OK;
  }
  if (domain->type == TYPE_BOOLEAN) {
    put_after(to, lowest_step(&listed) != entry->takes_others ? "" : "not ", input->name);
    return CM_OK;
  }
  buffer_text(to->out, entry->takes_others ? "not (" : count > 1 ? "(" : "");
  for (size_t i = 0; i < listed.count; i++) {
    step_interval run = listed.items[i];
    buffer_text(to->out, i > 0 ? " or " : "");
    if (is_ordered(domain))
      put_range(to, input, run);
    for (int64_t step = run.low; !is_ordered(domain) && step <= run.high; step++)
      put_comparison(to, step > run.low ? " or " : "", input, " = ", step);
  }
  buffer_text(to->out, entry->takes_others || count > 1 ? ")" : "");
  return CM_OK;
}

/* ---- Declarations -------------------------------------------------------------------------- */

static void put_values(const table_writer *to, const value_domain *domain, step_interval steps) {
  if (is_ordered(domain)) {
    put_step(to, ": ", domain, steps.low);
    put_step(to, "..", domain, steps.high);
  }
  for (int64_t step = steps.low; domain->type == TYPE_TEXT && step <= steps.high; step++)
    put_step(to, step > steps.low ? ", " : ": ", domain, step);
}

static cm_status declare_input(table_writer *to, size_t index) {
  const input_clause *input = &to->table->inputs.items[index];
  bool boolean = input->domain.type == TYPE_BOOLEAN;
  input_entry allowed;
  if (input->domain.nullable)
    return invalid(to->job, input->where,
                   "'%s' can be null, which a spec cannot say; test the table as it is",
                   input->name);
  put_after(to, boolean ? "cause " : "input ", input->name);
  if (boolean && input->description)
    buffer_format(to->out, ": %s", input->description);
  put_values(to, &input->domain, (step_interval){input->domain.low, input->domain.high});
  if (!allows_every_step(input)) {
    buffer_text(to->out, "\nrequire ");
    TRY(state_allowed_steps(to->job->arena, input, &allowed));
    TRY(put_entry(to, input, &allowed));
  }
  buffer_char(to->out, '\n');
  return CM_OK;
}

static cm_status declare_output(table_writer *to, size_t index) {
  const output_clause *output = &to->table->outputs.items[index];
  const value_domain *domain = &output->domain;
  bool has_values = is_ordered(domain) || domain->symbols.count > 0;
  put_after(to, has_values ? "output " : "effect ", output->name);
  if (has_values)
    put_values(to, domain, (step_interval){domain->low, domain->high});
  buffer_char(to->out, '\n');
  return CM_OK;
}

static const char *label_at(const table_writer *to, size_t rule) {
  return to->table->rules.items[rule].head.label;
}

static cm_status declare_rule(table_writer *to, size_t rule) {
  put_after(to, "node ", label_at(to, rule));
  buffer_char(to->out, '\n');
  return CM_OK;
}

/* ---- Rules --------------------------------------------------------------------------------- */

static cm_status put_rule(table_writer *to, size_t index) {
  const decision_table *table = to->table;
  const decision_rule *rule = &table->rules.items[index];
  bool chained = table->policy >= HIT_FIRST;
  const char *joint = "if ";
  buffer_format(to->out, "R[%zu]: %s", index + 1, chained && index > 0 ? "else " : "");
  for (size_t i = 0; i < table->inputs.count; i++) {
    if (!rule->entries[i].text)
      continue;
    buffer_text(to->out, joint);
    TRY(put_entry(to, &table->inputs.items[i], &rule->entries[i]));
    joint = " and ";
  }
  for (size_t other = 0;
       rule->head.otherwise && !chained && !table->rules.items[other].head.otherwise; other++) {
    buffer_text(to->out, joint);
    put_after(to, "not ", label_at(to, other));
    joint = " and ";
  }
  put_after(to, *joint == 'i' ? "if true then " : " then ", rule->head.label);
  buffer_char(to->out, '\n');
  return CM_OK;
}

static cm_status put_actions(table_writer *to, size_t rule) {
  size_t taken = 0;
  for (size_t i = 0; i < to->table->outputs.count; i++) {
    const output_clause *output = &to->table->outputs.items[i];
    rational value = to->table->rules.items[rule].outputs[i];
    bool boolean = output->domain.type == TYPE_BOOLEAN;
    if (boolean ? !value_holds(value) : rational_failed(value))
      continue;
    if (taken++ == 0)
      put_after(to, "if ", label_at(to, rule));
    put_after(to, taken == 1 ? " then " : ", ", output->name);
    if (!boolean)
      put_constant(to, " = ", &output->domain, value);
  }
  buffer_text(to->out, taken > 0 ? "\n" : "");
  return CM_OK;
}

static bool rules_clash(const decision_table *table, size_t a, size_t b) {
  const decision_rule *left = &table->rules.items[a], *right = &table->rules.items[b];
  for (size_t i = 0; i < table->inputs.count; i++)
    if (!step_sets_meet(&left->entries[i].steps, &right->entries[i].steps))
      return false;
  bool differ = table->policy == HIT_UNIQUE;
  for (size_t i = 0; i < table->outputs.count; i++)
    differ |= !values_equal(left->outputs[i], right->outputs[i]);
  return differ && left->head.otherwise == right->head.otherwise;
}

static cm_status put_conflicts(table_writer *to, size_t rule) {
  for (size_t earlier = 0; to->table->policy < HIT_FIRST && earlier < rule; earlier++) {
    if (!rules_clash(to->table, earlier, rule))
      continue;
    if (++to->conflicts > LIMIT_WRITTEN_CONFLICTS)
      return refuse(to->job, to->table->rules.items[rule].head.where,
                    "this is past the limit of %s pairs of rules in conflict; mend them first",
                    grouped(LIMIT_WRITTEN_CONFLICTS).text);
    put_after(to, "M(", label_at(to, earlier));
    put_after(to, ", ", label_at(to, rule));
    buffer_text(to->out, ")\n");
  }
  return CM_OK;
}

static cm_status put_paragraph(table_writer *to, cm_status (*put)(table_writer *, size_t),
                               size_t count) {
  size_t size = to->out->size;
  for (size_t i = 0; i < count; i++) {
    TRY(job_poll(to->job));
    TRY(put(to, i));
  }
  buffer_text(to->out, to->out->size > size ? "\n" : "");
  return CM_OK;
}

/* A spec's name or value is one line, and not empty. */
static cm_status require_writable_texts(const table_writer *to) {
  for (size_t i = 0; i < to->flow->symbols.count; i++) {
    const char *text = to->flow->symbols.items[i];
    if (!*text || strpbrk(text, "\n\r"))
      return invalid(to->job, to->table->where,
                     "the table has a text that is empty or of several lines, which a spec cannot "
                     "say; test the table as it is");
  }
  return CM_OK;
}

cm_status write_table_as_ceg(const request *request, buffer *out) {
  const decision_table *table = request->model->spec.table;
  table_writer to = {request->job, table, request->model->spec.flow, .out = out};
  size_t rules = table->rules.count;
  TRY(require_writable_texts(&to));
  TRY(put_paragraph(&to, declare_input, table->inputs.count));
  TRY(put_paragraph(&to, declare_output, table->outputs.count));
  TRY(put_paragraph(&to, declare_rule, rules));
  TRY(put_paragraph(&to, put_rule, rules));
  TRY(put_paragraph(&to, put_actions, rules));
  TRY(put_paragraph(&to, put_conflicts, rules));
  for (size_t i = 0; i < rules; i++)
    put_after(&to, i > 0 ? ", " : "COMPLETE(", label_at(&to, i));
  buffer_text(out, ")\n");
  return buffer_status(out);
}
