#include "api/printer.h"

#include "api/call.h"

static cm_status print(printer *out, const buffer *bytes) {
  cm_status status = out->started ? CM_OK : call_write(out->output, &out->format.head);
  out->started = true;
  if (status == CM_OK)
    status = call_write(out->output, bytes);
  out->stopped = status == CM_STOP;
  return status;
}

static cm_status encode(const void *context, const batch *batch, arena *scratch, buffer *bytes) {
  const encoder *format = &((const printer *)context)->format;
  return format->encode(format->context, batch, scratch, bytes);
}

static cm_status commit(void *context, const batch *batch, arena *scratch, const buffer *bytes) {
  (void)batch, (void)scratch;
  return print(context, bytes);
}

cm_status printer_open(const request *request, const suite_shape *shape, encoder_opener *open,
                       const cm_output *output, printer *out, sink *tests) {
  arena *arena = request->job->arena;
  *out = (printer){output, .format = {.head.arena = arena, .tail.arena = arena}};
  *tests = (sink){out, encode, .commit = commit};
  return open(request, shape, &out->format);
}

cm_status printer_close(job *job, printer *out) {
  if (!out->stopped)
    return print(out, &out->format.tail);
  job->summary.size = 0;
  return CM_OK;
}
