/* The lines that state relations, masks, constraints and tests. */
#include "io/read/spec/ceg/draft.h"

/* The statement being read. */
typedef struct opening {
  const char *label; /* or NULL */
  location where;
  scanner start; /* after the label */
  size_t first_reference;
} opening;

/* Labels and the names of tests tell results apart, so no two may be the same. */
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
  if (!scan_numbered(line, "RY", &label))
    return CM_OK;
  if (!scan_symbol(line, ":"))
    return expected(file->job, line, "':' after the label");
  NEED(head->label = text_copy(file->kept, slice_of(label.text)));
  return claim_label(file, head->label, head->where);
}

static cm_status add_statement(spec_draft *file, const opening *head, statement_kind kind,
                               size_t index, const expression *root) {
  PUSH(
      file->scratch, file->statements,
      (spec_statement){kind, (uint32_t)index, root, head->first_reference, file->references.count});
  return CM_OK;
}

/* Gives the last statement to each effect or node of a list. */
static cm_status read_targets(spec_draft *file, scanner *line, relation *written) {
  uint32_t setter = (uint32_t)file->statements.count - 1;
  do {
    location where = scan_location(line);
    uint32_t index;
    TRY(read_symbol(file, line, "an effect or a node", &index));
    symbol *named = &file->symbols.items[index];
    if (!is_target(named))
      return invalid(file->job, where, "'%s' is %s; only an effect or a node can be set",
                     named->name, named->kind == SYMBOL_INPUT ? "an input" : "a cause");
    index_list *setters = &named->statements;
    if (setters->count > 0 && setters->items[setters->count - 1] == setter)
      return invalid(file->job, where, "'%s' is listed twice; remove one", named->name);
    PUSH(file->scratch, *setters, setter);
    PUSH(file->kept, written->targets, named->name);
  } while (scan_symbol(line, ",") || scan_keyword(line, "and"));
  return CM_OK;
}

static cm_status finish_text(spec_draft *file, const opening *head, scanner *line,
                             const char **text) {
  NEED(*text = text_copy(file->kept, scanner_between(&head->start, line)));
  return read_line_end(file, line, "the end of the line");
}

/* Reads what follows "then" or "=". */
static cm_status finish_relation(spec_draft *file, const opening *head, scanner *line,
                                 const expression *root) {
  TRY(add_statement(file, head, STATEMENT_RELATION, file->spec->relations.count, root));
  bool bracketed = scan_symbol(line, "(");
  relation added = {.label = head->label, .where = head->where};
  NEED(added.condition_text = text_copy(file->kept, root->span));
  TRY(read_targets(file, line, &added));
  if (bracketed && !scan_symbol(line, ")"))
    return expected(file->job, line, "',' or ')'");
  scanner ahead = *line;
  if (scan_keyword(&ahead, "else"))
    return invalid(file->job, scan_location(line),
                   "a relation has no 'else'; write 'if not (%s) then ...' on a line of its own",
                   added.condition_text);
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
  TRY(read_expression(file, line, &root));
  scan_symbol(line, ",");
  if (!scan_keyword(line, "then"))
    return expected(file->job, line, "'and', 'or', 'xor' or 'then'");
  return finish_relation(file, head, line, root);
}

static cm_status read_mask(spec_draft *file, const opening *head, scanner *line) {
  expression *root;
  TRY(read_expression(file, line, &root));
  if (!scan_symbol(line, ","))
    return expected(file->job, line, "',' and the effect to mask");
  TRY(add_statement(file, head, STATEMENT_MASK, file->spec->masks.count, root));
  relation added = {.label = head->label, .where = head->where};
  NEED(added.condition_text = text_copy(file->kept, root->span));
  TRY(read_targets(file, line, &added));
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

/* A line that opens with two words, or with a word and a colon, is no expression. */
static cm_status reject_unknown_opening(spec_draft *file, scanner line) {
  static const char *const openings[] = {"cause", "effect",  "node", "input",
                                         "if",    "require", "test"};
  location where = scan_location(&line);
  slice first, second;
  if (scan_keyword(&line, "not") || scan_keyword(&line, "neg") || !scan_word(&line, &first) ||
      infix_follows(line) || !(scan_symbol(&line, ":") || scan_word(&line, &second)))
    return CM_OK;
  nearest guess = {.wanted = first};
  for (size_t i = 0; i < COUNT_OF(openings); i++)
    nearest_offer(&guess, openings[i]);
  return invalid(file->job, where, "no statement starts with '%.*s'%s", SLICE_ARGS(first),
                 guess.best ? nearest_hint(file->scratch, &guess)
                            : "; start with cause, effect, node, input, if, require or test, or "
                              "with # for a comment");
}

/* The paper's notation: "expression = targets", or a constraint by itself. */
static cm_status read_bare(spec_draft *file, const opening *head, scanner *line) {
  TRY(reject_unknown_opening(file, *line));
  expression *root;
  TRY(read_expression(file, line, &root));
  if (scan_symbol(line, "="))
    return finish_relation(file, head, line, root);
  if ((root->op == TERM_CALL && root->index >= CONNECTIVE_EXCLUSIVE) ||
      (head->label && head->label[0] == 'Y'))
    return finish_constraint(file, head, line, root);
  return expected(file->job, line, "'=' and an effect (a constraint starts with 'require')");
}

cm_status read_statement(spec_draft *file, scanner line) {
  opening head = {.where = scan_location(&line), .first_reference = file->references.count};
  TRY(read_label(file, &line, &head));
  head.start = line;
  if (scan_keyword(&line, "if"))
    return read_if(file, &head, &line);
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
