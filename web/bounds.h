/* What one request may cost. docs/workbench.md lists these for users. */
#pragma once

enum {
  MODEL_MIB = 8,
  REQUEST_BYTES = (MODEL_MIB << 20) + (64 << 10), /* a model and its options */
  RESULT_MIB = 128,
  JOB_MEMORY_MIB = 2048,
  JOB_SECONDS = 300,
  JOBS_AT_ONCE = 12,
  MESSAGES_SHOWN = 500,
  CONNECTIONS = 64,
  IDLE_SECONDS = 30,
  DRAWN_NODES = 1500,
  DRAWN_EDGES = 4000,
  MAPPED_VALUES = 1000,
  MAPPED_TESTS = 100000,
};
