/* From the draft to a plain spec: only what an outcome or a constraint depends on is kept, with the
   causes in the order of the inputs. */
#include "kernel/spec/computed/abstraction/abstraction.h"

#include "base/limits.h"
#include "base/union_find.h"
#include "kernel/spec/computed/abstraction/outcomes.h"
#include "model/test_values.h"

typedef LIST(group_feature) feature_list;

typedef struct spec_assembly {
  spec_abstraction *view;
  arena *arena;
  spec *spec;
  logic_draft draft;
  bool *kept;  /* for each gate of the draft */
  wire *image; /* the same, in the spec */
  /* For each cause of the draft, if it is a general comparison: */
  index_list *reads;
  feature_list *conditions; /* that choose among the values that it computes with */
  uint32_t *visitor;        /* for each node, the last cause that has come by, plus 1 */
  index_list order;         /* the causes that are kept */
} spec_assembly;

static const draft_cause *draft_cause_at(const spec_assembly *build, size_t index) {
  return &build->draft.causes.items[index];
}

/* ---- What is kept ---- */

static cm_status add_condition(spec_assembly *build, size_t cause, claim meaning, wire holds) {
  build->kept[wire_gate(holds)] = true;
  if (wire_gate(holds))
    PUSH(build->arena, build->conditions[cause], (group_feature){meaning, holds});
  return CM_OK;
}

/* Follows a general comparison's operands down to inputs and conditions. */
static cm_status trace_operands(spec_assembly *build, uint32_t cause) {
  dataflow *flow = &build->view->ask.flow;
  index_list open = {0};
  PUSH(build->arena, open, claim_node(draft_cause_at(build, cause)->meaning));
  while (open.count) {
    uint32_t user = open.items[--open.count];
    for (size_t i = 0; i < flow->nodes.items[user].count; i++) {
      uint32_t node = flow->nodes.items[node_operands(flow, user)[i]].canonical;
      operation each = flow->nodes.items[node];
      if (each.op == TERM_DECIMAL || build->visitor[node] == cause + 1)
        continue;
      build->visitor[node] = cause + 1;
      if (each.type == TYPE_BOOLEAN) {
        wire_truth truth = image_of(&build->draft, node)->truth;
        TRY(add_condition(build, cause, claim_that(node), truth.holds));
        if (truth.null != WIRE_FALSE)
          TRY(add_condition(build, cause,
                            claim_that(dataflow_join(flow, TERM_EQUAL, node, NODE_NULL)),
                            truth.null));
      } else if (each.op == TERM_VARIABLE) {
        PUSH(build->arena, build->reads[cause], each.index);
      } else {
        PUSH(build->arena, open, node);
      }
    }
  }
  return flow->status;
}

static cm_status mark_kept(spec_assembly *build) {
  const circuit *logic = &build->draft.logic;
  ALLOC(build->arena, build->kept, logic->gates.count);
  ALLOC(build->arena, build->reads, logic->input_count);
  ALLOC(build->arena, build->conditions, logic->input_count);
  ALLOC(build->arena, build->visitor, build->view->ask.flow.nodes.count);
  for (size_t i = 0; i < build->spec->effects.count; i++)
    build->kept[wire_gate(build->spec->effects.items[i].value)] = true;
  for (size_t i = 0; i < build->spec->constraints.count; i++)
    build->kept[wire_gate(build->spec->constraints.items[i].holds)] = true;
  for (size_t index = logic->gates.count; --index;) {
    const gate *each = &logic->gates.items[index];
    for (size_t i = 0; build->kept[index] && i < each->count; i++)
      build->kept[wire_gate(gate_operands(logic, each)[i])] = true;
    if (each->op != GATE_INPUT)
      continue;
    const cause *shown = &draft_cause_at(build, each->first)->shown;
    build->kept[index] |= shown->input != NO_INDEX && !is_comparison(shown->compare);
    if (build->kept[index] && shown->input == NO_INDEX)
      TRY(trace_operands(build, each->first));
    if (build->kept[index])
      PUSH(build->arena, build->order, each->first);
  }
  return CM_OK;
}

/* ---- Causes and inputs ---- */

static int by_input_and_falling_constant(const void *context, uint32_t a, uint32_t b) {
  const cause *left = &draft_cause_at(context, a)->shown;
  const cause *right = &draft_cause_at(context, b)->shown;
  if (left->input != right->input)
    return left->input < right->input ? -1 : 1;
  return (left->constant < right->constant) - (left->constant > right->constant);
}

