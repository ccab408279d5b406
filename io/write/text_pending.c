/* Stands in until machines have their text format. */
#include "io/write/steps.h"

__attribute__((weak)) cm_status open_machine_text(const request *request, const suite_shape *shape,
                                                  encoder *out) {
  return open_machine_table(request, shape, out);
}
