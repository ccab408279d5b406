#include "kernel/suite/id_set.h"

#include <inttypes.h>

#include "base/text.h"

cm_status id_set_read(job *job, const char *text, id_set *chosen) {
  *chosen = (id_set){0};
  for (slice rest = slice_of(text), item, from; slice_split(&rest, ',', &item);) {
    int64_t first, last;
    slice_split(&item, '-', &from);
    if (!slice_to_integer(slice_trim(from), &first) ||
        !slice_to_integer(slice_trim(item.start ? item : from), &last) || first < 1 || last < first)
      return invalid(job, NOWHERE, "--only takes ids such as 3,7,10-12, not '%s'", text);
    PUSH(job->arena, chosen->ids, (id_range){(uint64_t)first, (uint64_t)last, false});
    chosen->last = MAX(chosen->last, (uint64_t)last);
  }
  return CM_OK;
}

bool id_set_meet(id_set *chosen, uint64_t first, uint64_t last) {
  bool named = false;
  for (id_range *each = chosen->ids.items; each < chosen->ids.items + chosen->ids.count; each++)
    if (first <= each->last && last >= each->first)
      named = each->met = true;
  return named;
}

cm_status id_set_check(job *job, const id_set *chosen) {
  for (size_t i = 0; i < chosen->ids.count; i++)
    if (!chosen->ids.items[i].met)
      return invalid(job, NOWHERE, "--only names test %" PRIu64 ", which the suite does not have",
                     chosen->ids.items[i].first);
  return CM_OK;
}
