#include "kernel/suite/reduction.h"

#include "base/phase.h"
#include "kernel/suite/goal_table.h"

/* What --effort 1 allows: steps of the set cover, and tests shown to a judge. */
static const uint64_t COVER_WORK = 1000000000, JUDGED_TESTS = 1000000;

/* A judge's own preparations take as long as about this many tests. */
enum { JUDGE_OVERHEAD = 500 };

/* On a large problem the search may not have caught up with the greedy cover. */
static cm_status cover_exactly(const request *request, cover_problem problem, set_cover *chosen) {
  job *job = request->job;
  set_cover greedy;
  problem.may_use_threads = true;
  TRY(set_cover_cheapest(job, job->arena, problem, budget_work(request->budget, COVER_WORK),
                         request->settings->seed, chosen));
  if (cover_is_minimal(chosen))
    return CM_OK;
  TRY(set_cover_greedy(job, job->arena, problem, &greedy));
  if (greedy.cost < chosen->cost)
    *chosen = (set_cover){greedy.sets, greedy.cost, chosen->bound, chosen->work};
  return CM_OK;
}

static cm_status cover_by(const request *request, const char *method, cover_problem problem,
                          set_cover *chosen) {
  static const struct {
    const char *name;
    cover_heuristic *cover;
  } baselines[] = {{"greedy", set_cover_greedy}, {"gre", set_cover_gre}, {"hgs", set_cover_hgs}};
  if (slice_is_word(slice_of(method), "exact"))
    return cover_exactly(request, problem, chosen);
  for (size_t i = 0; i < COUNT_OF(baselines); i++)
    if (slice_is_word(slice_of(method), baselines[i].name))
      return baselines[i].cover(request->job, request->job->arena, problem, chosen);
  return invalid(request->job, NOWHERE, "'%s' is no method; choose from exact, greedy, gre, hgs",
                 method);
}

cm_status reduce_matrix(const request *request, cover_problem problem, set_cover *chosen) {
  phase covering = phase_begin(request->job, "set cover");
  TRY(cover_by(request, request->settings->method, problem, chosen));
  phase_end(&covering, chosen->work, "%zu tests for %zu goals", chosen->sets.count,
            problem.covers->rows);
  return CM_OK;
}

/* ---- Goals that no table holds, such as pairs of tests ------------------------------------- */

typedef struct removal_trial {
  const request *request;
  suite_judge *judge;
  const suite *tests;
  const coverage *whole;
  bool *kept; /* for each test */
  test *room; /* for all tests */
  uint64_t work;
} removal_trial;

static bool covers_as_much(const coverage *part, const coverage *whole) {
  return part->counts[FINDING_MISSING] <= whole->counts[FINDING_MISSING];
}

/* Judges on memory of its own, as this is done many times. */
static cm_status judge_kept(removal_trial *trial, bool *enough) {
  job *job = trial->request->job;
  suite part = {job->arena, .width = trial->tests->width, .tests.items = trial->room};
  for (size_t i = 0; i < trial->tests->tests.count; i++)
    if (trial->kept[i])
      part.tests.items[part.tests.count++] = trial->tests->tests.items[i];
  TRY(job_enter_arena(job));
  coverage found = {.arena = job->arena};
  cm_status status = trial->judge(trial->request, &part, &found);
  *enough = covers_as_much(&found, trial->whole);
  trial->work += part.tests.count + JUDGE_OVERHEAD;
  job_leave_arena(job);
  return status;
}

static void set_kept(removal_trial *trial, const uint32_t *tests, size_t count, bool kept) {
  for (size_t i = 0; i < count; i++)
    trial->kept[tests[i]] = kept;
}

/* Delta debugging (Zeller and Hildebrandt, 2002), on parts that halve. Later tests go first. */
static cm_status remove_spare_tests(removal_trial *trial, index_list spare) {
  uint64_t most_work = budget_work(trial->request->budget, JUDGED_TESTS);
  set_kept(trial, spare.items, spare.count, true);
  for (size_t size = spare.count; size > 1;) {
    size = divide_up(size, 2);
    for (size_t end = spare.count; end > 0 && trial->work < most_work;) {
      size_t count = MIN(size, end);
      uint32_t *part = spare.items + (end -= count);
      bool enough;
      set_kept(trial, part, count, false);
      TRY(judge_kept(trial, &enough));
      if (!enough) {
        set_kept(trial, part, count, true);
        continue;
      }
      spare.count -= count;
      memmove(part, part + count, (spare.count - end) * sizeof *part);
    }
  }
  return CM_OK;
}

static cm_status add_needed_tests(removal_trial *trial, set_cover *chosen) {
  arena *arena = trial->request->job->arena;
  size_t count = trial->tests->tests.count;
  index_list spare = {0};
  bool enough;
  ALLOC(arena, trial->kept, count);
  ALLOC(arena, trial->room, count);
  set_kept(trial, chosen->sets.items, chosen->sets.count, true);
  TRY(judge_kept(trial, &enough));
  if (enough)
    return CM_OK;
  for (uint32_t i = 0; i < count; i++)
    if (!trial->kept[i])
      PUSH(arena, spare, i);
  TRY(remove_spare_tests(trial, spare));
  *chosen = (set_cover){.bound = chosen->bound};
  for (uint32_t i = 0; i < count; i++)
    if (trial->kept[i])
      PUSH(arena, chosen->sets, i);
  chosen->cost = chosen->sets.count;
  return CM_OK;
}

cm_status reduce_suite(const request *request, suite_judge *judge, const suite *tests,
                       const coverage *whole, set_cover *chosen) {
  bit_matrix goals = goal_matrix(whole->goals);
  TRY(reduce_matrix(request, (cover_problem){.covers = &goals}, chosen));
  request->job->muted++;
  cm_status status =
      add_needed_tests(&(removal_trial){request, judge, tests, .whole = whole}, chosen);
  request->job->muted--;
  return status;
}
