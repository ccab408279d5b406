#include "io/read/machine/dot_graph.h"

#include <cgraph.h>
#include <stdlib.h>

#include "base/limits.h"
#include "base/map.h"

/* cgraph ends the process when it runs out of memory, so it gets only files that surely fit. */
enum { LIMIT_DOT_BYTES = 32 << 20, CGRAPH_BYTES_PER_EDGE = 320 };

/* cgraph's parser keeps its state in globals. */
static pthread_mutex_t cgraph_lock = PTHREAD_MUTEX_INITIALIZER;

/* Resets cgraph's scanner, which an open quote or comment would leave waiting for its end in the
   next file. Versions whose scanner is reentrant lack it. */
extern int aaglex_destroy(void) __attribute__((weak));

typedef struct parsed_edge {
  Agedge_t *edge;
  uint32_t line;
} parsed_edge;

typedef struct parse {
  Agiddisc_t ids; /* first, so that cgraph's pointer to it leads back here */
  job *job;
  arena *arena;
  const source *file;
  slice rest;
  uint32_t line, arrow_line;
  size_t arrows;
  LIST(parsed_edge) edges;
  cm_status status;
} parse;

/* cgraph keeps no line numbers. Each piece of text that it gets ends inside an arrow, so that the
   last arrow handed over is that of the edge being made. */
static int feed(void *channel, char *bytes, int room) {
  parse *p = channel;
  size_t size = p->status == CM_OK ? MIN(p->rest.size, (size_t)room) : 0;
  if (size > 0 && *p->rest.start == '>') {
    p->arrow_line = p->line;
    p->arrows++;
  }
  const char *arrow = memmem(p->rest.start, size, "->", 2);
  if (arrow)
    size = (size_t)(arrow - p->rest.start) + 1;
  for (size_t i = 0; i < size; i++)
    p->line += p->rest.start[i] == '\n';
  memcpy(bytes, p->rest.start, size);
  p->rest = (slice){p->rest.start + size, p->rest.size - size};
  return (int)size;
}

static cm_status keep_edge(parse *p, Agedge_t *edge) {
  if (p->edges.count == LIMIT_TRANSITIONS)
    return refuse(p->job, ((location){p->file, p->arrow_line, 0}),
                  "the graph has more than %s edges; split it", grouped(LIMIT_TRANSITIONS).text);
  if (p->edges.count > arena_room(p->arena) / CGRAPH_BYTES_PER_EDGE)
    return CM_NO_MEMORY;
  PUSH(p->arena, p->edges, (parsed_edge){edge, p->arrow_line});
  return job_poll(p->job);
}

static parse *parse_of(void *object) { return (parse *)agroot(object)->clos->disc.id; }

static void on_new_object(void *state, int kind, void *object) {
  (void)state;
  if (kind == AGEDGE && parse_of(object)->status == CM_OK)
    parse_of(object)->status = keep_edge(parse_of(object), object);
}

static void *open_ids(Agraph_t *graph, Agdisc_t *discipline) {
  (void)discipline;
  return graph;
}

/* One statement can join two sets of nodes by any number of edges. After a failure, cgraph is
   denied their ids, and so makes none. */
static long map_id(void *graph, int kind, char *name, IDTYPE *id, int create) {
  if (kind == AGEDGE && parse_of(graph)->status != CM_OK)
    return 0;
  return AgIdDisc.map(graph, kind, name, id, create);
}

/* cgraph's messages read "syntax error in line 3 near 'x'". It only warns where it splits "1st"
   into two names, but goes on to read another graph than was meant. */
static cm_status check_syntax(parse *p) {
  char *message = aglasterr(), *detail = NULL;
  const char *mark = message ? strstr(message, " in line ") : NULL;
  uint32_t line = mark ? (uint32_t)strtoul(mark + strlen(" in line "), &detail, 10) : 0;
  location where = {p->file, MIN(line, p->line), 0};
  cm_status status = CM_OK;
  if (detail && strstr(detail, " near ") == detail)
    status = invalid(p->job, where, "this is not valid DOT%.*s",
                     (int)MIN(strcspn(detail, "\n"), 60), detail);
  else if (detail && strstr(detail, " splits into two tokens"))
    status = invalid(p->job, where, "a name that starts with a digit needs quotes");
  else if (agerrors() > AGWARN)
    status = invalid(p->job, where,
                     "this is not valid DOT; check that each quote, comment and bracket is closed");
  free(message);
  return status;
}

static const char *attribute(void *object, const char *name) {
  const char *value = agget(object, (char *)name);
  return value ? value : "";
}

