/* What `count` shows of a machine. */
#include <inttypes.h>

#include "kernel/machine/strategies.h"
#include "kernel/machine/tour_count.h"

static cm_status add_size(arena *arena, figure_list *figures, const char *name, size_t size) {
  const char *value = text_format(arena, "%zu", size);
  NEED(value);
  PUSH(arena, *figures, (figure){NULL, name, value, true});
  return CM_OK;
}

static cm_status take_share(arena *arena, shard part, natural *total) {
  uint64_t spare = natural_divide_word(total, part.count);
  return natural_add_word(arena, total, part.index < spare, 0);
}

cm_status machine_count(const request *request, figure_list *figures) {
  job *job = request->job;
  reachability reach;
  tour_space space;
  natural tours = {0};
  bool exact;
  TRY(reachability_open(request, &reach));
  TRY(add_size(job->arena, figures, "states", reach.machine->states.count));
  TRY(add_size(job->arena, figures, "transitions", machine_distinct_transitions(reach.machine)));
  TRY(tour_space_open(&reach, &space));
  TRY(count_tours(&space, COUNT_NORMALLY, &tours, &exact));
  TRY(take_share(job->arena, request->settings->shard, &tours));
  const char *value = natural_text(job->arena, &tours);
  NEED(value);
  PUSH(job->arena, *figures, (figure){NULL, exact ? "tours" : "tours at least", value, false});
  if (!exact)
    warn(job, "uncounted", NOWHERE,
         "under this repeat limit the tours are too many to count; lower --max-length, or raise "
         "--max-repeat to the same number");
  uint64_t repeats = request->settings->max_repeat;
  const char *times =
      repeats == 1 ? "once" : text_format(job->arena, "%s times", grouped(repeats).text);
  NEED(times);
  summarize(job, "tours have at most %" PRIu32 " step%s, and take no transition more than %s",
            reach.max_length, plural(reach.max_length), times);
  return CM_OK;
}
