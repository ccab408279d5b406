#include "kernel/spec/check/inspection.h"

#include "kernel/logic/conflict.h"
#include "kernel/spec/fault/atpg.h"
#include "kernel/spec/fault/describe.h"

enum {
  WIDENING_CONFLICTS = 1000, /* for showing that an example can do without a cause */
  MOST_CAUSES_TOLD = 24      /* an example that needs more is told as one rule */
};

static cm_status join_all_but_conflicts(spec_inspection *look) {
  const spec *spec = look->spec;
  wire *others;
  ALLOC(look->arena, others, spec->constraints.count);
  for (size_t i = 0; i < spec->constraints.count; i++)
    others[i] = spec->constraints.items[i].holds;
  for (size_t i = 0; i < spec->conflicts.count; i++)
    others[spec->conflicts.items[i]] = WIRE_TRUE;
  look->possible = circuit_fold(&look->miter.logic, GATE_AND, others, spec->constraints.count);
  return CM_OK;
}

cm_status inspection_open(const request *request, arena *arena, spec_inspection *look) {
  const spec *spec = &request->model->spec;
  *look = (spec_inspection){
      .job = request->job, .arena = arena, .spec = spec, .columns = request->columns};
  TRY(list_faults(look->job, arena, spec, STUCK_FAULTS, &look->list));
  TRY(miter_open(arena, &look->list, true, &look->miter));
  TRY(solver_open(look->job, arena, &look->miter.logic, &look->sat));
  for (size_t i = 0; i < spec->causes.count; i++)
    solver_prefer(look->sat, wire_not(cause_wire(i)));
  look->inputs_agree = WIRE_TRUE;
  for (size_t i = spec->constraints.count - spec->inputs.count; i < spec->constraints.count; i++)
    look->inputs_agree =
        circuit_and(&look->miter.logic, look->inputs_agree, spec->constraints.items[i].holds);
  ALLOC(arena, look->cells, request->columns->count);
  ALLOC(arena, look->rule, spec->causes.count);
  ALLOC(arena, look->words, spec->logic.gates.count);
  return join_all_but_conflicts(look);
}

cm_status find_hidden_faults(const request *request, spec_inspection *look) {
  atpg_result found;
  TRY(run_atpg(request, look->arena, &look->list, NULL, &found));
  look->hidden = found.hidden;
  return CM_OK;
}

cm_status find_example(spec_inspection *look, wire given, wire wanted, bool *found) {
  TRY(solver_solve(look->sat, (wire[]){given, wanted}, 2, found));
  if (!*found)
    return CM_OK;
  for (size_t i = 0; i < look->spec->causes.count; i++)
    look->words[wire_gate(cause_wire(i))] = look->rule[i] = solver_value(look->sat, cause_wire(i));
  circuit_evaluate(&look->spec->logic, look->words);
  return CM_OK;
}

static const input *input_of(const spec *spec, wire signal) {
  uint32_t index = spec->causes.items[wire_gate(signal) - 1].input;
  return index == NO_INDEX ? NULL : &spec->inputs.items[index];
}

static void add_cause(buffer *out, const spec *spec, wire signal) {
  const cause *told = &spec->causes.items[wire_gate(signal) - 1];
  const input *compared = input_of(spec, signal);
  if (!compared || !wire_negated(signal)) {
    buffer_format(out, "%s%s", wire_negated(signal) ? "not " : "", told->name);
    return;
  }

  const char *constant = input_text(out->arena, compared, told->constant);
  out->failed |= !constant;
  buffer_format(out, "%s %s %s", compared->name,
                comparison_symbol(comparison_negation(told->compare)), constant ? constant : "");
}

/* The only choice that these comparisons of one input leave, or NULL. */
static const char *only_choice(const spec *spec, const wire *causes, size_t count) {
  const input *chosen = input_of(spec, causes[0]);
  const char *only = NULL;
  for (size_t value = 0; chosen && value < chosen->choices.count; value++) {
    size_t i = 0;
    while (i < count && holds_for(&spec->causes.items[wire_gate(causes[i]) - 1], (int64_t)value) !=
                            wire_negated(causes[i]))
      i++;
    if (i == count && only)
      return NULL;
    only = i == count ? chosen->choices.items[value] : only;
  }
  return only;
}

