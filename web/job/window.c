#include "web/job/window.h"

#include <string.h>

/* Lines are counted this far past the window, which gives most suites their exact size. */
enum { COUNTED_BYTES = 64 << 20 };

static cm_status pass_lines(void *context, const void *start, size_t size) {
  window *view = context;
  if (view->bytes_beyond > COUNTED_BYTES) {
    view->cut = true;
    return CM_STOP;
  }
  for (const char *rest = start; size > 0;) {
    const char *end = memchr(rest, '\n', size);
    size_t length = end ? (size_t)(end - rest) + 1 : size;
    if (view->lines >= view->skip + view->take) {
      view->bytes_beyond += length;
    } else if (view->lines >= view->skip) {
      cm_status status = view->kept->write(view->kept->context, rest, length);
      if (status != CM_OK)
        return status;
    }
    view->lines += end != NULL;
    rest += length;
    size -= length;
  }
  return CM_OK;
}

cm_output window_output(window *view) { return (cm_output){.write = pass_lines, .context = view}; }
