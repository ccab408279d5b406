#include "api/choose.h"

#include "io/syntax/xml.h"

typedef const cm_choice *choice_table(size_t index);

/* The length of the extension, if the name ends in it; else 0. */
static size_t ending(const char *file_name, slice extension) {
  size_t size = strlen(file_name);
  if (size <= extension.size || file_name[size - extension.size - 1] != '.')
    return 0;
  return slice_is_word(extension, file_name + size - extension.size) ? extension.size : 0;
}

static cm_status report_unknown(job *job, choice_table *table, unsigned kinds, const char *what,
                                const char *name) {
  buffer known = {.arena = job->arena};
  nearest guess = {.wanted = slice_of(name)};
  for (size_t i = 0; table(i); i++)
    if (table(i)->kinds & kinds) {
      buffer_format(&known, "%s%s", known.size ? ", " : "", table(i)->name);
      nearest_offer(&guess, table(i)->name);
    }
  NEED(buffer_string(&known));
  if (guess.best)
    return invalid(job, NOWHERE, "'%s' is no %s%s", name, what, nearest_hint(job->arena, &guess));
  return invalid(job, NOWHERE, "'%s' is no %s; choose from %s", name, what, known.bytes);
}

/* NULL for `name` picks the default. */
static const cm_choice *find(choice_table *table, unsigned kinds, const char *name) {
  const cm_choice *each;
  for (size_t i = 0; (each = table(i)); i++)
    if (name ? each->kinds & kinds && slice_is_word(slice_of(name), each->name)
             : each->default_for & kinds)
      break;
  return each;
}

static const cm_choice *find_by_extension(choice_table *table, unsigned kinds, const char *name) {
  const cm_choice *best = NULL, *each;
  size_t longest = 0;
  for (size_t i = 0; name && (each = table(i)); i++) {
    size_t size = each->extension ? ending(name, slice_of(each->extension)) : 0;
    if (each->kinds & kinds && size > longest) {
      best = each;
      longest = size;
    }
  }
  return best;
}

static size_t longest_ending(const model_format_row *row, const char *file_name) {
  size_t longest = ending(file_name, slice_of(row->choice.extension));
  slice others = row->other_extensions ? slice_of(row->other_extensions) : (slice){0};
  for (slice each; slice_split(&others, ' ', &each);)
    longest = MAX(longest, ending(file_name, each));
  return longest;
}

/* The longest extension wins, and then the last row, so that .xml is our own document. */
static const model_format_row *find_model_format(const char *file_name) {
  const model_format_row *best = NULL, *each;
  size_t longest = 1;
  for (size_t i = 0; file_name && (each = model_format_at(i)); i++)
    if (longest_ending(each, file_name) >= longest) {
      best = each;
      longest = longest_ending(each, file_name);
    }
  return best;
}

/* A file is not to hold, unnoticed, another format than its name says. A name that only models
   have is most likely that of a model, which would be lost. */
static cm_status check_extension(job *job, const char *file_name, const char *format) {
  const char *dot = file_name ? strrchr(file_name, '.') : NULL;
  if (!dot || strchr(dot, '/') || ending(file_name, slice_of("txt")))
    return CM_OK;
  if (find_model_format(file_name) && !find_by_extension(cm_suite_format_at, ANY_KIND, file_name))
    return invalid(job, NOWHERE,
                   "%s is the name of a model, which only convert writes; name another file, or "
                   "choose a --format to write there all the same",
                   file_name);
  warn(job, "unknown-extension", NOWHERE,
       "%s names no format here, so %s is written as %s; choose one with --format", dot, file_name,
       format);
  return CM_OK;
}

static cm_status choose(const request *request, choice_table *table, const char *what,
                        const char *name, const char *file_name, const cm_choice **choice) {
  cm_kind kind = request->model->kind;
  *choice = name ? NULL : find_by_extension(table, kind, file_name);
  if (*choice)
    return CM_OK;
  if ((*choice = find(table, kind, name)))
    return check_extension(request->job, name ? NULL : file_name, (*choice)->name);
  NEED(what = text_format(request->job->arena, "%s for %s", what, kind_of(request->model)->name));
  return report_unknown(request->job, table, kind, what, name ? name : "");
}