/* An input's comparisons stand together, the highest first. A number that they bound gets a value
 * at the end. */
static void add_causes(buffer *out, const spec_inspection *look, const wire *causes, size_t count) {
  const spec *spec = look->spec;
  buffer numbers = {.arena = out->arena};
  for (size_t first = 0, end; first < count; first = end) {
    const input *compared = input_of(spec, causes[first]);
    for (end = first + 1; compared && end < count && input_of(spec, causes[end]) == compared;)
      end++;
    const char *only = only_choice(spec, causes + first, end - first);
    if (compared && only)
      buffer_format(out, "%s%s = %s", first > 0 ? " and " : "", compared->name, only);
    for (size_t i = end; i-- > first && !only;) {
      buffer_text(out, first > 0 || i + 1 < end ? " and " : "");
      add_cause(out, spec, causes[i]);
    }
    if (compared && compared->choices.count == 0) {
      int64_t value = input_least_value(compared, spec->causes.items, look->rule);
      buffer_format(&numbers, "%s%s = %s", numbers.size ? ", " : "", compared->name,
                    input_number_text(compared, value).text);
    }
  }
  if (numbers.size > 0)
    buffer_format(out, " (such as %.*s)", (int)numbers.size, numbers.bytes);
  out->failed |= numbers.failed;
}

/* If the assumptions but for number `spared` cannot hold together, keeps the first two and the
   others that the solver blames. */
static cm_status narrow(spec_inspection *look, wire_list *assumed, size_t spared, bool *narrowed) {
  wire set_aside = assumed->items[spared];
  answer possible;
  assumed->items[spared] = WIRE_TRUE;
  TRY(solver_try(look->sat, assumed->items, assumed->count, WIDENING_CONFLICTS, &possible));
  *narrowed = possible == ANSWER_NO;
  size_t kept = 2;
  for (size_t i = 2; i < assumed->count && *narrowed; i++)
    if (i != spared && solver_blames(look->sat, assumed->items[i]))
      assumed->items[kept++] = assumed->items[i];
  if (*narrowed)
    assumed->count = kept;
  else
    assumed->items[spared] = set_aside;
  return CM_OK;
}

cm_status generalize_example(spec_inspection *look, wire given, wire wanted, situation *found) {
  wire_list assumed = {0};
  PUSH(look->arena, assumed, given);
  PUSH(look->arena, assumed, wire_not(wanted));
  for (size_t i = 0; i < look->spec->causes.count; i++)
    PUSH(look->arena, assumed, wire_is(cause_wire(i), look->rule[i]));
  bool narrowed;
  for (size_t needed = 2; needed < MIN(assumed.count, 3 + MOST_CAUSES_TOLD); needed += !narrowed)
    TRY(narrow(look, &assumed, needed, &narrowed));

  const wire *causes = assumed.items + 2;
  size_t count = assumed.count - 2;
  buffer text = {.arena = look->arena};
  buffer_text(&text, count > 0 ? "when " : "in every case");
  if (count > MOST_CAUSES_TOLD) {
    spec_set_cells(look->spec, look->rule, look->cells);
    describe_cells(&text, look->spec, look->columns, look->cells);
  } else {
    add_causes(&text, look, causes, count);
  }
  NEED(found->text = buffer_string(&text));
  found->holds = circuit_fold(&look->miter.logic, GATE_AND, causes, count);
  return CM_OK;
}

cm_status blame_constraints(spec_inspection *look, wire impossible, index_list *culprits,
                            const char **labels) {
  TRY(find_conflict(look->arena, look->sat, &look->spec->constraints, &impossible, 1, culprits));
  NEED(*labels = conflict_labels(look->arena, &look->spec->constraints, culprits));
  return CM_OK;
}

void show_constraints(const spec_inspection *look, const char *kind, const index_list *culprits) {
  for (size_t i = 0; i < culprits->count; i++) {
    const constraint *shown = &look->spec->constraints.items[culprits->items[i]];
    note(look->job, kind, shown->where, "this is %s", shown->label);
  }
}

void note_untold(const spec_inspection *look, const char *kind, size_t count) {
  if (count > MOST_FINDINGS)
    count_unshown(look->job, kind, count - MOST_FINDINGS);
}
