#include "kernel/spec/goal_summary.h"

static bool is_written_whole(const settings *settings, size_t tests) {
  return settings->limit >= tests && settings->shard.count == 1 && !settings->only;
}

void summarize_faults(const request *request, size_t tests, goal_counts faults) {
  if (!is_written_whole(request->settings, tests))
    return;
  if (faults.impossible)
    summarize(request->job, "%s faults revealed, and no test can reveal the other %s",
              grouped(faults.met).text, grouped(faults.impossible).text);
  else
    summarize(request->job, "%s%s faults revealed", faults.unsettled ? "" : "all ",
              grouped(faults.met).text);
}

void summarize_rules(const request *request, size_t tests, goal_counts rules) {
  if (!is_written_whole(request->settings, tests) || rules.unsettled)
    return;
  if (rules.impossible)
    summarize(request->job, "every rule has a test but for %s that can never apply",
              grouped(rules.impossible).text);
  else
    summarize(request->job, "every rule has a test");
}
