#include "tests/support/harness.h"

#include <stdio.h>
#include <sys/stat.h>

#include "base/phase.h"
#include "base/random.h"
#include "partition/chain.h"
#include "partition/container.h"
#include "partition/pace.h"
#include "partition/topology.h"
#include "partition/workers.h"

enum { ITEMS = 500 };

static const uint64_t HOUR = 3600000000000;

typedef struct trace {
  size_t failing;
  cm_status failure;
  size_t committed[ITEMS], count;
  uint64_t results[ITEMS];
} trace;

static cm_status take(void *context, size_t item, size_t worker) {
  (void)context, (void)worker;
  return item < ITEMS ? CM_OK : CM_STOP;
}

static cm_status work_unevenly(void *context, size_t item, size_t worker) {
  (void)worker;
  trace *log = context;
  uint64_t result = item;
  for (uint64_t round = scramble(item) % 2000; round--;)
    result = scramble(result);
  log->results[item] = result | 1;
  return item < log->failing ? CM_OK : item == log->failing ? log->failure : CM_INTERNAL;
}

static cm_status commit(void *context, size_t item, size_t worker) {
  (void)worker;
  trace *log = context;
  log->committed[log->count++] = item;
  return CM_OK;
}

static void pipeline_commits_in_order_up_to_the_first_failure(void **state) {
  static const stage stages[] = {{take, true}, {work_unevenly, false}, {commit, true}};
  static const cm_status failures[] = {CM_STOP, CM_IO_ERROR};
  for (size_t workers = 1; workers <= 9; workers += 4)
    for (size_t failing = 0; failing <= ITEMS; failing += ITEMS / 2)
      for (size_t f = 0; f < COUNT_OF(failures); f++) {
        trace log = {failing, .failure = failures[f]};
        cm_status status =
            pipeline_run(((harness *)*state)->job, workers, stages, COUNT_OF(stages), &log);
        assert_int_equal(status, f && failing < ITEMS ? CM_IO_ERROR : CM_OK);
        assert_int_equal(log.count, failing);
        for (size_t i = 0; i < log.count; i++)
          assert_int_equal(log.committed[i], i);
      }
}

static void parallel_for_gives_the_lowest_items_failure(void **state) {
  job *job = ((harness *)*state)->job;
  trace log = {300, .failure = CM_OVER_LIMIT};
  assert_int_equal(parallel_for(job, 4, ITEMS, work_unevenly, &log), CM_OVER_LIMIT);
  for (size_t i = 0; i < 300; i++)
    assert_true(log.results[i]);
  job->cancelled = true;
  assert_int_equal(parallel_for(job, 4, ITEMS, work_unevenly, &log), CM_CANCELLED);
}

static void shards_are_even_and_join(void **state) {
  (void)state;
  const uint64_t totals[] = {0, 3, 100, UINT64_MAX};
  for (size_t t = 0; t < COUNT_OF(totals); t++) {
    uint64_t next = 0;
    for (uint64_t i = 0; i < 7; i++) {
      range part = shard_range((shard){i, 7}, totals[t]);
      assert_int_equal(part.first, next);
      assert_in_range(part.count, totals[t] / 7, totals[t] / 7 + 1);
      next += part.count;
    }
    assert_int_equal(next, totals[t]);
  }
}

static void workers_spread_evenly_over_two_sockets_of_64_cores(void **state) {
  topology *machine;
  assert_ok(topology_open(((harness *)*state)->arena, "package:2 l2:64(size=1048576) core:1 pu:2",
                          &machine));
  for (size_t workers = 8; workers <= 256; workers *= 2)
    for (size_t worker = 0; worker < workers; worker++) {
      cpu_set_t place;
      assert_true(topology_place(machine, worker, workers, &place));
      assert_int_equal(CPU_COUNT(&place), 128);
      assert_true(CPU_ISSET(worker < workers / 2 ? 0 : 255, &place));
    }
  assert_int_equal(topology_cache_share(machine, 128), 1 << 20);
  assert_int_equal(topology_cache_share(machine, 256), 1 << 19);
}

static void one_socket_needs_no_placing(void **state) {
  topology *machine;
  assert_ok(topology_open(((harness *)*state)->arena, "package:1 core:16 pu:1", &machine));
  assert_false(topology_place(machine, 3, 16, &(cpu_set_t){0}));
}

static void remove_path(void *path) { remove(path); }

static void lay_out(harness *bench, const char *root, const char *name, const char *text) {
  for (const char *slash = name; (slash = strchr(slash + 1, '/'));) {
    char *folder = text_format(bench->arena, "%s/%.*s", root, (int)(slash - name), name);
    if (!mkdir(folder, 0700))
      assert_ok(arena_defer(bench->arena, remove_path, folder));
  }
  char *path = text_format(bench->arena, "%s/%s", root, name);
  FILE *file = fopen(path, "w");
  assert_non_null(file);
  fputs(text, file);
  fclose(file);
  assert_ok(arena_defer(bench->arena, remove_path, path));
}

static const char *new_root(harness *bench) {
  const char *path = harness_file(bench, "x", "");
  return text_copy(bench->arena, (slice){path, strlen(path) - 2});
}

