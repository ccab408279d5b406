/* The lines that state relations, quantities, masks, constraints and tests. */
#include "io/read/spec/ceg/draft.h"
#include "io/syntax/ceg_words.h"

/* The statement being read. */
typedef struct opening {
  const char *label; /* or NULL */
  location where;
  scanner start; /* after the label */
  size_t first_reference;
  bool is_else;
} opening;

/* Labels such as R[1] and the names of tests tell results apart, so no two may be the same. */
static cm_status claim_label(spec_draft *file, const char *label, location where) {
  uint32_t line = map_find(&file->labels, slice_of(label));
  if (line != NO_INDEX)
    return invalid(file->job, where, "%s is on line %u already; give this one another name", label,
                   line);
  line = where.line;
  return map_intern(&file->labels, slice_of(label), &line);
}

static cm_status read_label(spec_draft *file, scanner *line, opening *head) {
  short_text label;
  slice requirement;
  if (scan_label(line, &requirement)) {
    NEED(head->label = text_copy(file->kept, requirement));
    return CM_OK;
  }
  if (!scan_numbered(line, "RY", &label))
    return CM_OK;
  if (!scan_symbol(line, ":"))
    return expected(file->job, line, "':' after the label");
  NEED(head->label = text_copy(file->kept, slice_of(label.text)));
  return claim_label(file, head->label, head->where);
}

static cm_status add_statement(spec_draft *file, const opening *head, statement_kind kind,
                               size_t index, const expression *root) {
  reference_span references = {head->first_reference, file->references.count};
  PUSH(file->scratch, file->statements,
       (spec_statement){kind, (uint32_t)index, root, references,
                        head->is_else ? file->last_relation : NO_INDEX});
  return CM_OK;
}

static const char *kind_with_article(const symbol *named) {
  static const char *const kinds[] = {"a cause", "an input",  "an effect",
                                      "a node",  "an output", "a let"};
  return kinds[named->kind];
}

/* A name that a `let` sets has no other setter, and one line sets a name once. */
static cm_status check_new_setter(spec_draft *file, const symbol *named, location where) {
  if (named->setters.count == 0)
    return CM_OK;
  const spec_statement *own = &file->statements.items[file->statements.count - 1];
  const setter *last = &named->setters.items[named->setters.count - 1];
  const spec_statement *other = &file->statements.items[last->statement];
  if (other == own)
    return invalid(file->job, where, "'%s' is listed twice; remove one", named->name);
  if (own->kind != STATEMENT_LET && other->kind != STATEMENT_LET)
    return CM_OK;
  return invalid(file->job, where,
                 "'%s' is set on line %u already, and a let must be all that sets it", named->name,
                 last->value->where.line);
}

/* Makes the last statement a setter of the name, and reads "= value" if that takes one. */
static cm_status read_setter(spec_draft *file, scanner *line, symbol *named, location where,
                             const char **value_text) {
  setter added = {(uint32_t)file->statements.count - 1, .references.first = file->references.count};
  TRY(check_new_setter(file, named, where));
  *value_text = "";
  if (named->broken)
    return CM_INVALID;
  if (is_target(named) && scan_peek(line) == '=')
    return invalid(file->job, where,
                   "'%s' is %s, which holds or not; for a value, declare it as an output",
                   named->name, kind_with_article(named));
  if (!is_target(named)) {
    expression *value;
    if (!scan_symbol(line, "="))
      return expected(file->job, line, "'=' and its value");
    scanner start = *line;
    TRY(read_assigned(file, line, named, &value));
    NEED(*value_text = one_line_copy(file->kept, scanner_between(&start, line)));
    added.value = value;
  }
  added.references.end = file->references.count;
  PUSH(file->scratch, named->setters, added);
  return CM_OK;
}

