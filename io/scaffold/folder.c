#include "io/scaffold/folder.h"

#include <ctype.h>
#include <errno.h>
#include <sys/stat.h>

#include "io/read/source.h"
#include "io/write/file.h"

static cm_status make_folders(job *job, const char *folder) {
  char *path = text_format(job->arena, "%s/", folder);
  NEED(path);
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    if (mkdir(path, 0777) != 0 && errno != EEXIST)
      return fail(job, CM_IO_ERROR, "cannot make the folder %s: %s", path, strerror(errno));
    *slash = '/';
  }
  return CM_OK;
}

static const char *path_in(job *job, const char *folder, const char *name) {
  if (strcmp(folder, ".") == 0)
    return name;
  return text_format(job->arena, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
                     name);
}

/* Leaves `text->start` NULL if there is no such file. */
static cm_status read_if_there(job *job, const char *path, slice *text) {
  struct stat about;
  NEED(path);
  *text = (slice){0};
  if (lstat(path, &about) != 0 && errno == ENOENT)
    return CM_OK;
  TRY(read_bytes(job, job->arena, path, text));
  text->start = text->start ? text->start : "";
  return CM_OK;
}

/* Without an adapter beside it, a file of the same name may be someone's own work. */
static cm_status check_replaceable(job *job, const char *path) {
  slice old;
  TRY(read_if_there(job, path, &old));
  if (old.size > 0 && !memmem(old.start, old.size, SCAFFOLD_BANNER, strlen(SCAFFOLD_BANNER)))
    return fail(job, CM_IO_ERROR,
                "%s is not from casemill, so it stays; move it, or name another folder with -o",
                path);
  return CM_OK;
}

static bool in_name(char byte) {
  return isalnum((unsigned char)byte) || byte == '_' || (unsigned char)byte >= 0x80;
}

/* In all three languages, a definition is a name between one of these words and a bracket. */
static cm_status find_definitions(slice code, map *defined) {
  static const char *const leads[] = {"def", "void", "bool", "boolean", "String", "*"};
  slice before[2] = {{"", 0}, {"", 0}};
  for (const char *at = code.start, *end = at + code.size; at < end;) {
    slice token = {at, 1};
    while (in_name(*at) && at + token.size < end && in_name(at[token.size]))
      token.size++;
    at += token.size;
    if (isspace((unsigned char)*token.start))
      continue;
    uint32_t unused = 0;
    for (size_t i = 0; i < COUNT_OF(leads) && *token.start == '('; i++)
      if (slice_is(before[0], leads[i]))
        TRY(map_intern(defined, before[1], &unused));
    before[0] = before[1];
    before[1] = token;
  }
  return CM_OK;
}

static cm_status name_missing_stubs(const scaffold *s, const framework *framework,
                                    const char *path) {
  job *job = s->plan->request->job;
  map defined = {.arena = job->arena};
  size_t missing = 0;
  TRY(find_definitions(s->old_adapter, &defined));
  for (size_t i = 0; i < s->plan->stubs.count; i++) {
    const stub *stub = &s->plan->stubs.items[i];
    const char *name = text_format(job->arena, "%s%s", framework->stub_prefix, stub->identifier);
    NEED(name);
    if (map_find(&defined, slice_of(name)) != NO_INDEX)
      continue;
    buffer signature = {.arena = job->arena};
    framework->put_signature(&signature, stub);
    NEED(buffer_string(&signature));
    warn(job, "new-stub", NOWHERE, "%s has no stub for %s; add '%s'", path, stub->key,
         signature.bytes);
    missing++;
  }
  if (missing)
    summarize(job, "kept %s, which lacks %s stub%s", path, grouped(missing).text, plural(missing));
  else
    summarize(job, "kept %s", path);
  return CM_OK;
}

cm_status save_scaffold(const request *request, const framework *framework, const suite *tests,
                        const char *folder) {
  job *job = request->job;
  plan plan;
  scaffold s = {&plan, tests, .adapter.text.arena = job->arena};
  const char *paths[COUNT_OF(s.generated)], *adapter_path;
  NEED(s.scratch = arena_child(job->arena));
  TRY(plan_open(request, &framework->language, &plan));
  TRY(framework->name_files(&s));
  TRY(read_if_there(job, adapter_path = path_in(job, folder, s.adapter.name), &s.old_adapter));
  size_t count = s.generated[1].name ? 2 : 1;
  for (size_t i = 0; i < count; i++) {
    s.generated[i].text.arena = job->arena;
    NEED(paths[i] = path_in(job, folder, s.generated[i].name));
    if (!s.old_adapter.start)
      TRY(check_replaceable(job, paths[i]));
  }

  TRY(framework->write(&s));
  TRY(make_folders(job, folder));
  for (size_t i = 0; i < count; i++)
    TRY(file_save(job, paths[i], &s.generated[i].text));
  summarize(job, "wrote %s", paths[0]);
  if (s.old_adapter.start)
    return name_missing_stubs(&s, framework, adapter_path);
  TRY(file_save(job, adapter_path, &s.adapter.text));
  summarize(job, "%s has %s stub%s to fill in", adapter_path, grouped(plan.stubs.count).text,
            plural(plan.stubs.count));
  return CM_OK;
}
