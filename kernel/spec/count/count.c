/* The figures of a spec's decision table, without making the table. */
#include "kernel/spec/count/count.h"

#include <math.h>

#include "base/bits.h"
#include "kernel/spec/strategies.h"
#include <inttypes.h>

enum {
  /* A shard's range has this many more causes than its number needs: parts differ by under 2%. */
  EVENING_CAUSES = 6,
  SHARDS_WORTH_NAMING = 1 << 20,
};

static rule_range rules_of_shard(size_t cause_count, shard part) {
  size_t causes = 0;
  while (causes < cause_count && UINT64_C(1) << causes < part.count << EVENING_CAUSES)
    causes++;
  rule_range rules = {causes, shard_range(part, UINT64_C(1) << causes)};
  while (rules.causes && (rules.span.first | rules.span.count) % 2 == 0)
    rules = (rule_range){rules.causes - 1, {rules.span.first / 2, rules.span.count / 2}};
  return rules;
}

/* The fewest shards, a power of two, that could each be counted exhaustively; else 0. */
static cm_status find_enough_shards(arena *arena, count_query question, uint64_t *shards) {
  for (*shards = 2; *shards <= SHARDS_WORTH_NAMING;) {
    double work;
    question.rules = rules_of_shard(question.logic->input_count, (shard){0, *shards});
    TRY(least_exhaustive_work(arena, &question, &work));
    if (work <= COUNT_WORK_MOST)
      return CM_OK;
    *shards <<= (int)MIN(ceil(log2(work / COUNT_WORK_MOST)), log2(SHARDS_WORTH_NAMING));
  }
  *shards = 0;
  return CM_OK;
}

cm_status refuse_count(job *job, const count_query *question, bool can_shard) {
  uint64_t shards = 0;
  const char *way = "";
  if (can_shard)
    TRY(find_enough_shards(job->arena, *question, &shards));
  if (shards)
    NEED(way =
             text_format(job->arena, "count it in parts with --shard I/%" PRIu64 ", or ", shards));
  return refuse(job, NOWHERE,
                "this spec is too tangled for a decision diagram, and its 2^%zu rules are too many "
                "to count one by one; %stest it with `generate --strategy mcdc`, which needs no "
                "count",
                question->logic->input_count, way);
}

static cm_status count_or_refuse(job *job, const count_query *question, bool can_shard,
                                 natural *counts) {
  cm_status status = count_models(job, question, COUNT_WORK_MOST, job->arena, counts);
  return status == CM_OVER_LIMIT ? refuse_count(job, question, can_shard) : status;
}

cm_status ask_valid_rules(arena *arena, const spec *spec, const wire *assumed, size_t count,
                          count_query *question) {
  static const wire always = WIRE_TRUE;
  wire_list conditions = {0};
  for (size_t i = 0; i < count; i++)
    PUSH(arena, conditions, assumed[i]);
  for (size_t i = 0; i < spec->constraints.count; i++)
    PUSH(arena, conditions, spec->constraints.items[i].holds);
  *question = (count_query){.logic = &spec->logic,
                            .rules = ALL_RULES,
                            .conditions = conditions.items,
                            .condition_count = conditions.count,
                            .wires = &always,
                            .wire_count = 1};
  return CM_OK;
}

cm_status count_valid_rules(job *job, const spec *spec, const wire *assumed, size_t count,
                            natural *valid) {
  count_query question;
  TRY(ask_valid_rules(job->arena, spec, assumed, count, &question));
  *valid = (natural){0};
  return count_or_refuse(job, &question, false, valid);
}

/* For each constraint, the rules that keep it and all before it. */
static cm_status count_kept(const request *request, rule_range rules, natural *kept) {
  const spec *spec = &request->model->spec;
  arena *arena = request->job->arena;
  circuit logic;
  wire *so_far;
  TRY(circuit_copy(arena, &spec->logic, &logic));
  ALLOC(arena, so_far, spec->constraints.count);
  for (size_t i = 0; i < spec->constraints.count; i++)
    so_far[i] =
        circuit_and(&logic, i ? so_far[i - 1] : WIRE_TRUE, spec->constraints.items[i].holds);
  TRY(logic.status);
  count_query question = {.logic = &logic,
                          .rules = rules,
                          .wires = so_far,
                          .wire_count = spec->constraints.count,
                          .guide = spec->valid};
  return count_or_refuse(request->job, &question, true, kept);
}

/* For each effect, the valid rules in which it happens. */
static cm_status count_effects(const request *request, rule_range rules, natural *happens) {
  const spec *spec = &request->model->spec;
  count_query question;
  wire *effects;
  TRY(ask_valid_rules(request->job->arena, spec, NULL, 0, &question));
  ALLOC(request->job->arena, effects, spec->effects.count);
  for (size_t i = 0; i < spec->effects.count; i++)
    effects[i] = spec->effects.items[i].value;
  question.rules = rules;
  question.wires = effects;
  question.wire_count = spec->effects.count;
  return count_or_refuse(request->job, &question, true, happens);
}

static cm_status add_figure(arena *arena, figure_list *figures, const char *group, const char *name,
                            const natural *value) {
  figure added = {.group = group, .name = name};
  NEED(added.value = natural_text(arena, value));
  PUSH(arena, *figures, added);
  return CM_OK;
}

/* A rule is excluded by the first constraint that it breaks. Uses up `kept`. */
static cm_status add_exclusions(arena *arena, const spec *spec, natural *kept,
                                figure_list *figures) {
  if (!spec->constraints.count)
    PUSH(arena, *figures, (figure){.group = "excluded"});
  for (size_t i = 0; i < spec->constraints.count; i++) {
    natural_subtract(&kept[i], &kept[i + 1]);
    TRY(add_figure(arena, figures, "excluded", spec->constraints.items[i].label, &kept[i]));
  }
  return CM_OK;
}

cm_status spec_count(const request *request, figure_list *figures) {
  const spec *spec = &request->model->spec;
  arena *arena = request->job->arena;
  rule_range rules = rules_of_shard(spec->causes.count, request->settings->shard);
  natural *happens, *kept; /* by the first 0, 1, ... constraints */
  ALLOC(arena, happens, spec->effects.count);
  ALLOC(arena, kept, spec->constraints.count + 1);
  TRY(count_effects(request, rules, happens));
  TRY(natural_add_word(arena, &kept[0], rules.span.count, spec->causes.count - rules.causes));
  TRY(count_kept(request, rules, kept + 1));

  figure causes = {.name = "causes", .of_model = true};
  NEED(causes.value = text_format(arena, "%zu", spec->causes.count));
  PUSH(arena, *figures, causes);
  TRY(add_figure(arena, figures, NULL, "rules", &kept[0]));
  TRY(add_figure(arena, figures, NULL, "valid", &kept[spec->constraints.count]));
  TRY(add_exclusions(arena, spec, kept, figures));
  if (!spec->effects.count)
    PUSH(arena, *figures, (figure){.group = "effects"});
  for (size_t i = 0; i < spec->effects.count; i++)
    TRY(add_figure(arena, figures, "effects", spec->effects.items[i].name, &happens[i]));
  return CM_OK;
}

/* Other constraints rule out what cannot occur, but an M leaves inputs untested that can. */
cm_status spec_remark(const request *request) {
  const spec *spec = &request->model->spec;
  if (spec->conflicts.count)
    summarize(request->job, "no test has inputs that M excludes, which 'casemill check' shows");
  return CM_OK;
}
