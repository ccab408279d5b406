/* casemill-mpi: `count` and `generate` across the ranks of mpirun. Every rank reads the model. */
#include <inttypes.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#include "cli/arguments.h"
#include "cli/terminal.h"
#include "mpi/parts.h"

enum { PARTS_FOR_A_RANK = 4, TESTS_IN_A_PART = 2000000, SUMMARY_BYTES = 1000 };

typedef struct mpi_run {
  int rank, ranks;
  invocation call;
  cm_job *job;
  cm_model *model;
  const char *name;        /* of the output file, or NULL */
  const cm_output *output; /* at rank 0 */
} mpi_run;

static void set(const mpi_run *all, const char *option, const char *value) {
  abort_unless_ok(cm_job_set(all->job, option, value));
}

static cm_status make_part(void *context, int index, int count, const cm_output *output) {
  const mpi_run *all = context;
  char shard[32];
  snprintf(shard, sizeof shard, "%d/%d", index + 1, count);
  set(all, "shard", shard);
  if (!strcmp(all->call.command->name, "count"))
    return cm_count(all->job, all->model, output);
  return cm_generate(all->job, all->model, output);
}

static void count_together(mpi_run *all) {
  int parts = PARTS_FOR_A_RANK * (all->ranks - 1);
  if (all->rank) {
    set(all, "format", "json");
    make_parts(parts, NULL, make_part, all);
    return;
  }
  store counts = {0};
  cm_output keeper = store_output(&counts, NULL);
  gather_parts(all->ranks, parts, false, &keeper);
  abort_unless_ok(cm_count_join(all->job, counts.bytes, counts.size, all->output));
  fprintf(stderr, "counted in %d parts on %d ranks\n", parts, all->ranks);
  free(counts.bytes);
}

static void enumerate_together(mpi_run *all, const cm_plan *plan) {
  uint64_t parts =
      plan->divisible_tests / TESTS_IN_A_PART + PARTS_FOR_A_RANK * (uint64_t)(all->ranks - 1);
  int count = parts < INT32_MAX ? (int)parts : INT32_MAX;
  set(all, "joined", "true");
  if (all->rank) {
    make_parts(count, all->name, make_part, all);
    return;
  }
  gather_parts(all->ranks, count, true, all->output);
  fprintf(stderr, "%" PRIu64 " tests by %s, in %d parts on %d ranks\n", plan->divisible_tests,
          plan->strategy, count, all->ranks);
}

/* Each rank searches with a seed of its own. The lowest rank wins a tie, so the result is that of
   one process unless another seed does better. */
static void search_together(const mpi_run *all, const cm_plan *plan) {
  char seed[32], summary[SUMMARY_BYTES];
  store suite = {0};
  cm_output keeper = store_output(&suite, all->name);
  snprintf(seed, sizeof seed, "%" PRIu64, (plan->seed + (uint64_t)all->rank) & INT64_MAX);
  set(all, "seed", seed);
  abort_unless_ok(cm_generate(all->job, all->model, &keeper));
  struct {
    long tests;
    int rank;
  } own = {(long)cm_job_tests(all->job), all->rank}, best;
  MPI_Allreduce(&own, &best, 1, MPI_LONG_INT, MPI_MINLOC, MPI_COMM_WORLD);
  snprintf(summary, sizeof summary, "%s; the best of %d searches, by --seed %s",
           cm_job_summary(all->job), all->ranks, seed);
  MPI_Bcast(summary, SUMMARY_BYTES, MPI_CHAR, best.rank, MPI_COMM_WORLD);
  if (all->rank && all->rank == best.rank)
    send_store(&suite);
  else if (!all->rank && best.rank)
    receive_store(best.rank, all->output);
  else if (!all->rank)
    abort_unless_ok(all->output->write(all->output->context, suite.bytes, suite.size));
  if (!all->rank)
    fprintf(stderr, "%s\n", summary);
  free(suite.bytes);
}

static bool searches(const cm_model *model, const char *strategy) {
  const cm_choice *each;
  for (size_t i = 0; (each = cm_strategy_at(i)); i++)
    if (each->kinds & cm_model_kind(model) && !strcmp(each->name, strategy))
      return cm_strategy_searches(each);
  return false;
}

static void work(mpi_run *all) {
  bool counting = !strcmp(all->call.command->name, "count"),
       shared = all->ranks > 1 && !all->call.sharded;
  cm_plan plan = {.strategy = ""};
  if (!counting && shared)
    abort_unless_ok(cm_generate_plan(all->job, all->model, all->name, &plan));
  if (counting && shared) {
    count_together(all);
  } else if (plan.divisible_tests) {
    enumerate_together(all, &plan);
  } else if (searches(all->model, plan.strategy)) {
    search_together(all, &plan);
  } else if (!all->rank) {
    abort_unless_ok((counting ? cm_count : cm_generate)(all->job, all->model, all->output));
    if (*cm_job_summary(all->job))
      fprintf(stderr, "%s\n", cm_job_summary(all->job));
  }
}

static bool read_command(mpi_run *all, int count, char **arguments) {
  const char *name = arguments[1] ? arguments[1] : "";
  if (strcmp(name, "count") != 0 && strcmp(name, "generate") != 0)
    return !usage_error(
        "the usage is: mpirun casemill-mpi count|generate MODEL [casemill's options]");
  if (!read_arguments(find_command(name), count - 1, arguments + 1, all->job, &all->call))
    return false;
  if (all->call.help)
    return !usage_error("the options are those of 'casemill %s --help'", name);
  if (!strcmp(all->call.operands[0], "-"))
    return !usage_error("every rank reads the model, so it must be a file");
  all->name = strcmp(all->call.output, "-") ? all->call.output : NULL;
  return check_invocation(&all->call);
}

/* Rank 0 goes first, so that a wrong command or model is reported once. */
static cm_status prepare(mpi_run *all, int count, char **arguments) {
  int status = CM_OK;
  for (int turn = 0; turn < 2 && status == CM_OK; turn++) {
    if (turn == (all->rank > 0))
      status = read_command(all, count, arguments)
                   ? (int)cm_model_load(all->job, all->call.operands[0], &all->model)
                   : CM_INVALID;
    MPI_Allreduce(MPI_IN_PLACE, &status, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  }
  return (cm_status)status;
}

int main(int count, char **arguments) {
  mpi_run all = {.job = cm_job_new()};
  terminal screen;
  int threading;
  /* A suite's bytes may come from any of the job's threads, though from one at a time. */
  MPI_Init_thread(&count, &arguments, MPI_THREAD_SERIALIZED, &threading);
  MPI_Comm_rank(MPI_COMM_WORLD, &all.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &all.ranks);
  abort_unless_ok(all.job ? CM_OK : CM_NO_MEMORY);
  terminal_attach(&screen, all.job);
  screen.errors_only = all.rank > 0;
  cm_status status = prepare(&all, count, arguments);
  cm_file *file = NULL;
  if (status == CM_OK && !all.rank) {
    abort_unless_ok(cm_file_open(all.job, all.call.output, &file));
    all.output = cm_file_output(file);
  }
  if (status == CM_OK)
    work(&all);
  if (file)
    status = cm_file_commit(file);
  cm_model_free(all.model);
  cm_job_free(all.job);
  MPI_Finalize();
  return exit_status(status);
}