/* Gives the last statement to each name of a list. */
static cm_status read_targets(spec_draft *file, scanner *line, bool outputs, relation *written) {
  do {
    location where = scan_location(line);
    uint32_t index;
    const char *value;
    TRY(read_symbol(file, line, outputs ? "an effect, a node or an output" : "an effect or a node",
                    &index));
    symbol *named = &file->symbols.items[index];
    if (!is_target(named) && !(outputs && named->kind == SYMBOL_OUTPUT))
      return invalid(file->job, where, "'%s' is %s; only %s", named->name, kind_with_article(named),
                     outputs ? "an effect, a node or an output can be set"
                             : "an effect or a node can be masked");
    TRY(read_setter(file, line, named, where, &value));
    PUSH(file->kept, written->targets, named->name);
    while ((*value || written->values.count) && written->values.count < written->targets.count)
      PUSH(file->kept, written->values,
           written->values.count + 1 == written->targets.count ? value : "");
  } while (scan_symbol(line, ",") || scan_keyword(line, "and"));
  return CM_OK;
}

static cm_status finish_text(spec_draft *file, const opening *head, scanner *line,
                             const char **text) {
  NEED(*text = one_line_copy(file->kept, scanner_between(&head->start, line)));
  return read_line_end(file, line, "the end of the line");
}

/* Reads what follows "then", "=" or a bare "else", which has no `root`. */
static cm_status finish_relation(spec_draft *file, const opening *head, scanner *line,
                                 const expression *root) {
  TRY(add_statement(file, head, STATEMENT_RELATION, file->spec->relations.count, root));
  file->last_relation = (uint32_t)file->statements.count - 1;
  file->chain = root ? CHAIN_OPEN : CHAIN_CLOSED;
  bool bracketed = scan_symbol(line, "(");
  relation added = {.label = head->label, .where = head->where, .is_else = head->is_else};
  NEED(added.condition_text = root ? one_line_copy(file->kept, root->span) : "");
  TRY(read_targets(file, line, true, &added));
  if (bracketed && !scan_symbol(line, ")"))
    return expected(file->job, line, "',' or ')'");
  scanner ahead = *line;
  if (scan_keyword(&ahead, "else"))
    return invalid(file->job, scan_location(line), "an 'else' starts a line of its own");
  TRY(finish_text(file, head, line, &added.text));
  PUSH(file->kept, file->spec->relations, added);
  return CM_OK;
}

static cm_status finish_constraint(spec_draft *file, const opening *head, scanner *line,
                                   const expression *root) {
  spec *built = file->spec;
  TRY(add_statement(file, head, STATEMENT_CONSTRAINT, built->constraints.count, root));
  if (root->op == TERM_CALL && root->index == CONNECTIVE_CONFLICT)
    PUSH(file->kept, built->conflicts, (uint32_t)built->constraints.count);
  constraint added = {.label = head->label, .where = head->where};
  TRY(finish_text(file, head, line, &added.text));
  PUSH(file->kept, built->constraints, added);
  return CM_OK;
}

static cm_status read_if(spec_draft *file, const opening *head, scanner *line) {
  expression *root;
  file->chain = CHAIN_OPEN;
  TRY(read_expression(file, line, &root));
  scan_symbol(line, ",");
  if (!scan_keyword(line, "then"))
    return expected(file->job, line, "'and', 'or', 'xor' or 'then'");
  return finish_relation(file, head, line, root);
}

/* Takes "else", unless it is a name at the start of an expression. */
static bool scan_else(scanner *line) {
  scanner ahead = *line;
  if (!scan_keyword(&ahead, "else"))
    return false;
  scanner after = ahead;
  if (!name_follows(after) && !scan_keyword(&after, "if") && !scan_keyword(&after, "then") &&
      !scan_symbol(&after, "("))
    return false;
  *line = ahead;
  return true;
}

static cm_status read_else(spec_draft *file, opening *head, scanner *line) {
  file->computes = head->is_else = true;
  if (file->chain != CHAIN_OPEN)
    return invalid(file->job, head->where,
                   file->chain == CHAIN_NONE
                       ? "this 'else' has no 'if' above it"
                       : "the 'else' above has no condition, so this line never applies; move it "
                         "up, or start a new chain with 'if'");
  if (scan_keyword(line, "if"))
    return read_if(file, head, line);
  scan_keyword(line, "then");
  return finish_relation(file, head, line, NULL);
}

