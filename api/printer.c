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

static cm_status open_format(printer *out) {
  arena *arena = out->request->job->arena;
  out->format = (encoder){.head.arena = arena, .tail.arena = arena};
  return out->open(out->request, &out->shape, &out->format);
}

/* No worker may encode ahead of the first batch, so all are encoded in their turn. */
static cm_status encode_and_commit(void *context, const batch *batch, arena *scratch,
                                   const buffer *unused) {
  (void)unused;
  printer *out = context;
  buffer bytes = {.arena = scratch};
  if (out->format.wants_first_tests) {
    out->shape.first = batch;
    TRY(open_format(out));
  }
  TRY(encode(out, batch, scratch, &bytes));
  return print(out, &bytes);
}

cm_status printer_open(const request *request, const suite_shape *shape, encoder_opener *open,
                       const cm_output *output, printer *out, sink *tests) {
  *out = (printer){request, *shape, open, .output = output};
  TRY(open_format(out));
  *tests = out->format.wants_first_tests ? (sink){out, .commit = encode_and_commit}
                                         : (sink){out, encode, .commit = commit};
  return CM_OK;
}

cm_status printer_close(job *job, printer *out) {
  if (!out->stopped)
    return print(out, &out->format.tail);
  job->summary.size = 0;
  return CM_OK;
}
