#include "api/options.h"

#include <inttypes.h>

#include "api/call.h"
#include "base/limits.h"

typedef enum option_type { SWITCH, TEXT, CHARACTER, WHOLE, REAL, BYTES, SHARD, KINDS } option_type;

typedef struct option_row {
  cm_option option;
  option_type type;
  size_t offset;
  uint64_t least, most;
} option_row;

#define AT(member) .offset = offsetof(settings, member)
#define READING "generate count check compare coverage run scaffold convert"
#define WORKING "generate count check compare coverage run scaffold"
#define MAKING "generate compare run scaffold"

// clang-format off
static const option_row options[] = {
  {{"strategy", "NAME", "how to choose the tests", "generate coverage run scaffold"},
   TEXT, AT(strategy)},
  {{"format", "NAME", "how to write the result", "generate count check compare coverage convert"},
   TEXT, AT(format)},
  {{"strength", "N", "the size of the tuples to cover (2)", MAKING " coverage check"},
   WHOLE, AT(strength), 1, LIMIT_PARAMETERS},
  {{"limit", "N", "at most N tests, the most useful first", "generate run scaffold"},
   WHOLE, AT(limit), 1, INT64_MAX},
  {{"keep", "SUITE", "keep this suite's valid tests, and add what is missing", MAKING},
   TEXT, AT(keep)},
  {{"effort", "N", "search N times as long for a smaller suite; 0 for no search (1)", MAKING},
   REAL, AT(effort), 0, 1000000000},
  {{"time", "SECONDS", "search this long, and say which --effort repeats the result", MAKING},
   REAL, AT(time), 0, 100000000},
  {{"seed", "N", "another seed gives another suite (0)", MAKING},
   WHOLE, AT(seed), 0, INT64_MAX},
  {{"shard", "I/N", "only the I-th of N even parts", "generate count run"},
   SHARD, AT(shard)},
  {{"joined", NULL, "leave the header to the first shard, so that the parts join", "generate"},
   SWITCH, AT(joined)},
  {{"only", "IDS", "only these tests, as in 3,7,10-12", "generate run scaffold"},
   TEXT, AT(only)},
  {{"start", "STATE", "start the tests in this state", WORKING},
   TEXT, AT(start)},
  {{"max-length", "N", "the most transitions in a test (10 for tours)", WORKING},
   WHOLE, AT(max_length), 1, 1000000},
  {{"max-repeat", "N", "how often a tour may take one transition (1)", WORKING},
   WHOLE, AT(max_repeat), 1, 1000000},
  {{"extra-states", "N", "the states that a system may have beyond the model's (0)",
    MAKING " coverage"},
   WHOLE, AT(extra_states), 0, 64},
  {{"data-from", "COMMAND", "take the tours' data from this PICT-like program", MAKING},
   TEXT, AT(data_from)},
  {{"all-rules", NULL, "list excluded and absorbed rules too", "generate"},
   SWITCH, AT(all_rules)},
  {{"all-causes", NULL, "in text, describe every cause", "generate"},
   SWITCH, AT(all_causes)},
  {{"explain", NULL, "say which faults each test is there for", "generate"},
   SWITCH, AT(explain)},
  {{"highlight", "ID", "in dot, the tour to mark", "generate"},
   WHOLE, AT(highlight), 1, INT64_MAX},
  {{"for", "KIND", "pytest, cmocka or junit", "scaffold"},
   TEXT, AT(framework)},
  {{"suite", "FILE", "take the tests from this file", "run"},
   TEXT, AT(suite)},
  {{"jobs", "N", "run N tests at once (1)", "run"},
   WHOLE, AT(jobs), 1, LIMIT_THREADS},
  {{"timeout", "SECONDS", "end a test, and all that it started, after this long", "run"},
   REAL, AT(timeout), 0, 100000000},
  {{"fail-fast", NULL, "stop at the first failure", "run"},
   SWITCH, AT(fail_fast)},
  {{"isolate", NULL, "find the smallest cause of each failure", "run"},
   SWITCH, AT(isolate)},
  {{"junit", "FILE", "write a JUnit XML report", "run"},
   TEXT, AT(junit)},
  {{"html", "FILE", "write an HTML report", "run"},
   TEXT, AT(html)},
  {{"allow", "KIND", "treat this kind of warning as a note; may be repeated", WORKING " convert"},
   KINDS, AT(allow)},
  {{"from", "NAME", "the model's format, where its extension does not tell", READING " serve"},
   TEXT, AT(from)},
  {{"encoding", "NAME", "for a file that is neither UTF-8 nor marked by a BOM", READING " serve"},
   TEXT, AT(encoding)},
  {{"case-sensitive", NULL, "PICT models: letter case tells names apart", READING},
   SWITCH, AT(case_sensitive)},
  {{"value-separator", "C", "PICT models: between values (,)", READING},
   CHARACTER, AT(value_separator)},
  {{"alias-separator", "C", "PICT models: between aliases (|)", READING},
   CHARACTER, AT(alias_separator)},
  {{"negative-prefix", "C", "PICT models: before a negative value (~)", READING},
   CHARACTER, AT(negative_prefix)},
  {{"as-pict", NULL, "PICT's leniency, with models and seed rows", "pict"},
   SWITCH, AT(as_pict)},
  {{"verbose", NULL, "show each phase's time, work and result", WORKING},
   SWITCH, AT(verbose)},
  {{"threads", "N", "how many threads to use (all usable cores)", WORKING},
   WHOLE, AT(threads), 1, LIMIT_THREADS},
  {{"memory", "SIZE", "the most memory to use, as in 512M or 4G (3/4 of what there is)",
    WORKING " convert"},
   BYTES, AT(memory)},
};
// clang-format on