/* Takes the next cause of the order. */
static cm_status add_cause(spec_assembly *build, uint32_t input) {
  size_t index = build->spec->causes.count;
  const draft_cause *drafted = draft_cause_at(build, build->order.items[index]);
  cause added = drafted->shown;
  added.input = input;
  build->view->meanings[index] = drafted->meaning;
  NEED(build->view->bracketed[index] = text_format(build->arena, "(%s)", added.name));
  build->image[wire_gate(drafted->holds)] = circuit_input(&build->spec->logic);
  PUSH(build->arena, build->spec->causes, added);
  return CM_OK;
}

static bool next_cause_is_of(const spec_assembly *build, uint32_t input) {
  size_t next = build->spec->causes.count;
  return next < build->order.count &&
         draft_cause_at(build, build->order.items[next])->shown.input == input;
}

/* The spec sees an input's steps, with null as the last. */
static cm_status add_input(spec_assembly *build, uint32_t index) {
  const dataflow *flow = build->view->ask.model;
  const value_domain *domain = input_domain(flow, index);
  spec *spec = build->spec;
  if (is_cause_domain(domain))
    return add_cause(build, NO_INDEX);
  input added = {flow->inputs.items[index].name, .low = domain->low,
                 .high = domain_last_step(domain), .first_cause = (uint32_t)spec->causes.count};
  for (; next_cause_is_of(build, index); added.cause_count++)
    TRY(add_cause(build, (uint32_t)spec->inputs.count));
  for (int64_t step = 0; domain->type == TYPE_TEXT && step <= added.high; step++)
    PUSH(build->arena, added.choices, "");
  cause highest = {.constant = domain->high};
  TRY(input_take_samples(build->arena, &added, spec->causes.items, &highest, 1));
  PUSH(build->arena, spec->inputs, added);
  return CM_OK;
}

static cm_status add_causes(spec_assembly *build) {
  spec_abstraction *view = build->view;
  if (build->order.count > LIMIT_CAUSES)
    return refuse(view->request.job, NOWHERE,
                  "the rules have %s distinct comparisons, and the limit is %s; use --strategy "
                  "mutation, mcdc or rules",
                  grouped(build->order.count).text, grouped(LIMIT_CAUSES).text);
  sort_indexes(build->order.items, build->order.count, by_input_and_falling_constant, build);
  ALLOC(build->arena, build->image, build->draft.logic.gates.count);
  ALLOC(build->arena, view->meanings, build->order.count);
  ALLOC(build->arena, view->bracketed, build->order.count);
  TRY(circuit_open(build->arena, &build->spec->logic));
  for (uint32_t i = 0; i < view->ask.model->inputs.count; i++)
    TRY(add_input(build, i));
  view->first_general = build->spec->causes.count;
  ALLOC(build->arena, view->reads, build->order.count - view->first_general);
  for (size_t i = view->first_general; i < build->order.count; i++) {
    view->reads[i - view->first_general] = build->reads[build->order.items[i]];
    TRY(add_cause(build, NO_INDEX));
  }
  return CM_OK;
}

static cm_status add_gates(spec_assembly *build) {
  const circuit *draft = &build->draft.logic;
  spec *spec = build->spec;
  for (size_t index = 1; index < draft->gates.count; index++)
    if (build->kept[index] && draft->gates.items[index].op != GATE_INPUT)
      build->image[index] = circuit_fold_image(&spec->logic, draft, index, build->image);
  size_t written = spec->logic.gates.count;
  for (size_t i = 0; i < spec->effects.count; i++) {
    target *effect = &spec->effects.items[i];
    wire holds = wire_image(build->image, effect->value);
    effect->value = effect->joined = circuit_gate(&spec->logic, GATE_OR, &holds, 1);
  }
  for (size_t i = 0; i < spec->constraints.count; i++)
    spec->constraints.items[i].holds = wire_image(build->image, spec->constraints.items[i].holds);
  spec->relation_gates = spec->logic.gates.count;
  ALLOC(build->arena, spec->origins, spec->relation_gates);
  for (size_t index = 0; index < spec->relation_gates; index++)
    spec->origins[index] = (origin){"", .relation = NO_INDEX,
                                    .written = index > spec->causes.count && index < written};
  return spec->logic.status;
}

/* ---- Groups ---- */

static cm_status add_feature(spec_assembly *build, input_group *group, group_feature added) {
  for (size_t i = 0; i < group->features.count; i++)
    if (wire_gate(group->features.items[i].holds) == wire_gate(added.holds))
      return CM_OK;
  PUSH(build->arena, group->features, added);
  return CM_OK;
}

