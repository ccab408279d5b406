/* A spec in the .ceg language. One that was read from it loses nothing, not even a comment. */
#include "io/formats.h"
#include "io/write/model/ceg_table.h"

cm_status write_ceg(const request *request, buffer *out) {
  const spec *spec = &request->model->spec;
  if (spec->table)
    return write_table_as_ceg(request, out);
  if (!spec->text)
    return invalid(request->job, NOWHERE,
                   "of decision models, only a single table of constants can be written as a spec; "
                   "test this one as it is, or keep it with --format xml");
  buffer_text(out, spec->text);
  return buffer_status(out);
}
