/* Statements over several lines. One goes on after a line that ends in an operator or a comma, and
   within open brackets. */
#include "io/read/spec/ceg/draft.h"
#include "io/syntax/ceg_words.h"

/* How far a statement has come at the end of a line. */
typedef struct line_ending {
  spec_draft *file;
  size_t brackets;
  bool wants_more;   /* it ends in an operator or a comma */
  bool after_choice; /* the name of an input or an output with choices, and any operator */
  bool in_choices;   /* among their values, in which marks mean nothing */
} line_ending;

static bool skip_quoted(scanner *line, buffer *inside) {
  return scan_peek(line) == '"' && scan_quoted(line, &CEG_QUOTES, inside) == QUOTED_WHOLE;
}

static cm_status pass_name(line_ending *at, slice name) {
  uint32_t index;
  TRY(name_find(&at->file->names, name, &index));
  at->after_choice = index != NO_INDEX && at->file->symbols.items[index].choices;
  at->wants_more = false;
  return CM_OK;
}

static void pass_mark(line_ending *at, scanner *line) {
  int32_t mark = scanner_take(line);
  at->brackets += (size_t)((mark == '(') - (mark == ')' && at->brackets));
  at->wants_more = mark < 0x80 ? strchr("+-*/=<>,(", mark) != NULL
                               : mark == u'≠' || mark == u'≤' || mark == u'≥';
  at->in_choices = mark == '(' ? at->after_choice : at->in_choices && mark == ',';
  at->after_choice = false;
}

static bool scan_equality(scanner *line) {
  return scan_symbol(line, "==") || scan_symbol(line, "=") || scan_symbol(line, "!=") ||
         scan_symbol(line, "<>") || scan_symbol(line, "≠");
}

/* Takes a word, a value or a mark. */
static cm_status pass_token(line_ending *at, scanner *line) {
  buffer quoted = {.arena = at->file->scratch};
  slice word;
  bool wants_value = at->in_choices || (at->after_choice && at->wants_more);
  if (wants_value && (skip_quoted(line, &quoted) || scan_value(line, &word))) {
    at->wants_more = at->after_choice = false;
  } else if (at->after_choice && scan_equality(line)) {
    at->wants_more = true;
  } else if (at->after_choice && (scan_keyword(line, "in") || scan_keyword(line, "not in"))) {
    at->wants_more = scan_end(line);
  } else if (skip_quoted(line, &quoted)) {
    return pass_name(at, (slice){quoted.bytes, quoted.size});
  } else if (ceg_reserved_word_follows(*line)) {
    at->wants_more =
        !scan_keyword(line, "true") && !scan_keyword(line, "false") && scan_word(line, &word);
    at->after_choice = false;
  } else if (scan_word(line, &word)) {
    return pass_name(at, word);
  } else {
    pass_mark(at, line);
  }
  return CM_OK;
}

/* Leaves the line at its comment or its end. */
static cm_status pass_line(line_ending *at, scanner *line) {
  while (!scan_end(line) && !comment_follows(line))
    TRY(pass_token(at, line));
  return CM_OK;
}

/* Takes what may hold any mark: a test's name, and a declaration's names. */
static void pass_head(line_ending *at, scanner *line, bool is_declaration) {
  scanner ahead = *line;
  slice word;
  if (is_declaration) {
    at->after_choice = scan_keyword(&ahead, "input") || scan_keyword(&ahead, "output");
  } else {
    scan_label(&ahead, &word);
    if (!scan_opening(&ahead, "test"))
      return;
  }
  buffer quoted = {.arena = at->file->scratch};
  *line = ahead;
  while (!scan_end(line) && scan_peek(line) != ':' && !(is_declaration && scan_peek(line) == '#'))
    at->wants_more = !skip_quoted(line, &quoted) && scanner_take(line) == ',';
  at->in_choices = at->after_choice && scan_symbol(line, ":");
  at->after_choice = false;
  if (is_declaration && scan_peek(line) == ':')
    scan_rest(line);
}

/* Rules out nearly all lines without a look at their words. */
static bool surely_ends(slice line) {
  static const char *const endings[] = {"and", "or", "not", "neg", "if", "then", "require", "in"};
  size_t brackets = 0;
  for (size_t i = 0; i < line.size; i++) {
    char byte = line.start[i];
    if (byte & 0x80 || byte == '#' || byte == '"')
      return false;
    brackets += (size_t)((byte == '(') - (byte == ')'));
  }
  line = slice_trim(line);
  for (size_t i = 0; i < COUNT_OF(endings); i++) {
    size_t size = MIN(strlen(endings[i]), line.size);
    if (slice_is_word((slice){line.start + line.size - size, size}, endings[i]))
      return false;
  }
  return brackets == 0 && !strchr("+-*/=<>,", line.start[line.size - 1]);
}

static bool starts_statement(scanner line) {
  slice label;
  return is_declaration(line) || scan_label(&line, &label) || scan_keyword(&line, "if") ||
         scan_keyword(&line, "require") || scan_let(&line) ||
         (scan_keyword(&line, "else") && scan_keyword(&line, "if"));
}

/* Takes the next line that is neither blank nor a comment. */
static bool next_code_line(scanner *lines, scanner *line) {
  while (scanner_line(lines, line)) {
    scanner text = *line;
    if (!scan_end(&text) && !comment_follows(&text))
      return true;
  }
  return false;
}

static bool then_follows(scanner lines) {
  scanner line;
  return scanner_line(&lines, &line) && scan_keyword(&line, "then");
}

cm_status take_continuation(spec_draft *file, scanner *lines, scanner *line, bool is_declaration) {
  if (surely_ends(line->rest) && !then_follows(*lines))
    return CM_OK;
  line_ending at = {.file = file};
  buffer text = {.arena = file->scratch};
  scanner ahead = *lines, next = *line;
  size_t size = 0, first_line = line->where.line;
  bool is_sure = true; /* so far only operators have joined lines, and no bracket has */
  for (uint32_t last_line = line->where.line;; last_line = next.where.line) {
    const char *start = next.rest.start;
    if (last_line == first_line)
      pass_head(&at, &next, is_declaration);
    TRY(pass_line(&at, &next));
    buffer_add(&text, start, (size_t)(next.rest.start - start));
    at.wants_more |= !is_declaration && then_follows(ahead);
    /* A bracket that is never closed takes no further line with it. */
    if (is_sure || !at.brackets) {
      size = text.size;
      *lines = ahead;
    }
    is_sure = !at.brackets || (is_sure && at.wants_more);
    if (!(at.wants_more || (at.brackets && !is_declaration)) || !next_code_line(&ahead, &next) ||
        starts_statement(next))
      break;
    buffer_repeat(&text, '\n', next.where.line - last_line);
  }
  TRY(buffer_status(&text));
  for (size_t number = first_line + 1; number < lines->where.line; number++)
    PUSH(file->kept, file->spec->continued_lines, (uint32_t)number);
  if (lines->where.line > first_line + 1)
    line->rest = (slice){text.bytes, size};
  return CM_OK;
}

const char *one_line_copy(arena *arena, slice text) {
  if (!text.size || !memchr(text.start, '\n', text.size))
    return text_copy(arena, text);
  buffer joined = {.arena = arena};
  for (slice line; slice_split(&text, '\n', &line);) {
    line = slice_trim(line);
    buffer_text(&joined, joined.size && line.size ? " " : "");
    buffer_add(&joined, line.start, line.size);
  }
  return buffer_string(&joined);
}