static cm_status add_member(spec_assembly *build, input_group *group, uint32_t index) {
  const input *member = spec_input_at(build->spec, index);
  PUSH(build->arena, group->inputs, index);
  for (size_t i = member->first_cause; i < member->first_cause + member->cause_count; i++)
    PUSH(build->arena, group->features, (group_feature){build->view->meanings[i], cause_wire(i)});
  return CM_OK;
}

static cm_status add_general_feature(spec_assembly *build, input_group *group, size_t cause) {
  const feature_list *conditions = &build->conditions[build->order.items[cause]];
  for (size_t i = 0; i < conditions->count; i++) {
    group_feature each = conditions->items[i];
    TRY(add_feature(build, group,
                    (group_feature){each.meaning, wire_image(build->image, each.holds)}));
  }
  return add_feature(build, group,
                     (group_feature){build->view->meanings[cause], cause_wire(cause)});
}

static cm_status label_group(const spec_assembly *build, input_group *group, size_t cause) {
  buffer label = {.arena = build->arena};
  buffer_text(&label, "values of ");
  for (size_t i = 0; i < group->inputs.count; i++)
    buffer_format(&label, "%s%s", i ? ", " : "",
                  build->view->ask.model->inputs.items[group->inputs.items[i]].name);
  if (!group->inputs.count)
    buffer_text(&label, build->spec->causes.items[cause].name);
  NEED(group->label = buffer_string(&label));
  return CM_OK;
}

/* The sets hold the inputs, and then the general comparisons. */
static cm_status form_groups(spec_assembly *build) {
  spec_abstraction *view = build->view;
  uint32_t width = (uint32_t)view->ask.model->inputs.count, *sets, *group_of_set;
  size_t generals = build->order.count - view->first_general;
  NEED(sets = identity_indexes(build->arena, width + generals));
  ALLOC(build->arena, group_of_set, width + generals);
  ALLOC(build->arena, view->group_of, width);
  memset(view->group_of, 0xff, width * sizeof *view->group_of);
  for (uint32_t i = 0; i < generals; i++)
    for (size_t k = 0; k < view->reads[i].count; k++)
      set_unite(sets, width + i, view->reads[i].items[k]);
  for (uint32_t i = 0; i < generals; i++) {
    uint32_t set = set_find(sets, width + i);
    if (!group_of_set[set]) {
      PUSH(build->arena, view->groups, (input_group){0});
      group_of_set[set] = (uint32_t)view->groups.count;
    }
    input_group *group = &view->groups.items[group_of_set[set] - 1];
    for (uint32_t input = set; input < width && !group->label; input++)
      if (set_find(sets, input) == set) {
        view->group_of[input] = group_of_set[set] - 1;
        TRY(add_member(build, group, input));
      }
    if (!group->label)
      TRY(label_group(build, group, view->first_general + i));
    TRY(add_general_feature(build, group, view->first_general + i));
  }
  return CM_OK;
}

static cm_status add_ties(spec_assembly *build) {
  spec *spec = build->spec;
  wire_list all = {0};
  for (size_t i = 0; i < spec->inputs.count; i++) {
    constraint tie = {0};
    NEED(tie.label = text_format(build->arena, "input %s", spec->inputs.items[i].name));
    TRY(input_tie(&spec->logic, &spec->inputs.items[i], spec->causes.items, &tie.holds));
    PUSH(build->arena, spec->constraints, tie);
  }
  for (size_t i = 0; i < build->view->groups.count; i++) {
    const input_group *group = &build->view->groups.items[i];
    PUSH(build->arena, spec->constraints, (constraint){group->label, .holds = group->possible});
    if (group->unsettled)
      warn(build->view->request.job, "unsettled", NOWHERE,
           "the %s meet in arithmetic that is not linear: %s combination%s of comparisons could be "
           "neither "
           "reached nor ruled out, and count%s as impossible; a higher --effort may settle more",
           group->label, grouped(group->unsettled).text, plural(group->unsettled),
           group->unsettled == 1 ? "s" : "");
  }
  for (size_t i = 0; i < spec->constraints.count; i++)
    PUSH(build->arena, all, spec->constraints.items[i].holds);
  spec->valid = circuit_fold(&spec->logic, GATE_AND, all.items, all.count);
  spec->decided = WIRE_TRUE;
  return spec->logic.status;
}

/* ---- Columns ---- */

static void put_step(buffer *out, const dataflow *flow, size_t input, int64_t step) {
  const value_domain *domain = input_domain(flow, input);
  put_value(out, flow, domain->type, domain, domain_value(domain, step));
}