settings default_settings(void) {
  return (settings){.value_separator = ",",
                    .alias_separator = "|",
                    .negative_prefix = "~",
                    .limit = UINT64_MAX,
                    .effort = 1,
                    .shard = {0, 1},
                    .max_repeat = 1,
                    .jobs = 1};
}

const cm_option *cm_option_at(size_t index) {
  return index < COUNT_OF(options) ? &options[index].option : NULL;
}

static bool read_whole(slice text, uint64_t least, uint64_t most, uint64_t *number) {
  int64_t read;
  if (!slice_to_integer(text, &read) || read < 0 || (uint64_t)read < least || (uint64_t)read > most)
    return false;
  *number = (uint64_t)read;
  return true;
}

static bool read_real(slice text, const option_row *row, double *number) {
  double read;
  if (!slice_to_real(text, &read) || !(read >= (double)row->least && read <= (double)row->most))
    return false;
  *number = read;
  return true;
}

static bool read_size(const char *text, uint64_t *bytes) {
  static const char units[] = "kmgt";
  slice digits = {text, strspn(text, "0123456789.")}, rest = slice_of(text + digits.size);
  const char *unit = rest.size ? strchr(units, *rest.start | 32) : NULL;
  double size;
  if (!unit || !slice_to_real(digits, &size))
    return false;
  slice_next(&rest);
  size *= (double)(UINT64_C(1024) << (10 * (unit - units)));
  if (size < 1 || size > 1e18 ||
      (rest.size && !slice_is_word(rest, "b") && !slice_is_word(rest, "ib")))
    return false;
  *bytes = (uint64_t)size;
  return true;
}

static bool read_shard(slice text, shard *part) {
  slice index;
  shard read;
  if (!slice_split(&text, '/', &index) || !read_whole(text, 1, INT32_MAX, &read.count) ||
      !read_whole(index, 1, read.count, &read.index))
    return false;
  *part = (shard){read.index - 1, read.count};
  return true;
}

static cm_status add_kinds(arena *arena, slice text, text_list *kinds) {
  for (slice each; slice_split(&text, ',', &each);) {
    const char *copy;
    NEED(copy = text_copy(arena, slice_trim(each)));
    PUSH(arena, *kinds, copy);
  }
  return CM_OK;
}

static cm_status reject(job *job, const option_row *row, const char *wanted, const char *value) {
  if (!row->most)
    return invalid(job, NOWHERE, "--%s takes %s, not '%s'", row->option.name, wanted, value);
  return invalid(job, NOWHERE, "--%s takes %s from %" PRIu64 " to %s, not '%s'", row->option.name,
                 wanted, row->least, grouped(row->most).text, value);
}

/* Kernels know nothing of PICT, so they get its ways one by one. */
static void follow_pict(settings *chosen) {
  chosen->exact_strength = chosen->count_tuples = chosen->name_all = chosen->as_pict;
}

static cm_status set(cm_job *handle, const option_row *row, const char *value) {
  void *member = (char *)&handle->settings + row->offset;
  job *job = &handle->job;
  slice text = slice_of(value), rest = text;
  switch (row->type) {
  case SWITCH:
    if (!slice_is(text, "true") && !slice_is(text, "false"))
      return reject(job, row, "true or false", value);
    *(bool *)member = slice_is(text, "true");
    if (member == &handle->settings.as_pict)
      follow_pict(&handle->settings);
    return CM_OK;
  case CHARACTER:
    if (!slice_next(&rest) || rest.size)
      return reject(job, row, "one character", value);
    break;
  case TEXT:
    break;
  case WHOLE:
    return read_whole(text, row->least, row->most, member)
               ? CM_OK
               : reject(job, row, "a whole number", value);
  case REAL:
    return read_real(text, row, member) ? CM_OK : reject(job, row, "a number", value);
  case BYTES:
    return read_size(value, member) ? CM_OK : reject(job, row, "a size such as 512M or 4G", value);
  case SHARD:
    return read_shard(text, member) ? CM_OK : reject(job, row, "a part such as 1/4 or 4/4", value);
  case KINDS:
    return add_kinds(job->lasting, text, member);
  }
  NEED(value = text_copy(job->lasting, text));
  *(const char **)member = value;
  return CM_OK;
}

cm_status cm_job_set(cm_job *job, const char *option, const char *value) {
  nearest guess = {.wanted = slice_of(option)};
  for (size_t i = 0; i < COUNT_OF(options); i++)
    if (!strcmp(option, options[i].option.name))
      return call_explain(job, set(job, &options[i], value));
  for (size_t i = 0; i < COUNT_OF(options); i++)
    nearest_offer(&guess, options[i].option.name);
  if (guess.best)
    return invalid(&job->job, NOWHERE, "unknown option --%s; did you mean --%s?", option,
                   guess.best);
  return invalid(&job->job, NOWHERE, "unknown option --%s; --help lists the options", option);
}
