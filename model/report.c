#include "model/report.h"

#include "base/buffer.h"

cm_status coverage_add(coverage *found, finding_kind kind, const char *format, ...) {
  if (coverage_lists(found, kind)) {
    buffer text = {.arena = found->arena};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    NEED(buffer_string(&text));
    PUSH(found->arena, found->findings, (finding){kind, text.bytes});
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
