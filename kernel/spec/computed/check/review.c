#include "kernel/spec/computed/check/review.h"

#include "base/sort.h"
#include "kernel/spec/check/inspection.h"

/* A rule gives the first join of rules that reads it. */
static cm_status find_targets(flow_review *review) {
  const dataflow *flow = review->flow;
  uint32_t *rule_at; /* for each node, the rule that it stands for, plus 1 */
  ALLOC(review->arena, rule_at, flow->nodes.count);
  ALLOC(review->arena, review->target_of, flow->rules.count);
  for (uint32_t i = 0; i < flow->rules.count; i++) {
    rule_at[flow->rules.items[i].applies] = rule_at[flow->rules.items[i].condition] = i + 1;
    review->target_of[i] = NO_INDEX;
  }
  for (uint32_t node = 0; node < flow->nodes.count; node++) {
    const operation *each = &flow->nodes.items[node];
    bool joins = each->op == TERM_SELECT || each->op == TERM_LIST ||
                 (each->op == TERM_OR && each->origin == FROM_TARGET);
    for (size_t i = 0; i < each->count; i++) {
      uint32_t rule = rule_at[node_operands(flow, node)[i]];
      if (each->op == TERM_NAME && !rule_at[node])
        rule_at[node] = rule;
      if (joins && rule && review->target_of[rule - 1] == NO_INDEX)
        review->target_of[rule - 1] = node;
    }
  }
  return CM_OK;
}

/* Sets `*first` to the first index that has come with this place and these words. */
static cm_status find_first(map *places, buffer *key, location where, const char *words,
                            uint32_t *first) {
  key->size = 0;
  buffer_format(key, "%u:%u:%s", where.line, where.column, words);
  TRY(buffer_status(key));
  return map_intern(places, (slice){key->bytes, key->size}, first);
}

static cm_status find_copies(flow_review *review) {
  const dataflow *flow = review->flow;
  map rules = {.arena = review->arena}, nodes = {.arena = review->arena};
  buffer key = {.arena = review->arena};
  NEED(review->original = identity_indexes(review->arena, flow->rules.count));
  ALLOC(review->arena, review->repeated, flow->nodes.count);
  for (size_t i = 0; i < flow->rules.count; i++) {
    const dataflow_rule *rule = &flow->rules.items[i];
    TRY(find_first(&rules, &key, rule->where, rule->label, &review->original[i]));
    if (review->original[i] != i)
      review->repeated[rule->condition] =
          review->repeated[flow->rules.items[review->original[i]].condition] = true;
  }
  for (uint32_t node = 0, first = 0; node < flow->nodes.count; first = ++node) {
    const operation *each = &flow->nodes.items[node];
    if (each->origin == FROM_FORMULA && each->type == TYPE_BOOLEAN)
      TRY(find_first(&nodes, &key, each->where, each->text, &first));
    if (first != node)
      review->repeated[node] = review->repeated[first] = true;
  }
  return CM_OK;
}

cm_status flow_review_open(const request *request, arena *arena, flow_review *review) {
  const dataflow *flow = request->model->spec.flow;
  *review = (flow_review){request,
                          request->job,
                          arena,
                          flow,
                          .valid = claim_that(flow->valid),
                          .allowed = claim_that(flow->allowed)};
  ALLOC(arena, review->observed, flow->nodes.count);
  ALLOC(arena, review->told, flow->rules.count);
  for (size_t i = 0; i < flow->results.count; i++)
    review->observed[flow->results.items[i].node] = true;
  dataflow_mark_cone(flow, review->observed);
  TRY(find_targets(review));
  TRY(find_copies(review));
  return inquiry_open(request->job, arena, flow, request->settings->effort, &review->ask);
}

bool tells_another(flow_review *review, const char *kind) {
  if (is_told(&review->found[message_kind_index(kind)]))
    return true;
  count_unshown(review->job, kind, 1);
  return false;
}

cm_status can_happen(flow_review *review, claim wanted, answer *found) {
  *found = ANSWER_YES;
  if (inquiry_has_seen(&review->ask, wanted))
    return CM_OK;
  return inquire_both(&review->ask, review->valid, wanted, found);
}

cm_status tell_unknown(flow_review *review, location where, const char *question, ...) {
  va_list arguments;
  va_start(arguments, question);
  const char *text = text_vformat(review->arena, question, arguments);
  va_end(arguments);
  NEED(text);
  if (tells_another(review, "unfinished-check"))
    warn(review->job, "unfinished-check", where,
         "it is not known whether %s: the arithmetic is not linear, and no example was found; a "
         "higher --effort may settle it",
         text);
  return CM_OK;
}

cm_status blame_validity(flow_review *review, claim ruled_out, constraint_blame *blame) {
  TRY(blame_conditions(&review->ask, ruled_out, blame));
  blame->labels = blame->labels ? blame->labels : "a conflict or a division by zero";
  return CM_OK;
}

void show_culprits(const flow_review *review, const char *kind, const constraint_blame *blame) {
  for (size_t i = 0; i < blame->culprits.count; i++) {
    const dataflow_condition *shown = &review->flow->constraints.items[blame->culprits.items[i]];
    note(review->job, kind, shown->where, "this is %s", shown->label);
  }
}

void show_flow_rules(const flow_review *review, const char *kind, location shown,
                     const index_list *rules) {
  for (size_t i = 0; i < MIN(rules->count, MOST_RULES_NAMED); i++) {
    const dataflow_rule *rule = &review->flow->rules.items[rules->items[i]];
    if (rule->where.line != shown.line)
      note(review->job, kind, rule->where, "this is %s", rule->label);
  }
}
