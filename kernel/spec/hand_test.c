#include "kernel/spec/hand_test.h"

const char *join_test_names(arena *arena, const char *names, const char *added) {
  return names ? text_format(arena, "%s, %s", names, added) : added;
}

static bool lists_name(const char *names, const char *name) {
  size_t size = strlen(name);
  for (const char *at = names; at; at = strstr(at, ", "), at = at ? at + 2 : NULL)
    if (strncmp(at, name, size) == 0 && (!at[size] || strncmp(at + size, ", ", 2) == 0))
      return true;
  return false;
}

cm_status match_hand_tests(const request *request, arena *arena, hand_test_check *meets,
                           void *context, hand_test_owners *found) {
  const spec *spec = &request->model->spec;
  size_t count = request->kept ? request->kept->tests.count : 0;
  ALLOC(arena, found->names, count);
  ALLOC(arena, found->owners, spec->hand_tests.count);
  memset(found->owners, 0xff, spec->hand_tests.count * sizeof *found->owners);
  for (size_t i = 0; i < count; i++)
    found->names[i] = request->kept->tests.items[i].name;
  for (size_t visit = 0; visit < 2 * count; visit++) {
    bool by_name = visit < count;
    size_t kept = visit % count;
    const char *old = request->kept->tests.items[kept].name, **name = &found->names[kept];
    TRY(job_poll(request->job));
    for (size_t line = 0; line < spec->hand_tests.count; line++) {
      const char *written = spec->hand_tests.items[line].name;
      if (by_name ? !lists_name(old, written) : *name != NULL)
        continue;
      if (*name == old)
        *name = NULL;
      if (found->owners[line] == NO_INDEX && meets(context, kept, line)) {
        NEED(*name = join_test_names(arena, *name, written));
        found->owners[line] = (uint32_t)kept;
      }
    }
  }
  return CM_OK;
}

cm_status report_needless_test(const spec *spec, const suite *tests, size_t index, const char *why,
                               coverage *found) {
  const char *name = tests->tests.items[index].name;
  for (size_t i = 0; name && i < spec->hand_tests.count; i++)
    if (lists_name(name, spec->hand_tests.items[i].name))
      return CM_OK;
  return coverage_add(found, FINDING_NEEDLESS, "%s %s", name_of_test(tests, index).text, why);
}
