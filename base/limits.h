/* The sizes past which input is refused. docs/limits.md lists them for users. */
#pragma once

enum {
  LIMIT_FILE_BYTES = 256 << 20,
  LIMIT_NESTING = 200,  /* brackets in an expression, and calls between functions */
  LIMIT_ERRORS = 20,    /* reported for one file before its reader gives up */
  LIMIT_CAUSES = 10000, /* comparisons of inputs included */
  LIMIT_EFFECTS = 10000,
  LIMIT_GATES = 1 << 24,
  LIMIT_PARAMETERS = 100000,
  LIMIT_VALUES = 60000, /* of one parameter, input or variable, aliases included */
  LIMIT_STATES = 1000000,
  LIMIT_TRANSITIONS = 4000000,
  LIMIT_REFUSALS = 2000000,
  LIMIT_GROUP_WORK = 100000000, /* members looked at, while groups of states are spelt out */
  LIMIT_CHART_STATES = 100000,  /* of a diagram as it is drawn, regions and choices included */
  LIMIT_CHART_TRANSITIONS = 1000000,
  LIMIT_MERGED_RULES = 20000000,
  LIMIT_FAULTS = 10000000,        /* of a spec, under mcdc or mutation */
  LIMIT_FAULT_CONFLICTS = 100000, /* that the solver may spend on one fault, times --effort */
  LIMIT_SLIPS = 1000000,          /* those of them that are no replaced or extra cause */
  LIMIT_MYERS_TESTS = 200000,
  LIMIT_DMN_OPERATIONS = 3000000, /* with each call written out */
  LIMIT_DMN_DEPTH = 1000,         /* of decisions, calls and expressions within each other */
  LIMIT_JOINED_PARTS = 1000,      /* of a string in DMN */
  LIMIT_THREADS = 1024,
};
