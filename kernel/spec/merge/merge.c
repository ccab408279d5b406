/* The `merge` strategy: the fewest rules that stand for every valid combination. Each outcome is
   a two-level minimisation of its own, with the excluded combinations as don't-cares. */
#include "kernel/spec/merge/knobs.h"
#include "kernel/spec/merge/table.h"
#include "kernel/suite/effort.h"
#include "kernel/suite/strategies.h"

static bool is_minimal(const merged_table *table) {
  for (size_t i = 0; i < table->found.outcomes.count; i++)
    if (!table->found.outcomes.items[i].minimal)
      return false;
  return true;
}

/* Under --time each round starts afresh with more effort, so that --effort can repeat the last. A
   round takes about as long as all before it, so none starts after half of the time. */
static cm_status minimise(merged_table *table, allowance *budget) {
  allowance_share(budget, budget->deadline, 2);
  do
    TRY(minimise_covers(table, budget->effort));
  while (!is_minimal(table) && budget->effort < MERGE_MOST_EFFORT && allowance_extend(budget, 2));
  return CM_OK;
}

cm_status spec_merge(const request *request, const sink *out) {
  allowance budget = allowance_of(request->settings);
  merged_table table;
  TRY(plan_table(request, &table));
  TRY(minimise(&table, &budget));
  TRY(stream_merged(&table, out));
  if (table.cubes.count > request->settings->limit)
    warn(request->job, "limit", NOWHERE,
         "--limit cuts the merged table from %s rules to %s, so some valid combinations fall under "
         "none",
         grouped(table.cubes.count).text, grouped(request->settings->limit).text);
  else if (is_minimal(&table) && !request->kept)
    summarize(request->job, "no merged table has fewer rules");
  allowance_summarize(request->job, &budget);
  return CM_OK;
}
