#include "base/message_kind.h"

#include <string.h>

#include "base/status.h"

static const char *const kinds[] = {
    "ambiguous-action",
    "assumed-range",
    "blocked",
    "broken-constraint",
    "conflict",
    "constant-effect",
    "contradiction",
    "corrected-test",
    "dead-end",
    "dead-guard",
    "dead-relation",
    "division-by-zero",
    "doubtful-parameter",
    "doubtful-value",
    "dropped-columns",
    "dropped-ids",
    "dropped-test",
    "dropped-tests",
    "empty-suite",
    "equivalent-states",
    "fixed-cause",
    "gap",
    "idle-cause",
    "idle-condition",
    "idle-constraint",
    "idle-option",
    "ignored-outputs",
    "ignored-tests",
    "impossible-effect",
    "impossible-path",
    "impossible-tuple",
    "impossible-value",
    "invalid-record",
    "invoked-service",
    "left-out",
    "limit",
    "missing-colon",
    "new-stub",
    "no-constraints-file",
    "one-sided",
    "out-of-range",
    "redundant-constraint",
    "redundant-operand",
    "redundant-relation",
    "repeated-id",
    "repeated-member",
    "repeated-value",
    "search-cut",
    "several-diagrams",
    "shared-spelling",
    "strict-graph",
    "table",
    "too-long",
    "too-repetitive",
    "trap",
    "type-mismatch",
    "uncounted",
    "uncovered",
    "unfinished-check",
    "unfollowed-data",
    "unknown-action",
    "unknown-column",
    "unknown-extension",
    "unknown-name",
    "unknown-placeholder",
    "unknown-reuse",
    "unknown-value",
    "unmarked-actions",
    "unmarked-start",
    "unreachable-state",
    "unreachable-transition",
    "unread-counter",
    "unset-counter",
    "unsettled",
    "unused-function",
    "unused-token",
    "unused-variable",
    "verbose",
    "version-order",
};

_Static_assert(COUNT_OF(kinds) < MOST_MESSAGE_KINDS,
               "a job has a tally for each kind, and one more");

const char *message_kind_at(size_t index) { return index < COUNT_OF(kinds) ? kinds[index] : NULL; }

size_t message_kind_index(const char *name) {
  size_t index = 0;
  while (index < COUNT_OF(kinds) && strcmp(kinds[index], name) != 0)
    index++;
  return index;
}
