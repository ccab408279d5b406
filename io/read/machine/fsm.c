/* The statements of the .fsm language. The file is read twice, so that any name may be used
   above its declaration. */
#include "io/read/machine/fsm.h"

#include "base/limits.h"
#include "io/formats.h"
#include "io/read/machine/set_by_test.h"

static bool at_end(scanner *line) { return scan_end(line) || comment_follows(line); }

static cm_status read_name(const fsm_reader *in, scanner *line, const char *what,
                           const char **name) {
  return read_atom(in->job, in->arena, line, what, name);
}

/* Enters a new name in `names`. It must not be in `rivals` either. */
static cm_status declare(fsm_reader *in, scanner *line, map *names, const map *rivals,
                         const char **name, location *where) {
  *where = scan_location(line);
  TRY(read_name(in, line, "a name", name));
  slice key = slice_of(*name);
  if (map_find(names, key) != NO_INDEX || map_find(rivals, key) != NO_INDEX)
    return invalid(in->job, *where, "'%s' is declared twice; rename or remove one", *name);
  uint32_t index = (uint32_t)names->count;
  return map_intern(names, key, &index);
}

static cm_status read_distinct(fsm_reader *in, scanner *line, const char *what, text_list *list) {
  arena *scratch = arena_child(in->job->arena);
  NEED(scratch);
  map seen = {.arena = scratch};
  do {
    location where = scan_location(line);
    const char *item;
    TRY(read_name(in, line, what, &item));
    uint32_t index = (uint32_t)list->count;
    TRY(map_intern(&seen, slice_of(item), &index));
    if (index != list->count)
      return invalid(in->job, where, "'%s' is listed twice; remove one", item);
    if (list->count == LIMIT_VALUES)
      return refuse(in->job, where, "a list holds at most %s items; keep one of each class",
                    grouped(LIMIT_VALUES).text);
    PUSH(in->arena, *list, item);
  } while (scan_symbol(line, ","));
  arena_free(scratch);
  return CM_OK;
}

static cm_status read_variable(fsm_reader *in, scanner *line) {
  variable data = {0};
  TRY(declare(in, line, &in->variables, &in->counters, &data.name, &data.where));
  PUSH(in->arena, in->machine->variables, data);
  if (in->variables.count > LIMIT_PARAMETERS)
    return refuse(in->job, data.where, "a machine has at most %s variables; split it",
                  grouped(LIMIT_PARAMETERS).text);
  if (!scan_symbol(line, ":"))
    return expected(in->job, line, "':' and the variable's values");
  TRY(fsm_read_range(in, line, &data));
  TRY(data.range ? CM_OK : read_distinct(in, line, "a value", &data.values));
  in->has_ranges |= data.range != NULL;
  in->machine->variables.items[in->variables.count - 1] = data;
  return CM_OK;
}

static cm_status read_counter(fsm_reader *in, scanner *line) {
  counter count = {0};
  TRY(declare(in, line, &in->counters, &in->variables, &count.name, &count.where));
  PUSH(in->arena, in->machine->counters, count);
  if (!scan_symbol(line, "="))
    return expected(in->job, line, "'=' and the counter's first value");
  static const char WANTED[] = "a whole number, true or false";
  scanner start = *line;
  const char *initial;
  TRY(read_name(in, line, WANTED, &initial));
  count.boolean = !slice_to_integer(slice_of(initial), &count.initial);
  if (count.boolean && datum_of(initial).text)
    return expected(in->job, &start, WANTED);
  if (count.boolean)
    count.initial = datum_of(initial).number;
  in->machine->counters.items[in->counters.count - 1] = count;
  return CM_OK;
}

static cm_status read_parameters(fsm_reader *in, scanner *line, text_list *parameters) {
  if (!scan_symbol(line, "(") || scan_symbol(line, ")"))
    return CM_OK;
  TRY(read_distinct(in, line, "a parameter", parameters));
  return scan_symbol(line, ")") ? CM_OK : expected(in->job, line, "',' or ')'");
}

