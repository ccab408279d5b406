#include "api/options.h"

#include <inttypes.h>

#include "api/call.h"
#include "base/limits.h"

#define AT(member) .offset = offsetof(settings, member)
#define WITH_DEFAULT(usual, name, value, help, commands) \
  {name, value, help " (" usual ")", commands}, usual
#define READING \
  "generate count check compare coverage trace reduce evaluate diff run scaffold convert"
#define WORKING "generate count check compare coverage trace reduce run scaffold"
#define MAKING "generate compare trace run scaffold"

// clang-format off
static const option_row options[] = {
  {{"strategy", "NAME", "how to choose the tests", "generate coverage trace reduce run scaffold"},
   .type = OPTION_TEXT, AT(strategy)},
  {{"format", "NAME", "how to write the result",
    "generate count check compare coverage trace reduce evaluate diff convert"},
   .type = OPTION_TEXT, AT(format)},
  {{"strength", "N", "the size of the tuples to cover (2)", MAKING " coverage check reduce"},
   .type = OPTION_WHOLE, AT(strength), 1, LIMIT_PARAMETERS, .checked_for = CM_PARAMS},
  {{"limit", "N", "at most N tests, the most useful first; for diff, N differences",
    "generate trace diff run scaffold"},
   .type = OPTION_WHOLE, AT(limit), 1, INT64_MAX},
  {{"keep", "SUITE", "keep this suite's valid tests, and add what is missing", MAKING},
   .type = OPTION_TEXT, AT(keep)},
  {WITH_DEFAULT("1", "effort", "N", "search N times as long for a smaller suite; 0 for no search",
    MAKING " count check coverage reduce diff"),
   OPTION_REAL, AT(effort), 0, 1000000000, .yields_to = "time"},
  {{"time", "SECONDS", "search this long, and say which --effort repeats the result", MAKING},
   .usual = "0", .type = OPTION_REAL, AT(time), 0, 100000000},
  {WITH_DEFAULT("0", "seed", "N", "another seed gives another suite", MAKING " reduce"),
   OPTION_WHOLE, AT(seed), 0, INT64_MAX, .serves = "isolate"},
  {{"shard", "I/N", "only the I-th of N even parts", "generate count run"},
   .usual = "1/1", .type = OPTION_SHARD, AT(shard)},
  {{"joined", NULL, "leave the header to the first shard, so that the parts join", "generate"},
   .type = OPTION_SWITCH, AT(joined), .needs = "shard"},
  {{"only", "IDS", "only these tests, as in 3,7,10-12", "generate run scaffold"},
   .type = OPTION_TEXT, AT(only)},
  {{"start", "STATE", "start the tests in this state", WORKING " diff"},
   .type = OPTION_TEXT, AT(start)},
  {{"max-length", "N", "the most transitions in a test (10 for tours)", WORKING},
   .type = OPTION_WHOLE, AT(max_length), 1, 1000000},
  {WITH_DEFAULT("1", "max-repeat", "N", "how often a tour may take one transition", WORKING),
   OPTION_WHOLE, AT(max_repeat), 1, 1000000},
  {WITH_DEFAULT("0", "extra-states", "N", "the states that a system may have beyond the model's",
    MAKING " coverage reduce"),
   OPTION_WHOLE, AT(extra_states), 0, 64},
  {{"data-from", "COMMAND", "take the tours' data from this PICT-like program", MAKING},
   .type = OPTION_TEXT, AT(data_from)},
  {{"all-rules", NULL, "list excluded and absorbed rules too", "generate"},
   .type = OPTION_SWITCH, AT(all_rules)},
  {{"all-causes", NULL, "in text, describe every cause; in jsonl, add ranges and comparisons",
    "generate evaluate"},
   .type = OPTION_SWITCH, AT(all_causes)},
  {{"explain", NULL, "say which faults each test is there for", "generate"},
   .type = OPTION_SWITCH, AT(explain)},
  {{"other-columns", NULL, "with --keep, carry over the columns that are not in the model", "generate"},
   .type = OPTION_SWITCH, AT(other_columns)},
  {{"highlight", "ID", "in dot, the tour to mark", "generate"},
   .type = OPTION_WHOLE, AT(highlight), 1, INT64_MAX},
  {{"for", "KIND", "pytest, cmocka or junit", "scaffold"},
   .type = OPTION_TEXT, AT(framework)},
  {{"matrix", "FILE", "in place of MODEL and SUITE, a CSV of tests against requirements", "reduce"},
   .type = OPTION_TEXT, AT(matrix)},
  {WITH_DEFAULT("exact", "method", "NAME", "exact, or a baseline: greedy, gre or hgs", "reduce"),
   OPTION_TEXT, AT(method)},
  {{"strategies", "NAMES", "only these, as in mcdc,mutation", "compare"},
   .type = OPTION_TEXT, AT(strategies)},
  {{"seeds", "N", "repeat with the seeds 1 to N", "compare"},
   .type = OPTION_WHOLE, AT(seeds), 1, 10000},
  {{"with", "NAME=COMMAND", "a program that prints a suite for {model}; may be repeated", "compare"},
   .type = OPTION_TEXTS, AT(generators)},
  {{"suite", "FILE", "take tests from this file", "run compare diff"},
   .type = OPTION_TEXTS, AT(suites)},
  {WITH_DEFAULT("1", "jobs", "N", "run N tests at once", "run"),
   OPTION_WHOLE, AT(jobs), 1, LIMIT_THREADS},
  {{"timeout", "SECONDS", "end a command, and all that it started, after this long", "run compare"},
   .type = OPTION_REAL, AT(timeout), 0, 100000000},
  {{"fail-fast", NULL, "stop at the first failure", "run"},
   .type = OPTION_SWITCH, AT(fail_fast)},
  {{"isolate", NULL, "find the smallest cause of each failure", "run"},
   .type = OPTION_SWITCH, AT(isolate)},
  {{"junit", "FILE", "write a JUnit XML report", "run"},
   .type = OPTION_TEXT, AT(junit)},
  {{"html", "FILE", "write an HTML report", "run"},
   .type = OPTION_TEXT, AT(html)},
  {{"allow", "KIND", "treat this kind of warning as a note; may be repeated",
    WORKING " evaluate diff convert"},
   .type = OPTION_KINDS, AT(allow)},
  {{"from", "NAME", "the model's format, where its extension does not tell", READING " serve"},
   .type = OPTION_TEXT, AT(from)},
  {{"encoding", "NAME", "for a file that is neither UTF-8 nor marked by a BOM", READING " serve"},
   .type = OPTION_TEXT, AT(encoding)},
  {{"diagram", "N", "which of a file's state diagrams to read (1)", READING},
   .type = OPTION_WHOLE, AT(diagram), 1, INT32_MAX},
  {{"set-by-test", "NAMES", "machines: counters that the test code sets, so tours may assume them",
    READING},
   .type = OPTION_TEXT, AT(set_by_test)},
  {{"decision", "NAME", "DMN models: test this decision, with those that it needs as inputs", READING},
   .type = OPTION_TEXT, AT(decision)},
  {{"case-sensitive", NULL, "PICT models: letter case tells names apart", READING},
   .type = OPTION_SWITCH, AT(case_sensitive)},
  {WITH_DEFAULT(",", "value-separator", "C", "PICT models: between values", READING),
   OPTION_CHARACTER, AT(value_separator)},
  {WITH_DEFAULT("|", "alias-separator", "C", "PICT models: between aliases", READING),
   OPTION_CHARACTER, AT(alias_separator)},
  {WITH_DEFAULT("~", "negative-prefix", "C", "PICT models: before a negative value", READING),
   OPTION_CHARACTER, AT(negative_prefix)},
  {{"as-pict", NULL, "PICT's leniency, with models and seed rows", "pict"},
   .type = OPTION_SWITCH, AT(as_pict)},
  {{"verbose", NULL, "show each phase's time, work and result, and more messages", WORKING " evaluate diff"},
   .type = OPTION_SWITCH, AT(verbose)},
  {{"threads", "N", "how many threads to use (all usable cores)", WORKING " evaluate"},
   .type = OPTION_WHOLE, AT(threads), 1, LIMIT_THREADS},
  {{"memory", "SIZE", "the most memory to use, as in 512M or 4G (3/4 of what there is)",
    WORKING " evaluate diff convert"},
   .type = OPTION_BYTES, AT(memory)},
};
// clang-format on

