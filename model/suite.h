/* Tests, in one shape for every kind of model: a row of cells, and for a machine its steps. */
#pragma once

#include "base/buffer.h"
#include "base/map.h"
#include "model/dataflow.h"

/* An index into its column's entries, or one of the three below. */
typedef uint16_t cell;

enum {
  /* No value: a variable that the tour does not use, a result that the constraints leave open, or
     a cell that a suite's file leaves empty. */
  CELL_NONE = UINT16_MAX,
  /* These two occur only in tests of a spec that is not plain. */
  CELL_OWN = CELL_NONE - 1, /* a value that no entry has: see the test's `texts` */
  CELL_NULL = CELL_NONE - 2 /* an output that no rule sets, or DMN's null */
};

/* One thing that a cell can show. A column's first entries are the model's values, in order. Any
   further ones are other spellings: an alias, or a number of the same class from a suite's file. */
typedef struct entry {
  const char *text; /* "" where a parameter does not apply */
  cell value;       /* the model's value that it stands for */
  bool negative;
} entry;

typedef enum column_type {
  COLUMN_TEXT,
  COLUMN_BOOLEAN, /* its entries are "0" and "1" */
  COLUMN_NUMBER,  /* in a plain spec its entries are samples of its range; else it has none */
  COLUMN_DATE,
  COLUMN_JSON /* a list, or a result whose type varies */
} column_type;

typedef struct column {
  const char *name;
  const char *description; /* or NULL */
  column_type type;
  bool expected; /* an effect, an output or a result parameter */
  size_t value_count;
  LIST(entry) entries;
  const value_domain *domain; /* of a spec's number or date, or of any port of its graph; or NULL */
  bool spells_null;           /* as "null", since its value may also be the empty text */
} column;

/* A spec's inputs and causes, then its effects; or parameters; or a machine's variables. */
typedef LIST(column) layout;

/* Why a rule is listed only under --all-rules. From RULE_EXCLUDED on, the value less
   RULE_EXCLUDED is the first constraint that it breaks. */
enum { RULE_VALID, RULE_ABSORBED, RULE_EXCLUDED };

/* What a rule says of a comparison that is no column of its spec. */
typedef struct compared_entry {
  const char *name; /* in brackets, which set it apart among other names: "(ltv > 80)" */
  char entry;       /* 0, 1 or - */
  bool in_span;     /* it compares one input with a constant, so that input's span shows it */
} compared_entry;

typedef struct test {
  uint64_t id; /* from 1; 0 until the suite is numbered, unless it was kept */
  cell *cells; /* one for each column */
  /* NULL, or for each column NULL or the text of its value, which then stands before the entry's.
     In a plain spec that is a number, and the cell is the sample that it counts as. */
  const char **texts;
  bool *any;       /* for each column, whether a merged rule leaves it free; else NULL */
  uint32_t *steps; /* transitions */
  uint32_t step_count;
  uint32_t validity;
  uint32_t line;       /* in the file that it was read from, or 0 */
  const char *name;    /* of a test written by hand, or NULL */
  const char *rule;    /* its number in the decision table, in decimal, or NULL */
  const char *purpose; /* under --explain, what it is there for, an item to a line; or NULL */
  const char *pattern; /* of a merged rule with inputs: 0, 1 or - for each cause; or NULL */
  /* Of a tour that was read, what the model contradicts; of an excluded rule of a spec that is not
     plain, the label of what it breaks; or NULL. */
  const char *flaw;
  /* Of a merged rule of a spec that is not plain; or NULL. */
  const char **spans;    /* for each column NULL, or the values that it allows: "0..17, 65..120" */
  const char *condition; /* what else it asks of the inputs, an item to a line: "ltv > 80" */
  compared_entry *comparisons; /* those in no span come first, and are the same in every rule */
  size_t comparison_count;
  /* Under --other-columns, what its rows in the file have in those, one row after another. */
  const text_list *other_cells;
} test;

/* Start one as `suite tests = {.arena = arena, .width = layout.count};`. */
typedef struct suite {
  arena *arena;
  size_t width;
  LIST(test) tests;
  bool minimal;            /* it is proven that no smaller suite keeps the strategy's promise */
  uint64_t lower_bound;    /* no suite that keeps that promise has fewer tests; 0 if unknown */
  text_list other_columns; /* the headings of those in its file that mean nothing to us */
  const void *certificate; /* what a builder leaves for its verifier, in the job's arena */
} suite;

/* Appends a test of empty cells. The pointer holds until the next append. */
cm_status suite_add(suite *tests, test **added);

/* Appends a copy that shares no memory with the original. */
cm_status suite_add_copy(suite *tests, const test *original);

/* Sets `key` to bytes that two tests share just if they have the same inputs and steps. */
cm_status put_test_key(const layout *columns, const test *test, buffer *key);

/* "test 7 (line 9)", as far as those are known. */
short_text name_of_test(const suite *tests, size_t index);

/* The number in that name, alone. */
short_text id_of_test(const suite *tests, size_t index);

static inline cell column_value(const column *column, cell shown) {
  return shown >= CELL_NULL ? shown : column->entries.items[shown].value;
}

static inline bool column_negative(const column *column, cell shown) {
  return shown < CELL_NULL && column->entries.items[shown].negative;
}

static inline const char *column_text(const column *column, cell shown) {
  if (shown == CELL_NONE)
    return column->expected ? "?" : "";
  if (shown >= CELL_NULL)
    return column->spells_null ? "null" : "";
  return column->entries.items[shown].text;
}

static inline const char *own_text(const test *test, size_t column) {
  return test->texts ? test->texts[column] : NULL;
}

static inline const char *test_text(const layout *columns, const test *test, size_t column) {
  const char *own = own_text(test, column);
  return own ? own : column_text(&columns->items[column], test->cells[column]);
}

/* Whether two tests have the same value in a column. Numbers of one class do, in a plain spec. A
   number in `a` may be that of `b` cut to the 15 digits of a spreadsheet. */
bool cells_agree(const layout *columns, const test *a, const test *b, size_t column);

/* Appends a column with the entries of a boolean. */
cm_status layout_add_boolean(arena *arena, layout *columns, const char *name,
                             const char *description, bool expected);

/* Appends the column of an input or a result of the graph. */
cm_status layout_add_port(arena *arena, layout *columns, const dataflow *flow,
                          const dataflow_port *port, bool expected);
