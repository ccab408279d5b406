/* Reading the words and symbols of our text languages. Syntax may be typed full-width, and
   keywords in any letter case; users' text comes back as it was typed. */
#pragma once

#include "base/job.h"
#include "base/text.h"

/* A value: copy it to look ahead. The `scan_` functions first skip white space, and take nothing
   when they return false. */
typedef struct scanner {
  slice rest;
  location where; /* of `rest` */
} scanner;

static inline scanner scanner_of(const source *file) {
  return (scanner){{file->text, file->size}, {file, 1, 1}};
}

/* For a text that has no place in a file. */
static inline scanner scanner_on(const char *text) { return (scanner){.rest = slice_of(text)}; }

/* Where a source has `word_classes`, the scan_ functions note there what they took each character
   for, at its line's start plus its column less 1. A reader's last word on a character stands. */
typedef enum word_class {
  WORD_PLAIN = ' ',
  WORD_KEYWORD = 'k',
  WORD_NUMBER = 'n',
  WORD_TEXT = 't',
  WORD_LABEL = 'l',
  WORD_COMMENT = 'c',
} word_class;

void mark_characters(location start, location end, word_class class);

/* Classes what `later`, a copy of `start`, has taken of its line since. */
static inline void scanner_mark(const scanner *start, const scanner *later, word_class class) {
  if (start->where.source && start->where.source->word_classes)
    mark_characters(start->where, later->where, class);
}

/* Takes the next line, without its end, as a scanner of its own. Skips nothing. */
bool scanner_line(scanner *file, scanner *line);

/* Takes one character and returns it as syntax: full-width forms, "。" and curly quotes as their
   ASCII twins. 0 at the end. Skips nothing. */
int32_t scanner_take(scanner *text);

/* The text that `later`, a copy of `start`, has taken since; trimmed. */
slice scanner_between(const scanner *start, const scanner *later);

/* The place of the next word or symbol. */
location scan_location(scanner *text);

/* The next character as syntax, which stays. */
int32_t scan_peek(scanner *text);

bool scan_end(scanner *text);

/* Whether a comment comes next, which stays. */
bool comment_follows(scanner *text);

/* Takes punctuation such as "->". */
bool scan_symbol(scanner *text, const char *symbol);

/* Takes a whole word that equals the lower-case `keyword`. */
bool scan_keyword(scanner *text, const char *keyword);

/* Takes letters, marks, digits and underscores of any script. */
bool scan_word(scanner *text, slice *word);

/* Takes an optional minus sign, digits and an optional fraction, unless a word goes on after. */
bool scan_number(scanner *text, slice *number);

/* Takes two numbers that read as a range, however it is typed: 1..5, 1-5, 1 to 5, [1, 5]. */
bool scan_loose_range(scanner *text, slice *low, slice *high);

/* Whether `scan_word`, or `scan_number`, would take all of the text and skip none. */
bool is_one_word(const char *text);
bool is_one_number(const char *text);

/* Takes all that is left; trimmed. */
slice scan_rest(scanner *text);

/* A copy with every character as syntax, for a number typed full-width; NULL when out of memory. */
char *syntax_copy(arena *arena, slice text);

/* Sends "expected <what>, found ..." for the next word or symbol. */
void report_expected(job *job, scanner *text, const char *what);
#define expected(job, text, what) (report_expected(job, text, what), CM_INVALID)
