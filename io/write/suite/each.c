#include "io/write/suite/each.h"

typedef struct each_test {
  const layout *columns;
  test_writer *write;
  const void *context;
  arena *scratch;
  buffer *out;
} each_test;

static cm_status visit(void *context, const test *test) {
  const each_test *each = context;
  arena_clear(each->scratch);
  return each->write(each->context, test, each->scratch, each->out);
}

static cm_status encode(const void *context, const batch *batch, arena *scratch, buffer *bytes) {
  each_test each = *(const each_test *)context;
  NEED(each.scratch = arena_child(scratch));
  each.out = bytes;
  return batch_visit(batch, each.columns, scratch, visit, &each);
}

cm_status encode_each(const request *request, test_writer *write, const void *context,
                      encoder *out) {
  each_test each = {request->columns, write, .context = context};
  NEED(out->context = arena_copy(request->job->arena, &each, 1, sizeof each));
  out->encode = encode;
  return buffer_status(&out->head);
}