_Static_assert(COUNT_OF(options) <= 64, "settings.changed has a bit for each");

const option_row *option_at(size_t index) {
  return index < COUNT_OF(options) ? &options[index] : NULL;
}

/* A row starts with its option. */
const cm_option *cm_option_at(size_t index) { return (const cm_option *)option_at(index); }

static size_t find_option(const char *name) {
  size_t index = 0;
  while (index < COUNT_OF(options) && strcmp(name, options[index].option.name) != 0)
    index++;
  return index;
}

bool option_is_changed(const settings *settings, const char *name) {
  return name && settings->changed >> find_option(name) & 1;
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

/* Sets the member and returns NULL, or else says what the option takes. Text is not copied. */
static const char *parse(const option_row *row, const char *value, settings *settings) {
  void *member = (char *)settings + row->offset;
  slice text = slice_of(value), rest = text;
  switch (row->type) {
  case OPTION_SWITCH:
    if (!slice_is(text, "true") && !slice_is(text, "false"))
      return "true or false";
    *(bool *)member = slice_is(text, "true");
    /* Kernels know nothing of PICT, so they get its ways one by one. */
    if (member == &settings->as_pict)
      settings->exact_strength = settings->count_tuples = settings->name_all = settings->as_pict;
    return NULL;
  case OPTION_WHOLE:
    return read_whole(text, row->least, row->most, member) ? NULL : "a whole number";
  case OPTION_REAL:
    return read_real(text, row, member) ? NULL : "a number";
  case OPTION_BYTES:
    return read_size(value, member) ? NULL : "a size such as 512M or 4G";
  case OPTION_TEXTS:
    if (member == &settings->suites)
      settings->suite = value;
    return NULL;
  case OPTION_SHARD:
    return read_shard(text, member) ? NULL : "a part such as 1/4 or 4/4";
  default:
    if (row->type == OPTION_CHARACTER && (!slice_next(&rest) || rest.size))
      return "one character";
    *(const char **)member = value;
    return NULL;
  }
}

settings default_settings(void) {
  settings usual = {.limit = UINT64_MAX};
  for (const option_row *row = options; row < options + COUNT_OF(options); row++)
    if (row->usual)
      parse(row, row->usual, &usual);
  return usual;
}

static cm_status allow_kinds(job *job, slice text, text_list *allowed) {
  for (slice each; slice_split(&text, ',', &each);) {
    nearest guess = {.wanted = slice_trim(each)};
    const char *name;
    NEED(name = text_copy(job->lasting, guess.wanted));
    if (!message_kind_at(message_kind_index(name))) {
      for (size_t i = 0; message_kind_at(i); i++)
        nearest_offer(&guess, message_kind_at(i));
      return invalid(job, NOWHERE, "--allow: '%s' is no kind of warning%s", name,
                     guess.best ? nearest_hint(job->lasting, &guess)
                                : "; the kind stands in brackets after each warning");
    }
    PUSH(job->lasting, *allowed, name);
  }
  return CM_OK;
}

static cm_status set(job *job, size_t index, const char *value, settings *settings) {
  const option_row *row = &options[index];
  if (row->type == OPTION_KINDS)
    return allow_kinds(job, slice_of(value), &settings->allow);
  if (row->type == OPTION_TEXT || row->type == OPTION_TEXTS || row->type == OPTION_CHARACTER)
    NEED(value = text_copy(job->lasting, slice_of(value)));
  if (row->type == OPTION_TEXTS)
    PUSH(job->lasting, *(text_list *)((char *)settings + row->offset), value);
  const char *wanted = parse(row, value, settings), *name = row->option.name;
  if (wanted && !row->most)
    return invalid(job, NOWHERE, "--%s takes %s, not '%s'", name, wanted, value);
  if (wanted && row->most >= INT64_MAX)
    return invalid(job, NOWHERE, "--%s takes %s from %" PRIu64 " up, not '%s'", name, wanted,
                   row->least, value);
  if (wanted)
    return invalid(job, NOWHERE, "--%s takes %s from %" PRIu64 " to %s, not '%s'", name, wanted,
                   row->least, grouped(row->most).text, value);
  const char *usual = row->type == OPTION_SWITCH ? "false" : row->usual;
  /* A script that shards by a variable may come to 1/1, and still means to shard. */
  bool changed = !usual || strcmp(value, usual) != 0 || row->type == OPTION_SHARD;
  settings->changed = (settings->changed & ~(UINT64_C(1) << index)) | (uint64_t)changed << index;
  return CM_OK;
}

cm_status cm_job_set(cm_job *job, const char *option, const char *value) {
  size_t index = find_option(option);
  if (index < COUNT_OF(options))
    return call_explain(job, set(&job->job, index, value, &job->settings));
  nearest guess = {.wanted = slice_of(option)};
  for (size_t i = 0; i < COUNT_OF(options); i++)
    nearest_offer(&guess, options[i].option.name);
  if (guess.best)
    return invalid(&job->job, NOWHERE, "unknown option --%s; did you mean --%s?", option,
                   guess.best);
  return invalid(&job->job, NOWHERE, "unknown option --%s; --help lists the options", option);
}