static cm_status read_let(spec_draft *file, const opening *head, scanner *line) {
  location where = scan_location(line);
  uint32_t index;
  file->computes = true;
  TRY(read_symbol(file, line, "a name", &index));
  symbol *named = &file->symbols.items[index];
  if (named->kind != SYMBOL_LET && named->kind != SYMBOL_OUTPUT)
    return invalid(file->job, where, "'%s' is %s on line %u; a let has a new name or an output's",
                   named->name, kind_with_article(named), named->where.line);
  definition added = {head->label, named->name, .where = head->where};
  TRY(add_statement(file, head, STATEMENT_LET, file->spec->definitions.count, NULL));
  TRY(read_setter(file, line, named, where, &added.text));
  PUSH(file->kept, file->spec->definitions, added);
  return read_line_end(file, line, "an operator or the end of the line");
}

static cm_status read_mask(spec_draft *file, const opening *head, scanner *line) {
  expression *root;
  TRY(read_expression(file, line, &root));
  if (!scan_symbol(line, ","))
    return expected(file->job, line, "',' and the effect to mask");
  TRY(add_statement(file, head, STATEMENT_MASK, file->spec->masks.count, root));
  relation added = {.label = head->label, .where = head->where};
  NEED(added.condition_text = one_line_copy(file->kept, root->span));
  TRY(read_targets(file, line, false, &added));
  if (!scan_symbol(line, ")"))
    return expected(file->job, line, "',' or ')'");
  TRY(finish_text(file, head, line, &added.text));
  PUSH(file->kept, file->spec->masks, added);
  return CM_OK;
}

static cm_status read_complete(spec_draft *file, const opening *head, scanner *line) {
  expression *root;
  ALLOC(file->scratch, root, 1);
  *root = (expression){TERM_CALL, CONNECTIVE_INCLUSIVE, .where = head->where};
  TRY(read_operands(file, line, root));
  if (!file->spec->decided_where.source)
    file->spec->decided_where = head->where;
  TRY(add_statement(file, head, STATEMENT_COMPLETE, 0, root));
  complete_line added = {head->label, .where = head->where};
  TRY(finish_text(file, head, line, &added.text));
  PUSH(file->kept, file->spec->complete_lines, added);
  return read_line_end(file, line, "the end of the line");
}

static cm_status read_test_name(spec_draft *file, scanner *line, slice *name) {
  if (scan_peek(line) == '"')
    return read_name(file, line, "the test's name", name);
  scanner start = *line;
  while (!scan_end(line) && scan_peek(line) != ':')
    scanner_take(line);
  *name = scanner_between(&start, line);
  if (name->size == 0 || scan_end(line))
    return expected(file->job, &start, "a name, ':' and a condition");
  return CM_OK;
}

static cm_status read_test(spec_draft *file, const opening *head, scanner *line) {
  slice name;
  TRY(read_test_name(file, line, &name));
  if (!scan_symbol(line, ":"))
    return expected(file->job, line, "':' and a condition");
  hand_test added = {.name = text_copy(file->kept, name), .where = head->where};
  const char *label = text_format(file->scratch, "test '%.*s'", SLICE_ARGS(name));
  NEED(added.name && label);
  TRY(claim_label(file, label, head->where));
  opening condition = {.start = *line};
  expression *root;
  TRY(read_expression(file, line, &root));
  if (scan_peek(line) == ',')
    return expected(file->job, line, "'and' between the parts of a test");
  TRY(add_statement(file, head, STATEMENT_TEST, file->spec->hand_tests.count, root));
  TRY(finish_text(file, &condition, line, &added.text));
  PUSH(file->kept, file->spec->hand_tests, added);
  return CM_OK;
}

