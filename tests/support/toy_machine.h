/* Small random machines with an interpreter of their own, and every walk of them by brute force. */
#pragma once

#include "tests/support/harness.h"

enum { TOY_STATES = 4, TOY_TRANSITIONS = 7, TOY_VARIABLES = 3, TOY_VALUES = 3, TOY_LENGTH = 6 };

/* A world gives each variable a value: the digits of its number in base TOY_VALUES. */
enum { TOY_WORLDS = 27 };

/* 'c' for a counter, 'v' for a variable, 'k' for a constant. */
typedef struct toy_operand {
  char kind;
  int number;
} toy_operand;

typedef struct toy_comparison {
  toy_operand left, right;
  char op; /* '<', '>', '=' or '!'; 0 for none */
} toy_comparison;

typedef struct toy_transition {
  int from, to;
  toy_comparison guard[2];
  bool either; /* the comparisons are ORed, not ANDed */
  int counter; /* the one that it updates, or -1 */
  char update; /* '+', '-' or '=' */
  toy_operand amount;
  int argument; /* a variable that it passes to a token, or -1 */
} toy_transition;

typedef struct toy_walk {
  uint32_t steps[TOY_LENGTH], length;
  uint32_t worlds; /* a bit for each that it can be walked in */
} toy_walk;

typedef struct toy_machine {
  int transition_count;
  toy_transition transitions[TOY_TRANSITIONS];
  unsigned exits; /* a bit for each state; the entry is state 0 */
  toy_comparison requirement;
  LIST(toy_walk)
  walks; /* all of 1 to TOY_LENGTH steps, shortest first, then in the order declared */
} toy_machine;

/* Makes the seed's machine, and loads it into the harness. State and transition numbers agree. */
toy_machine toy_load(harness *bench, uint64_t seed);

/* The worlds in which the steps can be walked from the entry. */
uint32_t toy_worlds(const toy_machine *toy, const uint32_t *steps, size_t count);

int toy_value(int world, int variable);

/* The worlds that agree with the test's data. */
uint32_t toy_worlds_of_data(const test *walked);

/* A bit for each variable that the steps use. */
unsigned toy_variables(const toy_machine *toy, const uint32_t *steps, size_t count);

bool toy_may_end(const toy_machine *toy, const uint32_t *steps, size_t count);

/* Whether some test has at most `length` steps. */
bool toy_has_test(const toy_machine *toy, size_t length);

bool same_steps(const test *walked, const uint32_t *steps, size_t count);

/* Each test can be walked and ends where it may; each tour has just the variables that it uses, and
   every pair of their values that is possible for it. */
void toy_check_suite(const toy_machine *toy, const suite *tests);