static cm_status read_token(fsm_reader *in, scanner *line) {
  routine token = {0};
  TRY(declare(in, line, &in->tokens, &in->functions, &token.name, &token.where));
  PUSH(in->arena, in->machine->tokens, token);
  return read_parameters(in, line, &in->machine->tokens.items[in->tokens.count - 1].parameters);
}

static cm_status read_function_head(fsm_reader *in, scanner *line) {
  routine function = {0};
  TRY(declare(in, line, &in->functions, &in->tokens, &function.name, &function.where));
  PUSH(in->arena, in->machine->functions, function);
  TRY(read_parameters(in, line, &in->machine->functions.items[in->functions.count - 1].parameters));
  if (!scan_symbol(line, ":"))
    return expected(in->job, line, "':' and the function's calls");
  scan_rest(line);
  return CM_OK;
}

/* Only for a line whose head has been read without an error. */
static cm_status read_function_body(fsm_reader *in, scanner *line) {
  const char *name;
  TRY(read_name(in, line, "a name", &name));
  routine *function = &in->machine->functions.items[map_find(&in->functions, slice_of(name))];
  TRY(read_parameters(in, line, &(text_list){0}));
  scan_symbol(line, ":");
  do {
    call made;
    TRY(fsm_read_call(in, line, function, &made));
    PUSH(in->arena, function->calls, made);
  } while (scan_symbol(line, ","));
  return CM_OK;
}

static cm_status read_requirement(fsm_reader *in, scanner *line) {
  requirement rule = {.where = scan_location(line)};
  TRY(fsm_read_condition(in, line, &rule.condition));
  if (term_reads(rule.condition, TERM_COUNTER))
    return invalid(in->job, rule.where,
                   "'require' is about variables; put a condition on a counter in a guard");
  PUSH(in->arena, in->machine->requirements, rule);
  return CM_OK;
}

static cm_status read_state(fsm_reader *in, scanner *line, uint32_t *index) {
  state named = {.where = scan_location(line)};
  TRY(read_name(in, line, "a state", &named.name));
  uint32_t group = in->groups.count ? map_find(&in->group_names, slice_of(named.name)) : NO_INDEX;
  if (group != NO_INDEX) {
    *index = FIRST_GROUP + group;
    PUSH(in->arena, in->text->group_uses, use_between(named.name, named.where, line->where));
    return CM_OK;
  }
  *index = (uint32_t)in->states.count;
  TRY(map_intern(&in->states, slice_of(named.name), index));
  if (*index < in->machine->states.count)
    return CM_OK;
  if (*index == LIMIT_STATES)
    return refuse(in->job, named.where, "a machine has at most %s states; split it",
                  grouped(LIMIT_STATES).text);
  PUSH(in->arena, in->machine->states, named);
  return CM_OK;
}

static cm_status read_group_head(fsm_reader *in, scanner *line) {
  fsm_group group = {0};
  TRY(declare(in, line, &in->group_names, &in->group_names, &group.name, &group.where));
  PUSH(in->job->arena, in->groups, group);
  if (!scan_symbol(line, ":"))
    return expected(in->job, line,
                    "':' and the states of the group (a single state needs no line)");
  scan_rest(line);
  return CM_OK;
}

static cm_status read_group_members(fsm_reader *in, scanner *line) {
  uint32_t group, member;
  TRY(read_state(in, line, &group));
  scan_symbol(line, ":");
  do {
    TRY(read_state(in, line, &member));
    PUSH(in->job->arena, in->groups.items[group - FIRST_GROUP].members, member);
  } while (scan_symbol(line, ","));
  return CM_OK;
}

static cm_status read_entry(fsm_reader *in, scanner *line) {
  machine *machine = in->machine;
  if (machine->entry_where.line)
    return invalid(in->job, scan_location(line),
                   "line %u already names the entry; to begin elsewhere, use --start",
                   machine->entry_where.line);
  machine->entry_where = scan_location(line);
  return read_state(in, line, &machine->entry);
}