cm_status choose_strategy(const request *request, const strategy_row **row) {
  const settings *settings = request->settings;
  const char *name = request->strategy ? request->strategy : settings->strategy;
  if (!name && settings->all_rules && request->model->kind == CM_SPEC)
    name = "bubble";
  const cm_choice *choice = find(cm_suite_format_at, request->model->kind, settings->format);
  if (!name && choice)
    name = ((const suite_format_row *)choice)->strategy;
  TRY(choose(request, cm_strategy_at, "strategy", name, NULL, &choice));
  /* Each sort of spec has rows of its own for the same names. */
  const kind_row *kind = kind_of(request->model);
  for (*row = kind->strategies; *row < kind->strategies + kind->strategy_count; ++*row)
    if (!strcmp((*row)->choice.name, choice->name))
      return CM_OK;
  return invalid(request->job, NOWHERE, "the strategy %s does not work on %s; choose another",
                 choice->name, kind->name);
}

cm_status choose_suite_format(const request *request, const char *file_name,
                              const suite_format_row **row) {
  const cm_choice *choice;
  TRY(choose(request, cm_suite_format_at, "format", request->settings->format, file_name, &choice));
  *row = (const suite_format_row *)choice;
  return CM_OK;
}

cm_status choose_model_writer(const request *request, const char *file_name,
                              const model_format_row **row) {
  const char *name = request->settings->format, *kind = kind_of(request->model)->name;
  const cm_choice *choice = name ? NULL : (const cm_choice *)find_model_format(file_name);
  bool fits = choice && choice->kinds & request->model->kind;
  if (choice && !fits && !ending(file_name, slice_of("txt")))
    return invalid(request->job, NOWHERE, "a %s file cannot hold %s", strrchr(file_name, '.'),
                   kind);
  if (!fits)
    TRY(choose(request, cm_model_format_at, "model format", name, file_name, &choice));
  *row = (const model_format_row *)choice;
  if (choice->read_only)
    return invalid(request->job, NOWHERE,
                   "the %s format can be read but not written; choose %s or xml", choice->name,
                   find(cm_model_format_at, request->model->kind, NULL)->name);
  return CM_OK;
}

cm_status choose_report_format(const request *request, const char *file_name,
                               const char *const *names, size_t *index) {
  const char *name = request->settings->format;
  buffer known = {.arena = request->job->arena};
  for (*index = 0; names[*index]; ++*index) {
    slice each = slice_of(names[*index]);
    if (name ? slice_is_word(each, name) : file_name && ending(file_name, each))
      return CM_OK;
    buffer_format(&known, "%s%s", *index ? ", " : "", names[*index]);
  }
  *index = 0;
  NEED(buffer_string(&known));
  if (name)
    return invalid(request->job, NOWHERE, "'%s' is no format for this report; choose from %s", name,
                   known.bytes);
  return check_extension(request->job, file_name, *names);
}

static cm_status choose_by_root(job *job, const source *file, const model_format_row **row) {
  arena *scratch;
  const xmlNode *root;
  NEED(scratch = arena_child(job->arena));
  TRY(xml_parse(job, scratch, file, &root));
  for (size_t i = 0; (*row = model_format_at(i)); i++)
    if ((*row)->xml_root && xml_is(root, (*row)->xml_root)) {
      arena_free(scratch);
      return CM_OK;
    }
  return invalid(
      job, xml_location(file, root),
      "<%s> starts no model that casemill reads: its own XML, ACTS, DMN, SCXML or GraphML",
      (const char *)root->name);
}

cm_status choose_model_reader(job *job, const char *from, const source *file,
                              const model_format_row **row) {
  *row = from ? (const model_format_row *)find(cm_model_format_at, ANY_KIND, from) : NULL;
  if (from)
    return *row ? CM_OK : report_unknown(job, cm_model_format_at, ANY_KIND, "model format", from);
  if (ending(file->name, slice_of("xml")))
    return choose_by_root(job, file, row);
  /* ACTS's and PICT's models are often .txt or .model files. CASA's .model holds only numbers. */
  bool not_casa = ending(file->name, slice_of("model")) &&
                  (strpbrk(file->text, ":,") || strstr(file->text, "："));
  if (not_casa || ending(file->name, slice_of("txt")))
    return choose_model_reader(job, strstr(file->text, "[Parameter]\n") ? "acts" : "pict", file,
                               row);
  *row = find_model_format(file->name);
  if (!*row)
    return invalid(job, ((location){.source = file}),
                   "its name does not tell the model's format; give one, as in --from ceg, "
                   "--from pict or --from fsm");
  return CM_OK;
}
