#include "io/syntax/expression.h"

#include <assert.h>
#include <limits.h>

#include "base/limits.h"

static bool is_word(const char *spelling) { return *spelling >= 'a' && *spelling <= 'z'; }

static bool take(const parser *in, scanner *text, const char *spelling) {
  if (in->grammar->take)
    return in->grammar->take(text, spelling);
  return is_word(spelling) ? scan_keyword(text, spelling) : scan_symbol(text, spelling);
}

static cm_status expect(const parser *in, const char *spelling, const char *what) {
  if (take(in, in->text, spelling))
    return CM_OK;
  return in->grammar->unexpected ? in->grammar->unexpected(in, what)
                                 : expected(in->job, in->text, what);
}

/* A copy of the scanner, at the next word or symbol. */
static scanner look_ahead(const parser *in) {
  scanner ahead = *in->text;
  (in->grammar->skip ? in->grammar->skip : scan_end)(&ahead);
  return ahead;
}

/* Takes the longest operator. Its first character rules out nearly all rows cheaply. */
static const operator_row *take_operator(const parser *in, scanner *text, bool prefix) {
  const scanner start = *text;
  scanner first = start;
  int32_t initial = scanner_take(&first);
  const operator_row *longest = NULL;
  for (const operator_row *row = in->grammar->operators; row->spelling; row++) {
    if (row->prefix != prefix || (initial < 0x80 && (initial | 0x20) != (*row->spelling | 0x20)))
      continue;
    scanner after = start;
    if (take(in, &after, row->spelling) && after.rest.size < text->rest.size) {
      longest = row;
      *text = after;
    }
  }
  return longest;
}

const operator_row *peek_infix(const parser *in) {
  scanner ahead = look_ahead(in);
  return take_operator(in, &ahead, false);
}

/* Takes an infix operator whose precedence is from `lowest` to `highest`. */
static const operator_row *take_infix(parser *in, unsigned lowest, unsigned highest,
                                      const expression *left) {
  scanner ahead = look_ahead(in);
  const operator_row *infix = lowest <= highest ? take_operator(in, &ahead, false) : NULL;
  if (!infix || infix->precedence < lowest || infix->precedence > highest ||
      (in->grammar->admits && !in->grammar->admits(infix, left)))
    return NULL;
  *in->text = ahead;
  return infix;
}

void report_nesting(const parser *in, location where) {
  send_error(in->job, where, "this is nested past the limit of %d levels; %s", LIMIT_NESTING,
             in->remedy);
}

/* Adds the node for the text from `start` to the scanner. */
static cm_status add_node(parser *in, const scanner *start, expression node, expression **added) {
  node.span = (slice){start->rest.start, start->rest.size - in->text->rest.size};
  node.span = slice_trim(node.span);
  node.where = start->where;
  NEED(*added = arena_copy(in->arena, &node, 1, sizeof node));
  return CM_OK;
}

static cm_status parse_with(parser *in, operand_reader *reader, const expression *left,
                            expression **read) {
  scanner start = look_ahead(in);
  expression node = {0};
  TRY(reader(in, left, &node));
  return add_node(in, &start, node, read);
}

static cm_status parse_from(parser *in, unsigned lowest, expression **read);

/* The only recursion that the text can drive, so it is counted in `*open`. */
static cm_status parse_nested(parser *in, unsigned *open, unsigned lowest, expression **read) {
  if (*open == LIMIT_NESTING)
    return refuse_nesting(in, look_ahead(in).where);
  ++*open;
  cm_status status = parse_from(in, lowest, read);
  --*open;
  return status;
}

/* Reads up to the first infix operator. `*highest` is the precedence that this may have. */
static cm_status parse_head(parser *in, const scanner *start, unsigned *highest,
                            expression **read) {
  scanner after = *start, signed_number = *start;
  const operator_row *prefix = take_operator(in, &after, true);
  slice digits;
  if (prefix && !scan_number(&signed_number, &digits)) {
    *in->text = after;
    *highest = prefix->precedence - 1;
    TRY(parse_nested(in, &in->prefixes, prefix->precedence, read));
    return add_node(in, start, (expression){prefix->op, .first = *read}, read);
  }
  if (!take(in, in->text, "("))
    return parse_with(in, in->grammar->read_operand, NULL, read);
  TRY(parse_nested(in, &in->brackets, 1, read));
  return expect(in, ")", in->grammar->after_operand);
}

static cm_status parse_from(parser *in, unsigned lowest, expression **read) {
  scanner start = look_ahead(in);
  unsigned highest = UINT_MAX;
  TRY(parse_head(in, &start, &highest, read));
  for (const operator_row *infix; (infix = take_infix(in, lowest, highest, *read));) {
    expression run = {infix->op, .first = *read};
    unsigned level = infix->precedence;
    for (expression *last = *read; infix; infix = take_infix(in, level, level, last)) {
      TRY(infix->read_right ? parse_with(in, infix->read_right, last, &last->next)
                            : parse_from(in, level + 1, &last->next));
      last = last->next;
      last->infix = infix;
    }
    TRY(add_node(in, &start, run, read));
    highest = level - 1;
  }
  assert(!(*read)->next && !(*read)->infix);
  return CM_OK;
}

cm_status parse_expression(parser *in, expression **read) { return parse_from(in, 1, read); }

cm_status parse_list(parser *in, operand_reader *read_item, char closer, expression *list) {
  expression **item = &list->first;
  do {
    TRY(read_item ? parse_with(in, read_item, NULL, item)
                  : parse_nested(in, &in->brackets, 1, item));
    item = &(*item)->next;
  } while (take(in, in->text, ","));
  char what[] = "',' or '?'";
  *strchr(what, '?') = closer;
  return expect(in, (char[]){closer, '\0'}, what);
}

/* ---- Writing ------------------------------------------------------------------------------- */

/* In brackets, if its operator binds less tightly than `lowest`. */
static void put_from(buffer *out, const notation *language, const void *model, const term *tree,
                     unsigned lowest) {
  if (term_is_leaf(tree)) {
    language->put_leaf(out, model, tree);
    return;
  }
  const operator_row *row = language->operators;
  for (; row->op != tree->op; row++)
    assert(row->spelling);
  assert(row->prefix == !tree->right);
  unsigned plain = row->prefix || term_compares(tree) ? language->plain_operand : 0;
  buffer_text(out, row->precedence < lowest ? "(" : "");
  if (row->prefix)
    buffer_format(out, "%s%s", row->spelling, is_word(row->spelling) ? " " : "");
  put_from(out, language, model, tree->left, MAX(row->precedence, plain));
  if (!row->prefix) {
    buffer_format(out, " %s ", row->spelling);
    put_from(out, language, model, tree->right, MAX(row->precedence + 1, plain));
  }
  buffer_text(out, row->precedence < lowest ? ")" : "");
}

void put_term(buffer *out, const notation *language, const void *model, const term *tree) {
  put_from(out, language, model, tree, 1);
}