static cm_status copy_nodes(parse *p, Agraph_t *parsed, dot_graph *graph) {
  for (Agnode_t *node = agfstnode(parsed); node; node = agnxtnode(parsed, node)) {
    dot_node copy = {.invisible = strstr(attribute(node, "style"), "invis")};
    NEED(copy.name = text_copy(p->arena, slice_of(agnameof(node))));
    NEED(copy.label = text_copy(p->arena, slice_of(attribute(node, "label"))));
    NEED(copy.shape = text_copy(p->arena, slice_of(attribute(node, "shape"))));
    copy.double_outline = slice_is_word(slice_of(copy.shape), "doublecircle") ||
                          strcmp(attribute(node, "peripheries"), "2") == 0;
    PUSH(p->arena, graph->nodes, copy);
  }
  return CM_OK;
}

static cm_status copy_edge(parse *p, parsed_edge parsed, dot_graph *graph) {
  Agedge_t *edge = parsed.edge;
  /* Nodes are numbered from 1, as they are made. */
  uint32_t tail = (uint32_t)AGSEQ(agtail(edge)) - 1, head = (uint32_t)AGSEQ(aghead(edge)) - 1;
  if (strstr(attribute(edge, "style"), "invis"))
    return CM_OK;
  const char *label = attribute(edge, "label"), *direction = attribute(edge, "dir");
  if (!*label)
    label = attribute(edge, "xlabel");
  bool html = *label && aghtmlstr((char *)label);
  NEED(label = text_copy(p->arena, slice_of(label)));
  bool back = strcmp(direction, "back") == 0;
  if (!back)
    PUSH(p->arena, graph->edges, (dot_edge){tail, head, label, html, parsed.line});
  if (back || (strcmp(direction, "both") == 0 && head != tail))
    PUSH(p->arena, graph->edges, (dot_edge){head, tail, label, html, parsed.line});
  if (!graph->nodes.items[tail].line)
    graph->nodes.items[tail].line = parsed.line;
  if (!graph->nodes.items[head].line)
    graph->nodes.items[head].line = parsed.line;
  return CM_OK;
}

static cm_status copy_graph(parse *p, Agraph_t *parsed, bool followed, dot_graph *graph) {
  location file = {.source = p->file};
  TRY(p->status);
  TRY(check_syntax(p));
  if (!parsed)
    return invalid(p->job, file, "the file holds no graph; begin one with 'digraph {'");
  if (followed)
    return invalid(p->job, file, "the file holds several graphs; give each its own file");
  if (!agisdirected(parsed))
    return invalid(p->job, file, "the graph is undirected; write 'digraph', and '->' for '--'");
  if (agisstrict(parsed) && p->arrows > p->edges.count)
    warn(p->job, "strict-graph", file,
         "a strict graph keeps only one edge from a node to another; remove 'strict' to keep all");
  TRY(copy_nodes(p, parsed, graph));
  for (size_t e = 0; e < p->edges.count; e++)
    TRY(copy_edge(p, p->edges.items[e], graph));
  return CM_OK;
}

static cm_status parse_locked(parse *p, dot_graph *graph) {
  Agiodisc_t input = AgIoDisc;
  input.afread = feed;
  Agdisc_t discipline = AgDefaultDisc;
  discipline.id = &p->ids;
  discipline.io = &input;

  agerrlevel_t printed = agseterr(AGMAX);
  agreseterrors();
  agerr(AGWARN, "%s", ""); /* replaces the last message of an earlier file */
  agsetfile(NULL);
  Agraph_t *parsed = agread(p, &discipline);
  Agraph_t *next = parsed ? agread(p, &discipline) : NULL;
  cm_status status = copy_graph(p, parsed, next, graph);
  if (next)
    agclose(next);
  if (parsed)
    agclose(parsed);
  if (aaglex_destroy)
    aaglex_destroy();
  agseterr(printed);
  return status;
}

cm_status dot_parse(job *job, arena *arena, const source *file, dot_graph *graph) {
  if (file->size > LIMIT_DOT_BYTES)
    return refuse(job, ((location){.source = file}),
                  "a DOT file may have at most %s; write the machine as an .fsm file",
                  byte_size(LIMIT_DOT_BYTES).text);
  parse p = {.ids = AgIdDisc, .job = job, .arena = arena, .file = file, .line = 1};
  p.rest = (slice){file->text, file->size};
  p.ids.open = open_ids;
  p.ids.map = map_id;
  p.ids.idregister = on_new_object;

  pthread_mutex_lock(&cgraph_lock);
  cm_status status = parse_locked(&p, graph);
  pthread_mutex_unlock(&cgraph_lock);
  return status;
}
