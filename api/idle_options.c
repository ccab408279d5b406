#include "api/idle_options.h"

#include "api/options.h"

static bool some_strategy_uses(unsigned kinds, const char *name) {
  for (size_t i = 0; strategy_at(i); i++)
    if (strategy_at(i)->choice.kinds & kinds && lists_option(strategy_at(i)->options, name))
      return true;
  return false;
}

static bool only_other_readers_use(const model *model, const char *name) {
  bool listed = false;
  for (size_t i = 0; model_format_at(i); i++) {
    const model_format_row *format = model_format_at(i);
    if (!lists_option(format->options, name))
      continue;
    if (!strcmp(format->choice.name, model->format))
      return false;
    listed = true;
  }
  return listed;
}

static bool kind_ignores(const option_row *row, const char *command, cm_kind kind) {
  if (row->checked_for && !strcmp(command, "check"))
    return !(row->checked_for & kind);
  return some_strategy_uses(ANY_KIND, row->option.name) &&
         !some_strategy_uses(kind, row->option.name);
}

/* Some strategy uses it, but it does not bear on which tests are valid, as `count` would show. */
static bool only_makes_suites(const option_row *row) {
  return some_strategy_uses(ANY_KIND, row->option.name) &&
         !lists_option(row->option.commands, "count");
}

static bool strategy_ignores(const option_row *row, const char *command,
                             const strategy_row *strategy) {
  /* What `check` uses without a strategy, `coverage` measures under any. */
  if (row->checked_for && !strcmp(command, "coverage"))
    return false;
  return some_strategy_uses(ANY_KIND, row->option.name) &&
         !lists_option(strategy->options, row->option.name);
}

static void warn_idle(const request *request, const option_row *row, const char *how,
                      const char *what) {
  warn(request->job, "idle-option", NOWHERE, "--%s does nothing %s%s", row->option.name, how, what);
}

static void warn_if_idle(const request *request, const option_row *row, const char *command,
                         const strategy_row *strategy) {
  const settings *settings = request->settings;
  const model *model = request->model;
  if (option_is_changed(settings, row->serves))
    return;
  bool given_tests = settings->suite && strcmp(command, "compare") != 0;
  if (only_other_readers_use(model, row->option.name))
    warn_idle(request, row, "for a model in the format ", model->format);
  else if (kind_ignores(row, command, model->kind))
    warn_idle(request, row, "for ", kind_of(model)->name);
  else if (given_tests && only_makes_suites(row))
    warn_idle(request, row, "with --", "suite");
  else if (strategy && !settings->suite && strategy_ignores(row, command, strategy))
    warn_idle(request, row, "under --strategy ", strategy->choice.name);
  else if (option_is_changed(settings, row->yields_to))
    warn_idle(request, row, "with --", row->yields_to);
  else if (row->needs && !option_is_changed(settings, row->needs))
    warn_idle(request, row, "without --", row->needs);
}

void warn_of_idle_options(const request *request, const char *command,
                          const strategy_row *strategy) {
  const option_row *row;
  for (size_t i = 0; (row = option_at(i)); i++)
    if (request->settings->changed >> i & 1 && lists_option(row->option.commands, command))
      warn_if_idle(request, row, command, strategy);
}

void warn_of_idle_format_options(const request *request, const suite_format_row *format) {
  for (size_t i = 0; option_at(i); i++) {
    const char *name = option_at(i)->option.name;
    bool listed = false;
    for (size_t f = 0; request->settings->changed >> i & 1 && suite_format_at(f); f++)
      listed |= lists_option(suite_format_at(f)->options, name);
    if (listed && !lists_option(format->options, name))
      warn_idle(request, option_at(i), "with --format ", format->choice.name);
  }
}