static cm_status read_exits(fsm_reader *in, scanner *line) {
  PUSH(in->arena, in->machine->exit_lines, scan_location(line));
  do {
    uint32_t index;
    TRY(read_state(in, line, &index));
    if (in->groups.count)
      PUSH(in->arena, in->text->exits, fsm_state_name(in, index));
    *(is_group(index) ? &in->groups.items[index - FIRST_GROUP].exit
                      : &in->machine->states.items[index].exit) = true;
  } while (scan_symbol(line, ","));
  return CM_OK;
}

static cm_status read_command(fsm_reader *in, scanner *line, command *next) {
  location where = scan_location(line);
  scanner ahead = *line;
  const char *name;
  *next = (command){0};
  TRY(read_name(in, &ahead, "a call or an update", &name));
  name_use use = use_between(name, where, ahead.where);
  if (!scan_symbol(&ahead, "=")) {
    if (map_find(&in->counters, slice_of(name)) != NO_INDEX && scan_peek(&ahead) != '(')
      return invalid(in->job, where, "an update reads like '%s = %s + 1'", name, name);
    return fsm_read_call(in, line, NULL, &next->call);
  }
  *line = ahead;
  next->counter = map_find(&in->counters, slice_of(name));
  if (map_find(&in->variables, slice_of(name)) != NO_INDEX)
    return invalid(in->job, where,
                   "the variable '%s' keeps its value for a whole test; to change it, declare it "
                   "as a counter",
                   name);
  if (next->counter == NO_INDEX)
    return fsm_unknown_name(in, name, NULL, where);
  PUSH(in->arena, in->text->data_uses, use);
  return fsm_read_expression(in, line, &next->value);
}

static cm_status read_weight(const fsm_reader *in, scanner *line, double *weight) {
  static const char WANTED[] = "a weight from 0 to 1000000000";
  scanner start = *line;
  const char *typed;
  TRY(read_name(in, line, WANTED, &typed));
  bool valid = slice_to_real(slice_of(typed), weight) && *weight >= 0 && *weight <= 1e9;
  return valid ? CM_OK : expected(in->job, &start, WANTED);
}

static cm_status read_transition(fsm_reader *in, scanner *line) {
  transition step = {.weight = 1, .where = scan_location(line)};
  TRY(read_state(in, line, &step.from));
  scan_symbol(line, "->");
  TRY(read_state(in, line, &step.to));
  if (!scan_symbol(line, ":"))
    return expected(in->job, line, "':' and the action");
  TRY(read_name(in, line, "an action", &step.action));
  if (scan_symbol(line, "=>"))
    TRY(read_name(in, line, "an output", &step.output));
  if (scan_symbol(line, "[")) {
    TRY(fsm_read_condition(in, line, &step.guard));
    if (!scan_symbol(line, "]"))
      return expected(in->job, line, "an operator or ']'");
  }
  if (scan_keyword(line, "when"))
    TRY(read_name(in, line, "a condition in quotes", &step.condition));
  for (bool more = scan_symbol(line, "/"); more; more = scan_symbol(line, ",")) {
    command next;
    TRY(read_command(in, line, &next));
    PUSH(in->arena, step.commands, next);
  }
  if (scan_symbol(line, "@"))
    TRY(read_weight(in, line, &step.weight));
  if (in->machine->transitions.count == LIMIT_TRANSITIONS)
    return refuse(in->job, step.where, "a machine has at most %s transitions; split it",
                  grouped(LIMIT_TRANSITIONS).text);
  PUSH(in->arena, in->machine->transitions, step);
  return CM_OK;
}

typedef enum pass { PASS_DECLARE, PASS_USE, PASSES } pass;
typedef cm_status statement_reader(fsm_reader *in, scanner *line);

