#include "api/selection.h"

#include "base/text.h"

cm_status selection_read(job *job, const char *text, selection *chosen) {
  *chosen = (selection){0};
  for (slice rest = slice_of(text), item, from; slice_split(&rest, ',', &item);) {
    int64_t first, last;
    slice_split(&item, '-', &from);
    if (!slice_to_integer(slice_trim(from), &first) ||
        !slice_to_integer(slice_trim(item.start ? item : from), &last) || first < 1 || last < first)
      return invalid(job, NOWHERE, "--only takes ids such as 3,7,10-12, not '%s'", text);
    PUSH(job->arena, chosen->ids, (range){(uint64_t)first, (uint64_t)(last - first) + 1});
    chosen->last = MAX(chosen->last, (uint64_t)last);
  }
  return CM_OK;
}

bool selection_has(const selection *chosen, uint64_t id) {
  for (size_t i = 0; i < chosen->ids.count; i++)
    if (id - chosen->ids.items[i].first < chosen->ids.items[i].count)
      return true;
  return false;
}
