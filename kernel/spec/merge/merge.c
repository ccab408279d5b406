/* The `merge` strategy: the fewest rules that stand for every valid combination. Each outcome is
   a two-level minimisation of its own, with the excluded combinations as don't-cares. */
#include "kernel/spec/merge/knobs.h"
#include "kernel/spec/merge/table.h"
#include "kernel/spec/strategies.h"
#include "kernel/suite/effort.h"

static bool is_minimal(const merged_table *table) {
  for (size_t i = 0; i < table->found.outcomes.count; i++)
    if (!table->found.outcomes.items[i].minimal)
      return false;
  return true;
}

static cm_status minimise(void *table, double effort, bool *finished) {
  TRY(minimise_covers(table, effort));
  *finished = is_minimal(table) || effort >= MERGE_MOST_EFFORT;
  return CM_OK;
}

cm_status spec_merge(const request *request, const sink *out) {

  merged_table table;
  TRY(plan_table(request, &table));
  TRY(search_with_restarts(request->job, request->budget, "two-level minimisation", minimise,
                           &table));
  TRY(stream_merged(&table, out));
  if (table.cubes.count > part_limit(out->part))
    warn(request->job, "limit", NOWHERE,
         "--limit cuts the merged table from %s rules to %s, so some valid combinations fall under "
         "none",
         grouped(table.cubes.count).text, grouped(out->part.limit).text);
  else if (is_minimal(&table) && !request->kept)
    summarize(request->job, "no merged table has fewer rules");

  return CM_OK;
}
