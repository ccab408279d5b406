#include "kernel/spec/decision/conflicts.h"

#include "kernel/spec/decision/describe.h"
#include "kernel/spec/decision/strategies.h"
#include "model/test_values.h"

typedef struct conflict_finder {
  table_tester *tester;
  arena *scratch; /* for one rule */
  uint64_t *rivals, *spare;
  uint32_t *degrees; /* for each rule, how many rivals it has */
  index_list blamed;
} conflict_finder;

/* Two closing rules have no conflict where the others leave them nothing. */
static cm_status find_clash(conflict_finder *work, uint32_t rule, uint32_t rival, bool *found) {
  box_search *search = &work->tester->search;
  const rule_index *index = search->index;
  search_within(search, rule);
  for (size_t i = 0; i < index->inputs; i++)
    TRY(step_set_intersect(work->scratch, &search->box[i],
                           &entry_of(index->table, rival, i)->steps));
  ask_to_avoid(search, rank_start(index, rule));
  search->conflict_allowed = true;
  cm_status status = find_test(search, NULL, found);
  search->conflict_allowed = false;
  return explain_refusal(work->tester->request, status);
}

/* Of each pair, the rule with more rivals is the likelier mistake; else the later one. */
static cm_status list_blamed(conflict_finder *work, uint32_t rule) {
  const rule_index *index = &work->tester->index;
  work->blamed.count = 0;
  find_rival_rules(index, rule, work->rivals, work->spare);
  FOR_EACH_RULE(rival, index, work->rivals) {
    bool found = work->degrees[rule] + (rule > rival) > work->degrees[rival];
    if (found && rank_start(index, rule) > 0 && work->blamed.count < MOST_RULES_NAMED)
      TRY(find_clash(work, rule, rival, &found));
    if (found)
      PUSH(work->tester->arena, work->blamed, rival);
  }
  return CM_OK;
}

/* The two rules, where they overlap, and the outputs on which they differ. */
static cm_status add_clash_subjects(const conflict_finder *work, uint32_t rule, uint32_t rival,
                                    subject_list *about) {
  const box_search *search = &work->tester->search;
  const decision_table *table = search->index->table;
  PUSH(work->scratch, *about, (cm_subject){"rule", .name = label_of(search->index, rule)});
  PUSH(work->scratch, *about, (cm_subject){"rule", .name = label_of(search->index, rival)});
  TRY(add_box_subjects(work->scratch, &work->tester->request->model->spec, search->box,
                       search->steps, about));
  for (size_t i = 0; i < table->outputs.count; i++)
    if (!values_equal(output_of(table, rule, i), output_of(table, rival, i)))
      PUSH(work->scratch, *about, (cm_subject){"action", .name = table->outputs.items[i].name});
  return CM_OK;
}

static cm_status tell_conflict(conflict_finder *work, uint32_t rule, bool as_error) {
  const rule_index *index = &work->tester->index;
  const request *request = work->tester->request;
  uint32_t rival = work->blamed.items[0];
  buffer text = {.arena = work->scratch};
  const char *names;
  bool found;
  TRY(find_clash(work, rule, rival, &found));
  NEED(names = name_rules(work->scratch, index, work->blamed.items, work->blamed.count));
  if (work->blamed.count == 1)
    buffer_format(&text, "%s and %s conflict: both apply ", label_of(index, MIN(rule, rival)),
                  label_of(index, MAX(rule, rival)));
  else
    buffer_format(&text, "%s conflicts with %s: it and %s both apply ", label_of(index, rule),
                  names, label_of(index, rival));
  if (rank_start(index, rule) > 0)
    TRY(widen_example(&work->tester->search, work->scratch));
  describe_box(&text, &request->model->spec, work->tester->search.box, work->tester->search.steps);
  buffer_text(&text, work->blamed.count == 1 ? "; narrow one" : "; narrow it");
  NEED(buffer_string(&text));
  subject_list about = {0};
  TRY(add_clash_subjects(work, rule, rival, &about));
  job_send(request->job, as_error ? CM_ERROR : CM_WARNING, "conflict",
           index->table->rules.items[rule].head.where, about, "%s", text.bytes);
  point_at_rules(request->job, "conflict", index, rule, work->blamed.items, work->blamed.count);
  return CM_OK;
}

cm_status tell_rule_conflicts(table_tester *tester, bool as_errors, size_t *count) {
  const rule_index *index = &tester->index;
  job *job = tester->request->job;
  conflict_finder work = {.tester = tester};
  *count = 0;
  if (!index->has_rivals)
    return CM_OK;
  NEED(work.scratch = arena_child(tester->arena));
  NEED(work.rivals = new_column(tester->arena, index));
  NEED(work.spare = new_column(tester->arena, index));
  ALLOC(tester->arena, work.degrees, index->rules);
  for (uint32_t rule = 0; rule < index->rules; rule++) {
    find_rival_rules(index, rule, work.rivals, work.spare);
    work.degrees[rule] = (uint32_t)index->simd->count(work.rivals, index->words);
  }
  for (uint32_t rule = 0; rule < index->rules; rule++) {
    arena_clear(work.scratch);
    TRY(job_poll(job));
    TRY(list_blamed(&work, rule));
    if (work.blamed.count > 0 && ++*count <= most_shown(job))
      TRY(tell_conflict(&work, rule, as_errors));
  }
  count_unshown(job, "conflict", *count - MIN(*count, most_shown(job)));
  return CM_OK;
}

static cm_status require_agreement(table_tester *tester) {
  job *job = tester->request->job;
  bool others_left;
  size_t count;
  search_within(&tester->search, tester->index.rules);
  ask_to_avoid(&tester->search, 0);
  TRY(explain_refusal(tester->request, find_test(&tester->search, NULL, &others_left)));
  bool allowed = others_left && job_allows(job, "conflict");
  job->muted += allowed;
  cm_status status = tell_rule_conflicts(tester, !allowed, &count);
  job->muted -= allowed;
  TRY(status);
  if (count > 0 && allowed)
    summarize(job, "the inputs on which rules conflict have no test");
  if (count == 0 || allowed)
    return CM_OK;
  if (!others_left)
    return invalid(job, NOWHERE,
                   "rules conflict on every input, so not even --allow conflict leaves a test");
  return invalid(job, NOWHERE,
                 "the table does not say what to expect where its rules conflict; mend them, or "
                 "add --allow conflict to leave those inputs without a test");
}

cm_status table_require_no_conflict(const request *request) {
  table_tester tester;
  if (request->model->spec.table->policy >= HIT_FIRST)
    return CM_OK;
  TRY(tester_open(request, &tester));
  if (tester.index.has_rivals)
    TRY(require_agreement(&tester));
  arena_free(tester.arena);
  return CM_OK;
}
