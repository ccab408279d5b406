#include "io/scaffold/folder.h"

#include <ctype.h>
#include <errno.h>
#include <sys/stat.h>

#include "io/read/source.h"
#include "io/scaffold/code.h"
#include "io/title.h"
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

/* Leaves `text->start` NULL if there is no such file. */
static cm_status read_if_there(job *job, const char *path, slice *text) {
  struct stat about;
  *text = (slice){0};
  if (lstat(path, &about) != 0 && errno == ENOENT)
    return CM_OK;
  TRY(read_bytes(job, job->arena, path, text));
  text->start = text->start ? text->start : "";
  return CM_OK;
}

/* A file of the same name without the banner is someone's own work. */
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

static cm_status name_missing_stubs(const scaffold *s, const char *path) {
  job *job = s->stubs->request->job;
  map defined = {.arena = job->arena};
  size_t missing = 0;
  TRY(find_definitions(s->old_adapter, &defined));
  for (size_t i = 0; i < s->stubs->list.count; i++) {
    const stub *stub = &s->stubs->list.items[i];
    const char *name = text_format(job->arena, "%s%s", s->framework->stub_prefix, stub->identifier);
    NEED(name);
    if (map_find(&defined, slice_of(name)) != NO_INDEX)
      continue;
    const char *signature = stub_signature(s, stub);
    NEED(signature);
    warn(job, "new-stub", NOWHERE, "%s has no stub for %s; add '%s'", path, stub->key, signature);
    missing++;
  }
  if (missing)
    summarize(job, "kept %s, which lacks %s stub%s", path, grouped(missing).text, plural(missing));
  else
    summarize(job, "kept %s", path);
  return CM_OK;
}

static cm_status choose_titles(arena *arena, const model *model, scaffold *s) {
  const char *name = text_copy(arena, model_title(model));
  NEED(name);
  NEED(s->title = identifier_for(arena, &(language){"", .ascii = true},
                                 strcmp(name, "-") ? name : "model"));
  buffer joined = {.arena = arena};
  for (const char *at = s->title; *at; at++) {
    bool starts_word = at == s->title || at[-1] == '_';
    if (*at != '_')
      buffer_char(&joined, (char)(starts_word && *at >= 'a' && *at <= 'z' ? *at - 'a' + 'A' : *at));
  }
  NEED(s->class_title = buffer_string(&joined));
  return CM_OK;
}

/* Returns the file's path, or NULL when out of memory. */
static const char *name_file(const scaffold *s, const char *folder, const char *template,
                             scaffold_file *file) {
  job *job = s->stubs->request->job;
  buffer name = file->text = (buffer){.arena = job->arena};
  put_template(&name, template, s->title, s->class_title);
  file->name = buffer_string(&name);
  if (!file->name || strcmp(folder, ".") == 0)
    return file->name;
  return text_format(job->arena, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
                     file->name);
}

cm_status save_scaffold(const request *request, const framework *framework, const suite *tests,
                        const char *folder) {
  job *job = request->job;
  stub_set stubs;
  scaffold s = {framework, &stubs, .tests = tests};
  const char *paths[COUNT_OF(s.generated)], *adapter_path;
  NEED(s.scratch = arena_child(job->arena));
  TRY(find_stubs(request, &framework->language, &stubs));
  TRY(choose_titles(job->arena, request->model, &s));
  NEED(adapter_path = name_file(&s, folder, framework->adapter_file, &s.adapter));
  TRY(read_if_there(job, adapter_path, &s.old_adapter));
  size_t count = framework->generated_files[1] ? 2 : 1;
  for (size_t i = 0; i < count; i++) {
    NEED(paths[i] = name_file(&s, folder, framework->generated_files[i], &s.generated[i]));
    TRY(check_replaceable(job, paths[i]));
  }

  TRY(framework->write(&s));
  TRY(make_folders(job, folder));
  for (size_t i = 0; i < count; i++)
    TRY(file_save(job, paths[i], &s.generated[i].text));
  summarize(job, "wrote %s", paths[0]);
  if (s.old_adapter.start)
    return name_missing_stubs(&s, adapter_path);
  TRY(file_save(job, adapter_path, &s.adapter.text));
  summarize(job, "%s has %s stub%s to fill in", adapter_path, grouped(stubs.list.count).text,
            plural(stubs.list.count));
  return CM_OK;
}
