#include "model/report.h"

#include "base/text.h"

cm_status coverage_add(coverage *found, finding_kind kind, const char *format, ...) {
  if (coverage_lists(found, kind)) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = text_vformat(found->arena, format, arguments);
    va_end(arguments);
    NEED(text);
    PUSH(found->arena, found->findings, (finding){kind, text});
  }
  found->counts[kind]++;
  return CM_OK;
}

bool coverage_complete(const coverage *found) {
  for (size_t i = 0; i < found->measures.count; i++) {
    const measure *each = &found->measures.items[i];
    if (each->promised && each->covered < each->total)
      return false;
  }
  return !found->counts[FINDING_INVALID] && !found->counts[FINDING_WRONG] &&
         !found->counts[FINDING_MISSING];
}