static const struct statement {
  const char *keyword;
  statement_reader *read[PASSES];
} STATEMENTS[] =
    {
        {"variable", {[PASS_DECLARE] = read_variable}},
        {"counter", {[PASS_DECLARE] = read_counter}},
        {"token", {[PASS_DECLARE] = read_token}},
        {"function", {[PASS_DECLARE] = read_function_head, [PASS_USE] = read_function_body}},
        {"state", {[PASS_DECLARE] = read_group_head, [PASS_USE] = read_group_members}},
        {"require", {[PASS_USE] = read_requirement}},
        {"entry", {[PASS_USE] = read_entry}},
        {"exit", {[PASS_USE] = read_exits}},
},
  TRANSITION = {NULL, {[PASS_USE] = read_transition}};

/* A line, past its keyword. `kind` is NULL once it has had an error. */
typedef struct statement_line {
  const struct statement *kind;
  scanner text;
} statement_line;

static cm_status classify(const fsm_reader *in, statement_line *line) {
  scanner ahead = line->text;
  const char *first;
  TRY(read_atom(in->job, in->job->arena, &ahead, "a keyword or a transition", &first));
  if (scan_symbol(&ahead, "->")) {
    line->kind = &TRANSITION;
    return CM_OK;
  }
  nearest guess = {.wanted = slice_of(first)};
  for (size_t i = 0; i < COUNT_OF(STATEMENTS); i++) {
    line->kind = &STATEMENTS[i];
    if (scan_keyword(&line->text, line->kind->keyword))
      return CM_OK;
    nearest_offer(&guess, line->kind->keyword);
  }
  if (guess.best)
    return invalid(in->job, scan_location(&line->text), "'%s' starts no statement%s", first,
                   nearest_hint(in->job->arena, &guess));
  return expected(in->job, &ahead,
                  "'->', as in 'from -> to: action' (quote a name of several words)");
}

static cm_status read_statement(fsm_reader *in, statement_line *line, pass now) {
  if (now == PASS_DECLARE)
    TRY(classify(in, line));
  if (!line->kind || !line->kind->read[now])
    return CM_OK;
  scanner text = line->text;
  TRY(line->kind->read[now](in, &text));
  return at_end(&text)
             ? CM_OK
             : expected(in->job, &text, "the end of the line (quote a name that is not one word)");
}

static cm_status read_statements(fsm_reader *in, const source *file) {
  LIST(statement_line) lines = {0};
  for (scanner rest = scanner_of(file), text; scanner_line(&rest, &text);)
    if (!at_end(&text))
      PUSH(in->job->arena, lines, (statement_line){.text = text});
  size_t errors = 0;
  for (pass now = 0; now < PASSES; now++) {
    for (size_t i = 0; i < lines.count && errors < LIMIT_ERRORS; i++) {
      TRY(progress_at_turn(in->job, "reading the model", i));
      cm_status status = read_statement(in, &lines.items[i], now);
      if (status != CM_INVALID) {
        TRY(status);
        continue;
      }
      lines.items[i].kind = NULL;
      errors++;
    }
  }
  return errors ? CM_INVALID : CM_OK;
}

cm_status read_fsm(job *job, const settings *settings, bool on_disk, model *model) {
  (void)on_disk;
  machine *machine = &model->machine;
  fsm_reader in = {job, model->arena, arena_child(job->arena), .machine = machine};
  NEED(in.trees);
  ALLOC(in.arena, in.text, 1);
  machine->text = in.text;
  in.states = in.variables = in.counters = in.tokens = in.functions = in.group_names =
      (map){.arena = job->arena};
  machine->entry = NO_INDEX;
  model->kind = CM_MACHINE;
  TRY(read_statements(&in, model->source));
  machine_settle_outputs(machine);
  TRY(in.has_ranges ? fsm_sample_ranges(&in) : CM_OK);
  TRY(leave_to_tests(job, in.arena, settings->set_by_test, FSM_OPERATORS, machine));
  return in.groups.count ? fsm_expand_groups(&in) : CM_OK;
}
