#include "io/title.h"

slice model_title(const model *model) {
  const char *name = model->source->name, *slash = strrchr(name, '/');
  name = slash ? slash + 1 : name;
  const char *dot = strrchr(name, '.');
  return (slice){name, dot && dot > name ? (size_t)(dot - name) : strlen(name)};
}
