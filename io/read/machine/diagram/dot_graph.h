/* A DOT file's nodes and edges, copied out of Graphviz's cgraph. */
#pragma once

#include "base/job.h"

/* An attribute that is not set is "". Names and labels keep their backslash escapes. */
typedef struct dot_node {
  const char *name, *label, *shape;
  bool html; /* its label stands in angle brackets */
  bool invisible;
  bool double_outline;
  uint32_t line; /* of its first edge, or 0 */
} dot_node;

typedef struct dot_edge {
  uint32_t from, to; /* as the arrow is drawn */
  const char *label;
  bool html; /* the label stands in angle brackets */
  uint32_t line;
  const char *port; /* that it leaves its node by */
} dot_edge;

/* In the file's order. An invisible edge only serves the layout, and is left out. */
typedef struct dot_graph {
  LIST(dot_node) nodes;
  LIST(dot_edge) edges;
} dot_graph;

cm_status dot_parse(job *job, arena *arena, const source *file, dot_graph *graph);
