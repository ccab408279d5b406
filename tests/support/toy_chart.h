/* Small random statecharts, written as SCXML or PlantUML, with an interpreter of their own. */
#pragma once

#include "tests/support/harness.h"

enum { CHART_NODES = 24, CHART_ARROWS = 24, CHART_EVENTS = 4 /* the last may be raised */ };

typedef enum toy_node_kind { TOY_REGION, TOY_STATE, TOY_CHOICE, TOY_FINAL } toy_node_kind;

/* Nodes are in document order. Node 0 is the top region; a region starts in its first child. */
typedef struct toy_node {
  toy_node_kind kind;
  int parent;
  int on_entry, on_exit; /* updates of the counter n; 0 for none */
} toy_node;

typedef struct toy_arrow {
  int from, to; /* `to` is -1 to stay, or a region for its history */
  int event;    /* -1 for none, and -2 for the completion of `from` */
  int guard, update;
  bool deep, raises;
} toy_arrow;

typedef struct toy_chart {
  bool scxml;
  int node_count, arrow_count;
  toy_node nodes[CHART_NODES];
  toy_arrow arrows[CHART_ARROWS];
} toy_chart;

typedef struct toy_situation {
  uint32_t active, memories[CHART_NODES]; /* sets of nodes; a memory for each region */
  int n;
} toy_situation;

/* Makes the seed's chart, and returns what loading it into the harness gives. */
cm_status toy_chart_load(harness *bench, uint64_t seed, bool scxml, toy_chart *chart);

toy_situation toy_chart_start(const toy_chart *chart);

/* `w` is the truth of the one guard in words. False, with nothing changed, if the event is refused.
 */
bool toy_chart_send(const toy_chart *chart, toy_situation *now, int event, bool w);

/* As the flat machine calls it. */
const char *toy_situation_name(arena *arena, const toy_chart *chart, const toy_situation *now);
