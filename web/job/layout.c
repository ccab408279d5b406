/* Graphviz's dot places boxes of given sizes. The page measures and draws all text itself, so none
   of the user's reaches Graphviz.

   In:  {"nodes": [{"width", "height", "rank"?, "within"?}],
        "edges": [{"from", "to", "width"?, "height"?}], "gap"}. A rank is one of dot's, such as
        "source". A box that is `within` some clusters, given by number and the outermost first,
        stays with their other boxes, and has no rank. An edge's size is that of its label, and the
        gap is the least between the boxes of a column.
   Out: {"nodes": [[x, y]], "edges": [{"curve": [[x, y]], "label": [x, y]}]}, where a curve is the
        control points of cubic Bezier segments. */
#include <gvc.h>
#include <string.h>

#include "web/bounds.h"
#include "web/job/events.h"
#include "web/job/task.h"

enum { LARGEST_SIZE = 10000, COLUMN_GAP = 26, CLUSTER_MARGIN = 16, EDGES_PLACED_EXACTLY = 300 };

typedef struct box_graph {
  Agraph_t *graph;
  Agnode_t *nodes[DRAWN_NODES];
  Agedge_t *edges[DRAWN_EDGES];
  size_t node_count, edge_count;
} box_graph;

/* Graphviz takes `char *` for text that it only reads. */
static void set(void *object, const char *attribute, const char *value) {
  agsafeset(object, (char *)attribute, (char *)value, (char *)"");
}

static void set_inches(void *object, const char *attribute, int points) {
  char inches[32];
  snprintf(inches, sizeof inches, "%.3f", points / 72.0);
  set(object, attribute, inches);
}

static bool is_size(int width, int height) {
  return width >= 0 && width <= LARGEST_SIZE && height >= 0 && height <= LARGEST_SIZE;
}

static Agraph_t *cluster_in(Agraph_t *holder, json_int_t number) {
  char text[32];
  snprintf(text, sizeof text, "cluster%" JSON_INTEGER_FORMAT, number);
  Agraph_t *cluster = agsubg(holder, text, true);
  snprintf(text, sizeof text, "%d", CLUSTER_MARGIN);
  set(cluster, "margin", text);
  return cluster;
}

static bool add_node(box_graph *picture, json_t *given) {
  int width, height;
  const char *rank = NULL;
  json_t *within = NULL;
  if (json_unpack(given, "{si si s?s s?o}", "width", &width, "height", &height, "rank", &rank,
                  "within", &within) != 0 ||
      !is_size(width, height) || json_array_size(within) > DRAWN_NODES)
    return false;
  Agraph_t *holder = picture->graph;
  for (size_t i = 0; i < json_array_size(within); i++)
    holder = cluster_in(holder, json_integer_value(json_array_get(within, i)));
  if (rank && holder == picture->graph) {
    holder = agsubg(holder, (char *)rank, true);
    set(holder, "rank", rank);
  }
  Agnode_t *node = picture->nodes[picture->node_count++] = agnode(holder, NULL, true);
  set(node, "shape", width == height ? "circle" : "box");
  set(node, "label", "");
  set(node, "fixedsize", "true");
  set_inches(node, "width", width);
  set_inches(node, "height", height);
  return true;
}

static bool add_edge(box_graph *picture, json_t *given) {
  int from, to, width = 0, height = 0;
  if (json_unpack(given, "{si si s?i s?i}", "from", &from, "to", &to, "width", &width, "height",
                  &height) != 0 ||
      (size_t)from >= picture->node_count || (size_t)to >= picture->node_count ||
      !is_size(width, height))
    return false;
  Agedge_t *edge = agedge(picture->graph, picture->nodes[from], picture->nodes[to], NULL, true);
  picture->edges[picture->edge_count++] = edge;
  set(edge, "arrowhead", "none");
  if (width > 0) {
    char blank[128];
    snprintf(blank, sizeof blank,
             "<table border='0'><tr><td width='%d' height='%d'></td></tr></table>", width, height);
    set(edge, "label", agstrdup_html(picture->graph, blank));
  }
  return true;
}

static cm_status build(box_graph *picture, json_t *given) {
  json_t *nodes = NULL, *edges = NULL;
  int gap = 0;
  bool sound =
      json_unpack(given, "{so so si}", "nodes", &nodes, "edges", &edges, "gap", &gap) == 0 &&
      is_size(gap, gap);
  if (json_array_size(nodes) > DRAWN_NODES || json_array_size(edges) > DRAWN_EDGES)
    return refuse(CM_OVER_LIMIT,
                  "the workbench draws at most %d nodes and %d edges; the other views still work",
                  DRAWN_NODES, DRAWN_EDGES);
  set(picture->graph, "rankdir", "LR");
  set_inches(picture->graph, "nodesep", gap);
  set_inches(picture->graph, "ranksep", COLUMN_GAP);
  /* Bounds the search for positions, which otherwise takes minutes on a dense graph. */
  if (json_array_size(edges) > EDGES_PLACED_EXACTLY)
    set(picture->graph, "nslimit", "4");

  for (size_t i = 0; sound && i < json_array_size(nodes); i++)
    sound = add_node(picture, json_array_get(nodes, i));
  for (size_t i = 0; sound && i < json_array_size(edges); i++)
    sound = add_edge(picture, json_array_get(edges, i));
  return sound ? CM_OK : refuse(CM_INVALID, "the drawing is malformed");
}

/* On a page, y grows downwards. */
static json_t *point_of(pointf at) { return json_pack("[ff]", at.x, -at.y); }

static json_t *route_of(Agedge_t *edge) {
  json_t *curve = json_array();
  const bezier *spline = ED_spl(edge) ? ED_spl(edge)->list : NULL;
  for (size_t i = 0; spline && i < (size_t)spline->size; i++)
    json_array_append_new(curve, point_of(spline->list[i]));
  return json_pack("{so so*}", "curve", curve, "label",
                   ED_label(edge) ? point_of(ED_label(edge)->pos) : NULL);
}

static json_t *places_of(const box_graph *picture) {
  json_t *nodes = json_array(), *edges = json_array();
  for (size_t i = 0; i < picture->node_count; i++)
    json_array_append_new(nodes, point_of(ND_coord(picture->nodes[i])));
  for (size_t i = 0; i < picture->edge_count; i++)
    json_array_append_new(edges, route_of(picture->edges[i]));
  return json_pack("{so so}", "nodes", nodes, "edges", edges);
}

cm_status lay_out(const page_request *work) {
  GVC_t *context = gvContext();
  agseterr(AGMAX);
  box_graph picture = {.graph = agopen((char *)"drawing", Agdirected, NULL)};
  json_t *given = json_loadb(work->body, work->body_size, 0, NULL);
  cm_status status = build(&picture, given);
  json_decref(given);
  if (status == CM_OK && gvLayout(context, picture.graph, "dot") != 0)
    status = refuse(CM_INVALID, "Graphviz could not lay out the drawing; is 'dot' installed?");
  if (status == CM_OK) {
    status = write_json(work->output, places_of(&picture));
    gvFreeLayout(context, picture.graph);
  }
  agclose(picture.graph);
  gvFreeContext(context);
  return status;
}