void put_allowed_values(buffer *out, const spec_abstraction *view, size_t column,
                        const char *pattern) {
  const input *shown = range_at(view, column);
  const cause *causes = view->model.spec.causes.items;
  const value_domain *domain = input_domain(view->ask.model, column);
  const int64_t *samples = shown->samples.items;
  bool ordered = domain->type == TYPE_NUMBER || domain->type == TYPE_DATE;
  for (size_t i = 0, listed = 0; i < shown->samples.count; i++) {
    if (!input_allows(shown, causes, pattern, samples[i]))
      continue;
    int64_t first = samples[i];
    while (ordered && i + 1 < shown->samples.count && samples[i + 1] <= domain->high &&
           input_allows(shown, causes, pattern, samples[i + 1]))
      i++;
    buffer_text(out, listed++ ? ", " : "");
    put_step(out, view->ask.model, column, first);
    if (samples[i] > first) {
      buffer_text(out, "..");
      put_step(out, view->ask.model, column, samples[i]);
    }
  }
}

/* Names a sample; or in a group, its whole class, of which it is kept only if it is the least. */
static cm_status add_sample(spec_assembly *build, input *own, size_t sample, char *pattern,
                            bool *rule) {
  spec_abstraction *view = build->view;
  const input *range = range_at(view, own->column);
  const cause *causes = build->spec->causes.items;
  int64_t step = range->samples.items[sample];
  bool grouped = view->group_of[own->column] != NO_INDEX;
  buffer text = {.arena = build->arena};
  for (size_t i = own->first_cause; grouped && i < own->first_cause + own->cause_count; i++) {
    rule[i] = comparison_holds(causes[i].compare, step, causes[i].constant);
    pattern[i] = "01"[rule[i]];
  }
  if (grouped && input_least_value(range, causes, rule) != step)
    return CM_OK;
  if (grouped)
    put_allowed_values(&text, view, own->column, pattern);
  else
    put_step(&text, view->ask.model, own->column, step);
  column *shown = &view->model.columns.items[own->column];
  NEED(buffer_string(&text));
  shown->entries.items[own->samples.count].text = text.bytes;
  shown->value_count = shown->entries.count = own->samples.count + 1;
  PUSH(build->arena, own->in_gap, !grouped && range->in_gap.items[sample]);
  PUSH(build->arena, own->samples, step);
  return CM_OK;
}

static cm_status name_samples(spec_assembly *build) {
  spec *spec = build->spec;
  char *pattern;
  bool *rule;
  ALLOC(build->arena, pattern, spec->causes.count);
  ALLOC(build->arena, rule, spec->causes.count);
  NEED(build->view->ranges =
           arena_copy(build->arena, spec->inputs.items, spec->inputs.count, sizeof(input)));
  for (size_t i = 0; i < spec->inputs.count; i++) {
    input *own = &spec->inputs.items[i];
    memset(&own->samples, 0, sizeof own->samples);
    memset(&own->in_gap, 0, sizeof own->in_gap);
    for (size_t sample = 0; sample < build->view->ranges[i].samples.count; sample++)
      TRY(add_sample(build, own, sample, pattern, rule));
  }
  return CM_OK;
}

static cm_status list_points(const request *request, arena *arena, const suite *tests,
                             point_list *points) {
  for (size_t i = 0; tests && i < tests->tests.count; i++) {
    TRY(add_point(arena, points, NULL, request->model->spec.flow->inputs.count));
    test_get_steps(request, &tests->tests.items[i], points->items[i], NULL);
  }
  return CM_OK;
}

cm_status spec_abstraction_open(const request *request, arena *arena, const suite *known,
                                spec_abstraction *view) {
  *view = (spec_abstraction){arena, request, *request,
                             .model = {arena, request->model->source, "ceg", .kind = CM_SPEC}};
  view->request.model = &view->model;
  view->request.columns = &view->model.columns;
  view->request.kept = NULL;
  spec_assembly build = {view, arena, .spec = &view->model.spec};
  point_list points = {0};
  TRY(inquiry_open(request->job, arena, request->model->spec.flow, request->settings->effort,
                   &view->ask));
  TRY(draft_outcomes(view, &build.draft));
  TRY(mark_kept(&build));
  TRY(add_causes(&build));
  TRY(add_gates(&build));
  TRY(spec_layout(arena, build.spec, &view->model.columns));
  TRY(form_groups(&build));
  TRY(name_samples(&build));
  TRY(list_points(request, arena, view->groups.count ? known : NULL, &points));
  TRY(find_combinations(&view->ask, &build.spec->logic, &points, &view->groups));
  return add_ties(&build);
}
