/* compare: strategies, saved suites and other programs side by side, for each model and seed. */
#include "api/call.h"
#include "api/choose.h"
#include "api/entrant.h"
#include "api/idle_options.h"
#include "api/options.h"
#include "api/produce.h"
#include "base/held_messages.h"
#include "partition/workers.h"

typedef struct compared_model {
  request request;
  suite *old;
  reference_array reference;
  LIST(entrant) entrants;
} compared_model;

/* One entrant on one model with one seed. */
typedef struct comparison_trial {
  const compared_model *subject;
  const entrant *tried;
  uint64_t seed;
  strategy_result *result;
  held_messages held;
} comparison_trial;

typedef struct comparison_plan {
  job *job;
  LIST(comparison_trial) trials;
  _Atomic size_t finished;
} comparison_plan;

static const strategy_row *strategy_named(const model *model, slice name) {
  const kind_row *kind = kind_of(model);
  for (size_t i = 0; i < kind->strategy_count; i++)
    if (slice_is_word(name, kind->strategies[i].choice.name))
      return &kind->strategies[i];
  return NULL;
}

/* A name may be for only some of the models. */
static cm_status check_strategy_names(const compared_model *subjects, size_t count) {
  request first = subjects->request;
  const char *names = first.settings->strategies;
  for (slice rest = slice_of(names ? names : ""), name; names && slice_split(&rest, ',', &name);) {
    const strategy_row *row = NULL;
    for (size_t i = 0; i < count && !row; i++)
      row = strategy_named(subjects[i].request.model, slice_trim(name));
    NEED(first.strategy = text_copy(first.job->arena, slice_trim(name)));
    if (!row && *first.strategy)
      TRY(choose_strategy(&first, &row));
  }
  return CM_OK;
}

static cm_status add_entrant(compared_model *subject, entrant added) {
  job *job = subject->request.job;
  for (size_t i = 0; i < subject->entrants.count; i++)
    if (!strcmp(subject->entrants.items[i].name, added.name))
      return invalid(job, NOWHERE, "two rows would be called '%s'; give each its own name",
                     added.name);
  PUSH(job->arena, subject->entrants, added);
  return CM_OK;
}

static cm_status add_strategies(compared_model *subject) {
  const model *model = subject->request.model;
  const char *names = subject->request.settings->strategies;
  const kind_row *kind = kind_of(model);
  for (size_t i = 0; !names && i < kind->strategy_count; i++) {
    const strategy_row *row = &kind->strategies[i];
    if (!row->suits || row->suits(model))
      TRY(add_entrant(subject, (entrant){row->choice.name, .strategy = row}));
  }
  for (slice rest = slice_of(names ? names : ""), name; slice_split(&rest, ',', &name);) {
    const strategy_row *row = strategy_named(model, slice_trim(name));
    if (row)
      TRY(add_entrant(subject, (entrant){row->choice.name, .strategy = row}));
  }
  return CM_OK;
}

static cm_status list_entrants(compared_model *subject) {
  job *job = subject->request.job;
  const settings *settings = subject->request.settings;
  TRY(add_strategies(subject));
  for (size_t i = 0; i < settings->suites.count; i++)
    TRY(add_entrant(subject, (entrant){.name = settings->suites.items[i]}));
  for (size_t i = 0; i < settings->generators.count; i++) {
    const char *given = settings->generators.items[i], *name;
    size_t size = strcspn(given, "= ");
    if (!size || given[size] != '=')
      return invalid(job, NOWHERE, "--with takes NAME=COMMAND, as in --with 'pict=pict {model}'");
    NEED(name = text_copy(job->arena, (slice){given, size}));
    TRY(add_entrant(subject, (entrant){name, .command = given + size + 1}));
  }
  return CM_OK;
}

static cm_status prepare_model(compared_model *subject, bool is_alone) {
  request *request = &subject->request;
  const kind_row *kind = kind_of(request->model);
  TRY(require_no_conflict(kind, request));
  if (is_alone)
    warn_of_idle_options(request, "compare", NULL);
  TRY(produce_read_old(request, &subject->old));
  subject->reference = (reference_array){request->model, .lock = PTHREAD_MUTEX_INITIALIZER};
  NEED(subject->reference.rows.arena = arena_child(request->job->arena));
  request->reference = &subject->reference;
  return list_entrants(subject);
}

