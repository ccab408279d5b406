#include "cli/pict_options.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char USAGE[] =
    "Usage: pict MODEL [OPTIONS]\n"
    "\n"
    "Writes a covering array for MODEL. This is casemill, with PICT's command line.\n"
    "\n"
    "  /o:N, /o:max       the size of the combinations to cover (2)\n"
    "  /d:C               the character between values (,)\n"
    "  /a:C               the character between aliases (|)\n"
    "  /n:C               the character before a negative value (~)\n"
    "  /e:FILE            start from the rows of this file\n"
    "  /r, /r:N           another suite, by a random seed or by this one\n"
    "  /f:text, /f:json   the format of the output (text)\n"
    "  /c                 tell upper from lower case\n"
    "  /s                 statistics in place of the rows\n"
    "\n"
    "An option may start with - in place of /. Also, as in 'casemill generate':\n"
    "  --encoding NAME, --effort N, --time SECONDS, --threads N, --memory SIZE\n";

/* The largest strength that the library takes; it cuts one down to what a model has. */
enum { LARGEST_ORDER = 100000, SEED_VALUES = 1 << 16 };

/* As PICT reads a number: cut to a whole one, and 0 for anything else. */
static unsigned long lenient_number(const char *text) {
  char *end;
  double number = strtod(text, &end);
  return !*end && number >= 1 && number <= INT32_MAX ? (unsigned long)number : 0;
}

static bool set_text(cm_job *job, const char *option, const char *value) {
  return value && cm_job_set(job, option, value) == CM_OK;
}

static bool set_number(cm_job *job, const char *option, unsigned long number) {
  char text[24];
  snprintf(text, sizeof text, "%lu", number);
  return set_text(job, option, text);
}

static bool set_order(cm_job *job, const char *value) {
  if (!strcmp(value, "max"))
    return set_number(job, "strength", LARGEST_ORDER);
  unsigned long order = lenient_number(value);
  return order && set_number(job, "strength", order < LARGEST_ORDER ? order : LARGEST_ORDER - 1);
}

static bool set_separator(cm_job *job, const char *option, const char *value) {
  return set_text(job, option,
                  !strcmp(value, "space") ? " "
                  : !strcmp(value, "tab") ? "\t"
                                          : value);
}

static bool set_seed(cm_job *job, pict_options *options, unsigned long seed) {
  options->randomized = true;
  options->seed = (unsigned)(seed % SEED_VALUES);
  return set_number(job, "seed", options->seed);
}

/* /v, /p and /x are PICT's hidden options. Its shortcuts are not needed here. */
static bool set_switch(cm_job *job, pict_options *options, int letter) {
  if (letter == 'c')
    return set_text(job, "case-sensitive", "true");
  if (letter == 'r')
    return set_seed(job, options, (unsigned long)time(NULL));
  options->statistics |= letter == 's';
  return strchr("svpx", letter);
}

static bool set_with_value(cm_job *job, pict_options *options, int letter, const char *value) {
  switch (letter) {
  case 'o':
    return set_order(job, value);
  case 'd':
    return set_separator(job, "value-separator", value);
  case 'a':
    return set_separator(job, "alias-separator", value);
  case 'n':
    return set_text(job, "negative-prefix", options->negative_prefix = value);
  case 'e':
    return set_text(job, "keep", options->seed_rows = value);
  case 'r':
    return set_seed(job, options, lenient_number(value));
  case 'f':
    options->json = !strcmp(value, "json");
    return options->json || !strcmp(value, "text");
  default:
    return letter == 'x';
  }
}

static bool set_option(cm_job *job, pict_options *options, const char *typed) {
  if (!typed[0] || !strchr("/-", typed[0]) || !typed[1])
    return false;
  int letter = tolower((unsigned char)typed[1]);
  if (!typed[2])
    return set_switch(job, options, letter);
  return typed[2] == ':' && typed[3] && set_with_value(job, options, letter, typed + 3);
}

static bool is_own_option(const char *typed) {
  static const char *const own[] = {"--encoding", "--effort", "--time", "--threads", "--memory"};
  for (size_t i = 0; i < sizeof own / sizeof *own; i++)
    if (!strcmp(typed, own[i]))
      return true;
  return false;
}

static bool asks_for_help(const char *typed) {
  return !strcmp(typed, "/?") || !strcmp(typed, "-?") || !strcmp(typed, "--help");
}

bool pict_read_options(int count, char **arguments, cm_job *job, pict_options *options) {
  if (count < 1 || asks_for_help(arguments[0])) {
    fputs(USAGE, stdout);
    return false;
  }
  *options = (pict_options){.model = arguments[0], .negative_prefix = "~"};
  bool given[UINT8_MAX + 1] = {false};
  for (int i = 1; i < count; i++) {
    const char *typed = arguments[i];
    bool own = is_own_option(typed);
    if (own ? !set_text(job, typed + 2, arguments[++i]) : !set_option(job, options, typed)) {
      fprintf(stderr, "Input Error: %s: %s\n", own ? "Bad value for option" : "Unknown option",
              typed);
      return false;
    }
    int letter = tolower((unsigned char)typed[1]);
    if (given[letter] && !own) {
      fprintf(stderr, "Input Error: Option '%c' was provided more than once\n", letter);
      return false;
    }
    given[letter] = true;
  }
  return set_text(job, "from", "pict") && set_text(job, "as-pict", "true");
}