static void the_tightest_control_group_sets_the_limits(void **state) {
  harness *bench = *state;
  const char *root = new_root(bench);
  assert_int_equal(container_cores(root), SIZE_MAX);
  lay_out(bench, root, "proc/self/cgroup", "0::/pod/job\n");
  lay_out(bench, root, "sys/fs/cgroup/pod/job/cpu.max", "max 100000\n");
  lay_out(bench, root, "sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
  lay_out(bench, root, "sys/fs/cgroup/pod/job/memory.max", "1048576\n");
  lay_out(bench, root, "sys/fs/cgroup/memory.max", "4194304\n");
  assert_int_equal(container_cores(root), 3);
  assert_int_equal(container_memory(root), 1048576);
}

static void the_older_control_groups_count_too(void **state) {
  harness *bench = *state;
  const char *root = new_root(bench);
  lay_out(bench, root, "proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/1\n3:memory:/\n");
  lay_out(bench, root, "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000\n");
  lay_out(bench, root, "sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  lay_out(bench, root, "sys/fs/cgroup/memory/memory.limit_in_bytes", "2097152\n");
  assert_int_equal(container_cores(root), 2);
  assert_int_equal(container_memory(root), 2097152);
}

static cm_status run_loops(void *context, worker_pool *pool) {
  trace *log = context;
  for (size_t count = 0; count <= ITEMS; count += 1 + count / 8) {
    memset(log->results, 0, sizeof log->results);
    TRY(pool_for(pool, count, work_unevenly, log));
    for (size_t i = 0; i < ITEMS; i++)
      log->count += (log->results[i] != 0) != (i < count);
  }
  return CM_OK;
}

static void each_loop_of_a_pool_is_over_when_it_returns(void **state) {
  job *job = ((harness *)*state)->job;
  for (size_t workers = 1; workers <= 9; workers += 4) {
    trace whole = {.failing = ITEMS}, failed = {300, .failure = CM_OVER_LIMIT};
    assert_ok(pool_run(job, workers, run_loops, &whole));
    assert_int_equal(pool_run(job, workers, run_loops, &failed), CM_OVER_LIMIT);
    assert_int_equal(whole.count + failed.count, 0);
  }
}

/* The hours that a loop adds to the clock, if each step claims one, after so many of waiting. */
static cpu_time metered(job *job, bool is_serial, const uint64_t *chains, size_t count) {
  chain_meter meter, inner;
  cpu_time before = cpu_clock(job);
  meter_start(job, is_serial, &meter);
  meter_start(job, false, &inner);
  assert_null(inner.job);
  for (size_t i = 0; i < count; i++)
    assert_true(step_end(&meter, step_begin(&meter) - HOUR, chains[i] * HOUR) / HOUR ==
                chains[i] + 1);
  meter_stop(&inner);
  meter_stop(&meter);
  cpu_time after = cpu_clock(job);
  return (cpu_time){(after.work - before.work) / HOUR, (after.chain - before.chain) / HOUR};
}

static void work_adds_up_and_the_longest_chain_counts(void **state) {
  job *job = ((harness *)*state)->job;
  static const uint64_t chains[] = {0, 0, 1, 2, 0};
  job->verbose = true;
  cpu_time wide = metered(job, false, chains, COUNT_OF(chains));
  assert_true(wide.work == 5 && wide.chain == 3);
  cpu_time serial = metered(job, true, chains, COUNT_OF(chains));
  assert_true(serial.work == 5 && serial.chain == 5);
}

static void verbose_ends_with_the_work_and_chain_of_the_whole_job(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", "cause a, b\neffect x\nif a and b then x\n"));
  harness_generate(bench, "verbose");
  const char *whole = strstr(harness_messages(bench), "whole job: ");
  assert_non_null(whole);
  assert_contains(whole, " s, work ");
  assert_contains(whole, " s, chain ");
  assert_contains(whole, "; width ");
}

/* Of a hundred stretches, which take so long on the pool and a second alone. */
static size_t count_pooled(pace_record *pace, double seconds) {
  size_t count = 0;
  for (int stretch = 0; stretch < 100; stretch++) {
    bool pooled = pace_favours_pool(pace);
    pace_note(pace, pooled, pooled ? seconds : 1, 1000);
    count += pooled;
  }
  return count;
}

static void a_pool_is_left_while_it_is_slower_and_then_taken_up_again(void **state) {
  (void)state;
  pace_record pace = {0};
  assert_in_range(count_pooled(&pace, 0.6), 90, 99);
  assert_in_range(count_pooled(&pace, 3), 1, 20);
  assert_in_range(count_pooled(&pace, 0.6), 80, 99);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(pipeline_commits_in_order_up_to_the_first_failure),
      HARNESS_TEST(parallel_for_gives_the_lowest_items_failure),
      HARNESS_TEST(each_loop_of_a_pool_is_over_when_it_returns),
      HARNESS_TEST(a_pool_is_left_while_it_is_slower_and_then_taken_up_again),
      HARNESS_TEST(work_adds_up_and_the_longest_chain_counts),
      HARNESS_TEST(verbose_ends_with_the_work_and_chain_of_the_whole_job),
      HARNESS_TEST(shards_are_even_and_join),
      HARNESS_TEST(workers_spread_evenly_over_two_sockets_of_64_cores),
      HARNESS_TEST(one_socket_needs_no_placing),
      HARNESS_TEST(the_tightest_control_group_sets_the_limits),
      HARNESS_TEST(the_older_control_groups_count_too),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
