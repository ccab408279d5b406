/* Effects and causes that never vary, and causes that vary to no purpose. */
#include "kernel/spec/check/inspection.h"

static void show_relations(const spec_inspection *look, const char *kind, const target *effect) {
  for (size_t i = 0; i < MIN(effect->relations.count, 3); i++) {
    const relation *shown = &look->spec->relations.items[effect->relations.items[i]];
    note(look->job, kind, shown->where, "%s gives %s", shown->label, effect->name);
  }
}

/* The effect has this value in every valid rule. */
static cm_status tell_constant_effect(spec_inspection *look, const target *effect, bool value) {
  const char *kind = value ? "constant-effect" : "impossible-effect";
  const char *how = value ? "always happens" : "never happens", *labels;
  wire otherwise = wire_is(effect->value, !value);
  index_list culprits;
  situation example;
  bool conceivable;
  TRY(blame_constraints(look, otherwise, &culprits, &labels));
  TRY(find_example(look, look->inputs_agree, otherwise, &conceivable));
  if (conceivable) {
    TRY(generalize_example(look, look->inputs_agree, otherwise, &example));
    warn(look->job, kind, effect->where, "%s %s: it would%s %s, but that is ruled out by %s",
         effect->name, how, value ? " not" : "", example.text, labels);
  } else if (effect->relations.count == 0) {
    warn(look->job, kind, effect->where, "%s %s: no relation gives it; add one, or remove it",
         effect->name, how);
  } else {
    warn(look->job, kind, effect->where, "%s %s, whatever the causes; check its relations",
         effect->name, how);
  }
  show_relations(look, kind, effect);
  show_constraints(look, kind, &culprits);
  return CM_OK;
}

cm_status check_effects(spec_inspection *look) {
  size_t found[2] = {0};
  for (size_t i = 0; i < look->spec->effects.count; i++) {
    const target *effect = &look->spec->effects.items[i];
    for (int value = 0; value <= 1; value++)
      if (never_shows(look, output_place(look, effect->value), value) && is_told(&found[value]))
        TRY(tell_constant_effect(look, effect, value));
  }
  note_untold(look, "impossible-effect", found[false]);
  note_untold(look, "constant-effect", found[true]);
  return CM_OK;
}

static cm_status tell_fixed_cause(spec_inspection *look, size_t index, bool value) {
  const cause *fixed = &look->spec->causes.items[index];
  index_list culprits;
  const char *labels;
  TRY(blame_constraints(look, wire_is(cause_wire(index), !value), &culprits, &labels));
  warn(look->job, "fixed-cause", fixed->where,
       "%s is %s in every valid test, because of %s; no test can try it the other way", fixed->name,
       value ? "true" : "false", labels);
  show_constraints(look, "fixed-cause", &culprits);
  return CM_OK;
}

static void tell_idle_cause(const spec_inspection *look, size_t index) {
  const cause *idle = &look->spec->causes.items[index];
  index_list uses = look->list.uses[wire_gate(cause_wire(index))];
  if (uses.count == 0) {
    warn(look->job, "idle-cause", idle->where,
         "%s changes no effect: no relation that leads to one uses it; use it, or remove it",
         idle->name);
    return;
  }
  warn(look->job, "idle-cause", idle->where,
       "%s changes no effect: wherever it is used, the other causes decide alone", idle->name);
  for (size_t i = 0; i < MIN(uses.count, 3); i++) {
    const origin *use = &look->spec->origins[look->list.places.items[uses.items[i]].gate];
    note(look->job, "idle-cause", use->where, "%s is used here", idle->name);
  }
}

/* Only a cause with a hidden fault can be fixed, which spares the solver most of them. */
static cm_status find_fixed_value(spec_inspection *look, size_t index, bool *is_fixed,
                                  bool *value) {
  *is_fixed = false;
  for (int tried = 0; tried <= 1 && !*is_fixed; tried++) {
    bool varies = true;
    wire assumed[] = {look->spec->valid, wire_is(cause_wire(index), !tried)};
    if (never_shows(look, output_place(look, cause_wire(index)), tried))
      TRY(solver_solve(look->sat, assumed, COUNT_OF(assumed), &varies));
    *is_fixed = !varies;
    *value = tried;
  }
  return CM_OK;
}

cm_status check_causes(spec_inspection *look) {
  const spec *spec = look->spec;
  size_t fixed = 0, idle = 0;
  bool *constrained;
  ALLOC(look->arena, constrained, spec->logic.gates.count);
  constrained[wire_gate(spec->valid)] = true;
  circuit_mark_cone(&spec->logic, constrained);
  for (size_t i = 0; i < spec->causes.count; i++) {
    size_t gate = wire_gate(cause_wire(i)), place = output_place(look, cause_wire(i));
    bool is_used = look->list.uses[gate].count > 0, is_fixed = false, value;
    /* Such a cause is the "none of these" of its group, or a bound on an input. */
    if (!is_used && (constrained[gate] || spec->causes.items[i].input != NO_INDEX))
      continue;
    if (is_used)
      TRY(find_fixed_value(look, i, &is_fixed, &value));
    if (is_fixed && is_told(&fixed))
      TRY(tell_fixed_cause(look, i, value));
    if (!is_fixed && never_shows(look, place, false) && never_shows(look, place, true) &&
        is_told(&idle))
      tell_idle_cause(look, i);
  }
  for (size_t i = 0; i < spec->inputs.count; i++)
    if (spec->inputs.items[i].cause_count == 0 && is_told(&idle))
      warn(look->job, "idle-cause", spec->inputs.items[i].where,
           "%s changes no effect: nothing compares it; use it, or remove it",
           spec->inputs.items[i].name);
  note_untold(look, "fixed-cause", fixed);
  note_untold(look, "idle-cause", idle);
  return CM_OK;
}
