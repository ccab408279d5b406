/* A spec in the .ceg language. Every reader of specs goes through that language, so nothing is
   lost, not even a comment. */
#include "io/formats.h"

cm_status write_ceg(const request *request, buffer *out) {
  buffer_text(out, request->model->spec.text);
  return buffer_status(out);
}