static cm_status plan_runs(comparison_plan *plan, const compared_model *subject,
                           uint64_t first_seed, comparison *all) {
  arena *arena = plan->job->arena;
  size_t count = subject->entrants.count;
  for (uint64_t seed = first_seed; seed < first_seed + all->seeds; seed++) {
    comparison_run run = {subject->request.model, seed, {.count = count}};
    ALLOC(arena, run.results.items, count);
    for (size_t i = 0; i < count; i++)
      PUSH(arena, plan->trials,
           (comparison_trial){subject, &subject->entrants.items[i], seed,
                              .result = &run.results.items[i]});
    PUSH(arena, all->runs, run);
  }
  return CM_OK;
}

static cm_status run_trial(void *context, size_t item, size_t worker) {
  (void)worker;
  comparison_plan *plan = context;
  comparison_trial *trial = &plan->trials.items[item];
  request request = trial->subject->request;
  settings options = *request.settings;
  search_budget budget = budget_open(options.effort, options.time);
  options.seed = trial->seed;
  options.suite = NULL;
  request.settings = &options;
  request.budget = &budget;
  if (trial->held.job.arena)
    request.job = &trial->held.job;
  TRY(measure_entrant(request, trial->tried, trial->subject->old, trial->result));
  return progress(plan->job, "comparing", (double)++plan->finished / (double)plan->trials.count);
}

/* In a single run each entrant has all the threads in turn, as `generate` would. */
static cm_status run_trials(comparison_plan *plan, size_t runs) {
  job *job = plan->job;
  for (size_t i = 0; runs == 1 && i < plan->trials.count; i++)
    TRY(run_trial(plan, i, 0));
  if (runs == 1)
    return CM_OK;
  for (size_t i = 0; i < plan->trials.count; i++) {
    arena *own;
    NEED(own = arena_child(job->arena));
    hold_messages(job, own, &plan->trials.items[i].held);
  }
  cm_status status = parallel_for(job, usable_workers(job), plan->trials.count, run_trial, plan);
  for (size_t i = 0; i < plan->trials.count && !job->errors; i++)
    TRY(send_held_messages(job, &plan->trials.items[i].held, 0, 0));
  return status;
}

static void summarize_comparison(job *job, const comparison *all, size_t models) {
  if (all->runs.count == 1)
    summarize(job, "%zu strategies compared", all->runs.items[0].results.count);
  else
    summarize(job, "%s model%s compared, with %s seed%s", grouped(models).text, plural(models),
              grouped(all->seeds).text, plural(all->seeds));
}

static cm_status compare(cm_job *handle, const model *const *models, size_t count,
                         const cm_output *output) {
  static const char *const formats[] = {"table", "csv", "json", "html", "tidy", NULL};
  static comparison_writer *const writers[] = {write_comparison_table, write_comparison_csv,
                                               write_comparison_json, write_comparison_html,
                                               write_comparison_tidy};
  const settings *settings = &handle->settings;
  comparison_plan plan = {.job = &handle->job};
  comparison all = {.seeds = MAX(settings->seeds, 1)};
  compared_model *subjects;
  request request;
  size_t format = 0;
  if (!count)
    return invalid(plan.job, NOWHERE, "there is no model to compare strategies on");
  TRY(call_begin(handle, models[0], &request));
  if (output)
    TRY(choose_report_format(&request, output->name, formats, &format));
  ALLOC(plan.job->arena, subjects, count);
  for (size_t i = 0; i < count; i++) {
    subjects[i].request = request;
    subjects[i].request.model = models[i];
    subjects[i].request.columns = &models[i]->columns;
    if (i)
      TRY(kind_of(models[i])->validate(&subjects[i].request));
  }
  TRY(check_strategy_names(subjects, count));
  bool from_one = settings->seeds || writers[format] == write_comparison_tidy;
  uint64_t first_seed = option_is_changed(settings, "seed") ? settings->seed : from_one;
  for (size_t i = 0; i < count; i++) {
    TRY(prepare_model(&subjects[i], count == 1));
    TRY(plan_runs(&plan, &subjects[i], first_seed, &all));
  }
  report_unshown(plan.job);
  TRY(run_trials(&plan, all.runs.count));
  TRY(answers_add_comparison(&handle->answers, &all));
  summarize_comparison(plan.job, &all, count);
  if (!output)
    return CM_OK;
  buffer text = {.arena = plan.job->arena};
  TRY(writers[format](&all, &text));
  return call_write(output, &text);
}

cm_status cm_compare_models(cm_job *job, const cm_model *const *models, size_t count,
                            const cm_output *output) {
  return call_end(job, compare(job, models, count, output));
}

cm_status cm_compare(cm_job *job, const cm_model *model, const cm_output *output) {
  return cm_compare_models(job, &model, 1, output);
}
