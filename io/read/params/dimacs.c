/* DIMACS CNF. Each variable is a parameter with the values 0 and 1, named by a comment such as
   `c 7 USB` as feature-model tools write them, or else by its number. */
#include "base/limits.h"
#include "io/formats.h"
#include "io/read/params/declare.h"

typedef struct header {
  int64_t variables, clauses;
  location where;
} header;

static bool is_comment(scanner line) { return (scan_peek(&line) | 0x20) == 'c'; }

static cm_status read_header(job *job, scanner *file, header *read) {
  for (scanner line; scanner_line(file, &line);) {
    if (scan_end(&line) || is_comment(line))
      continue;
    read->where = scan_location(&line);
    if (!scan_keyword(&line, "p") || !scan_keyword(&line, "cnf") ||
        !scan_integer(&line, &read->variables) || !scan_integer(&line, &read->clauses) ||
        !scan_end(&line) || read->variables < 0 || read->clauses < 0)
      return invalid(job, read->where, "expected the line 'p cnf VARIABLES CLAUSES'");
    if (read->variables > LIMIT_PARAMETERS)
      return refuse(job, read->where, "a model may have at most %s variables; split it",
                    grouped(LIMIT_PARAMETERS).text);
    return CM_OK;
  }
  return invalid(job, ((location){.source = file->where.source}),
                 "the line 'p cnf VARIABLES CLAUSES' is missing");
}

typedef struct naming {
  slice name;
  location where;
} naming;

/* Kconfig's tools put a type after the name, and a `$` after a variable that they made up. */
static slice name_in_comment(scanner *line) {
  static const char *const types[] = {"bool", "nonbool", "tristate"};
  scan_symbol(line, "$");
  slice all = scan_rest(line), rest = all, name, type;
  if (slice_split(&rest, ' ', &name) && slice_split(&rest, ' ', &type))
    for (size_t t = 0; t < COUNT_OF(types); t++)
      if (slice_is(type, types[t]))
        return name;
  return all;
}

static void find_names(scanner file, const header *sizes, naming *names) {
  for (scanner line; scanner_line(&file, &line);) {
    location where = scan_location(&line);
    int64_t number;
    if (scan_keyword(&line, "c") && scan_integer(&line, &number) && number >= 1 &&
        number <= sizes->variables)
      names[number - 1] = (naming){name_in_comment(&line), where};
  }
}

static cm_status declare_variables(declarations *declared, const header *sizes) {
  naming *names;
  ALLOC(declared->scratch, names, (size_t)sizes->variables);
  find_names(scanner_of(declared->source), sizes, names);
  for (size_t v = 0; v < (size_t)sizes->variables; v++) {
    const char *name = names[v].name.size ? text_copy(declared->scratch, names[v].name)
                                          : text_format(declared->scratch, "%zu", v + 1);
    for (uint32_t taken = 0; taken != NO_INDEX;) {
      NEED(name);
      TRY(find_parameter(declared, slice_of(name), &taken));
      if (taken != NO_INDEX)
        name = text_format(declared->scratch, "%s#%zu", name, v + 1);
    }
    location where = names[v].name.size ? names[v].where : sizes->where;
    TRY(declare_parameter(declared, slice_of(name), where));
    TRY(declare_value(declared, slice_of("0"), false));
    TRY(declare_value(declared, slice_of("1"), false));
  }
  return declare_end_of_parameters(declared);
}

typedef struct open_clause {
  wire_list literals;
  location where;
  bool *has; /* for each wire */
} open_clause;

/* Clauses that a tool has multiplied out repeat their literals, or have both signs of one. */
static cm_status add_literal(arena *scratch, open_clause *clause, wire literal) {
  if (clause->has[wire_not(literal)])
    literal = WIRE_TRUE;
  if (!clause->has[literal])
    PUSH(scratch, clause->literals, literal);
  clause->has[literal] = true;
  return CM_OK;
}

static cm_status end_clause(declarations *declared, open_clause *clause) {
  for (size_t i = 0; i < clause->literals.count; i++)
    clause->has[clause->literals.items[i]] = false;
  wire holds = circuit_fold(&declared->model->logic, GATE_OR, clause->literals.items,
                            clause->literals.count);
  clause->literals.count = 0;
  return declare_constraint(declared, holds, (slice){0}, clause->where);
}

static cm_status read_literals(declarations *declared, scanner line, open_clause *clause) {
  int64_t variables = (int64_t)declared->model->parameters.count, literal;
  while (!scan_end(&line)) {
    location where = scan_location(&line);
    if (!scan_integer(&line, &literal))
      return expected(declared->job, &line, "a variable's number, or the 0 that ends a clause");
    if (literal < -variables || literal > variables)
      return invalid(declared->job, where, "the 'p cnf' line declares only %s variable%s",
                     grouped(variables).text, plural(variables));
    if (!clause->literals.count)
      clause->where = where;
    if (literal)
      TRY(add_literal(
          declared->scratch, clause,
          params_holds(declared->model, (literal < 0 ? -literal : literal) - 1, literal > 0)));
    else
      TRY(end_clause(declared, clause));
  }
  return CM_OK;
}

static cm_status read_clauses(declarations *declared, scanner file, const header *sizes) {
  open_clause clause = {0};
  ALLOC(declared->scratch, clause.has, 2 * declared->model->logic.gates.count);
  /* SATLIB's files end with "%" and a stray 0. */
  for (scanner line; scanner_line(&file, &line) && scan_peek(&line) != '%';)
    if (!is_comment(line))
      TRY(read_on(declared, read_literals(declared, line, &clause)));
  if (clause.literals.count)
    TRY(end_clause(declared, &clause));
  size_t found = declared->model->constraints.count;
  if (!declared->errors && found != (size_t)sizes->clauses)
    return invalid(declared->job, sizes->where,
                   "the file has %s clause%s, not %s; if it is complete, correct this line",
                   grouped(found).text, plural(found), grouped(sizes->clauses).text);
  return CM_OK;
}

cm_status read_dimacs(job *job, const settings *settings, bool on_disk, model *model) {
  (void)settings, (void)on_disk;
  declarations declared;
  TRY(declare_model(job, model, true, &declared));
  scanner file = scanner_of(model->source);
  header sizes;
  TRY(read_header(job, &file, &sizes));
  TRY(declare_variables(&declared, &sizes));
  TRY(read_clauses(&declared, file, &sizes));
  return declare_end(&declared);
}