/* Takes a keyword with its opening bracket. */
static bool scan_call(scanner *line, const char *keyword) {
  scanner ahead = *line;
  if (!scan_keyword(&ahead, keyword) || !scan_symbol(&ahead, "("))
    return false;
  *line = ahead;
  return true;
}

/* A line that opens with two words is no expression. */
static cm_status reject_unknown_opening(spec_draft *file, scanner line) {
  static const char *const openings[] = {"cause", "effect", "node", "input",   "output",
                                         "if",    "else",   "let",  "require", "test"};
  location where = scan_location(&line);
  slice first;
  if (scan_keyword(&line, "not") || scan_keyword(&line, "neg") || !scan_word(&line, &first) ||
      infix_follows(line) || scan_keyword(&line, "not in") ||
      !(name_follows(line) || ceg_reserved_word_follows(line)))
    return CM_OK;
  nearest guess = {.wanted = first};
  for (size_t i = 0; i < COUNT_OF(openings); i++)
    nearest_offer(&guess, openings[i]);
  return invalid(file->job, where, "no statement starts with '%.*s'%s", SLICE_ARGS(first),
                 guess.best ? nearest_hint(file->scratch, &guess)
                            : "; start with cause, effect, node, input, output, if, else, let, "
                              "require or test, or with # for a comment");
}

/* The paper's notation: "expression = targets", or a constraint by itself. */
static cm_status read_bare(spec_draft *file, const opening *head, scanner *line) {
  TRY(reject_unknown_opening(file, *line));
  expression *root;
  TRY(read_expression(file, line, &root));
  if (scan_symbol(line, "="))
    return finish_relation(file, head, line, root);
  if ((root->op == TERM_CALL && root->index >= CONNECTIVE_EXCLUSIVE) ||
      (head->label && !strncmp(head->label, "Y[", 2)))
    return finish_constraint(file, head, line, root);
  if (root->op == TERM_EQUAL && root->first->op == TERM_VARIABLE &&
      file->symbols.items[root->first->index].kind != SYMBOL_INPUT && at_line_end(*line))
    return invalid(file->job, root->where,
                   "start this with 'let' to give the value, or with 'require' for a constraint");
  return expected(file->job, line, "'=' and an effect (a constraint starts with 'require')");
}

cm_status read_statement(spec_draft *file, scanner line) {
  opening head = {.where = scan_location(&line), .first_reference = file->references.count};
  TRY(read_label(file, &line, &head));
  head.start = line;
  if (scan_keyword(&line, "if"))
    return read_if(file, &head, &line);
  if (scan_else(&line))
    return read_else(file, &head, &line);
  if (scan_let(&line))
    return read_let(file, &head, &line);
  if (scan_keyword(&line, "require")) {
    expression *root;
    TRY(read_expression(file, &line, &root));
    return finish_constraint(file, &head, &line, root);
  }
  if (scan_opening(&line, "test"))
    return read_test(file, &head, &line);
  if (scan_call(&line, "mask"))
    return read_mask(file, &head, &line);
  if (scan_call(&line, "complete"))
    return read_complete(file, &head, &line);
  return read_bare(file, &head, &line);
}

/* The statement's own number, unless another line has it as its label: then one past them all. */
static cm_status give_label(spec_draft *file, char letter, size_t index, size_t *spare,
                            const char **label) {
  for (size_t number = index + 1; !*label; number = ++*spare) {
    const char *text = text_format(file->kept, "%c[%zu]", letter, number);
    NEED(text);
    if (map_find(&file->labels, slice_of(text)) == NO_INDEX) {
      *label = text;
      break;
    }
  }
  return CM_OK;
}

cm_status label_statements(spec_draft *file) {
  spec *built = file->spec;
  size_t spare = built->relations.count;
  for (size_t i = 0; i < built->relations.count; i++)
    TRY(give_label(file, 'R', i, &spare, &built->relations.items[i].label));
  spare = built->constraints.count;
  for (size_t i = 0; i < built->constraints.count; i++)
    TRY(give_label(file, 'Y', i, &spare, &built->constraints.items[i].label));
  return CM_OK;
}
