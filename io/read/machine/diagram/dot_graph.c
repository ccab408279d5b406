#include "io/read/machine/diagram/dot_graph.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/limits.h"
#include "base/map.h"

/* From Graphviz 9 on, cgraph.h has a macro of this name too. */
#undef PRINTF_LIKE
#include <cgraph.h>

/* cgraph ends the process when it runs out of memory, so it gets only files that surely fit. */
enum { LIMIT_DOT_BYTES = 32 << 20, CGRAPH_BYTES_PER_EDGE = 320 };

/* cgraph's parser keeps its state in globals. */
static pthread_mutex_t cgraph_lock = PTHREAD_MUTEX_INITIALIZER;

/* Before Graphviz 13, a quote, comment or HTML label that one file leaves open goes on into the
   next. These lines close them, and are comments where nothing is open. */
static const char close_comment_or_quote[] = "\n//*/\n//\"\n", close_angle[] = "//>\n";

typedef struct parsed_edge {
  Agedge_t *edge;
  uint32_t line;
} parsed_edge;

typedef struct dot_parser {
  Agiddisc_t ids;    /* first, so that cgraph's pointer to it leads back here */
  void *default_ids; /* the state of cgraph's own allocator, to which ours passes the work */
  job *job;
  arena *arena;
  const source *file;
  slice inserted, rest; /* what cgraph is yet to read: text of ours, then the file's */
  bool ended;
  uint32_t line, arrow_line;
  size_t arrows, angles;
  LIST(parsed_edge) edges;
  cm_status status;
} dot_parser;

/* cgraph keeps no line numbers. So a piece ends inside an arrow, and the last arrow handed over is
   that of the edge being made. It ends at a brace too, as cgraph may drop what it has read past the
   end of a graph. */
static slice take_piece(dot_parser *p, size_t room) {
  slice piece = {p->rest.start, 0};
  if (*piece.start == '>') {
    p->arrow_line = p->line;
    p->arrows++;
  }
  while (piece.size < MIN(p->rest.size, room)) {
    char last = piece.start[piece.size++];
    p->line += last == '\n';
    p->angles += last == '<';
    if (last == '}' || (last == '-' && piece.size < p->rest.size && piece.start[piece.size] == '>'))
      break;
  }
  p->rest = (slice){piece.start + piece.size, p->rest.size - piece.size};
  return piece;
}

static slice next_piece(dot_parser *p, size_t room) {
  if (p->rest.size > 0 && p->status == CM_OK)
    return take_piece(p, room);
  if (!p->ended) {
    p->ended = true;
    return slice_of(close_comment_or_quote);
  }
  if (p->angles == 0)
    return slice_of("");
  p->angles--;
  return slice_of(close_angle);
}

static int feed(void *channel, char *bytes, int room) {
  dot_parser *p = channel;
  slice piece = p->inserted.size > 0 ? p->inserted : next_piece(p, (size_t)room);
  size_t size = MIN(piece.size, (size_t)room);
  memcpy(bytes, piece.start, size);
  p->inserted = (slice){piece.start + size, piece.size - size};
  return (int)size;
}

/* ---- An id allocator that sees each edge as it is made ------------------------------------- */

static cm_status keep_edge(dot_parser *p, Agedge_t *edge) {
  if (p->edges.count == LIMIT_TRANSITIONS)
    return refuse(p->job, ((location){p->file, p->arrow_line, 0}),
                  "the graph has more than %s edges; split it", grouped(LIMIT_TRANSITIONS).text);
  if (p->edges.count > arena_room(p->arena) / CGRAPH_BYTES_PER_EDGE)
    return CM_NO_MEMORY;
  PUSH(p->arena, p->edges, (parsed_edge){edge, p->arrow_line});
  return job_poll(p->job);
}

static void *open_ids(Agraph_t *graph, Agdisc_t *discipline) {
  dot_parser *p = (dot_parser *)discipline->id;
  p->default_ids = AgIdDisc.open(graph, discipline);
  return p;
}

/* One statement can join two sets of nodes by any number of edges. After a failure, cgraph is
   denied their ids, and so makes none. */
static long map_id(void *state, int kind, char *name, IDTYPE *id, int create) {
  dot_parser *p = state;
  if (kind == AGEDGE && p->status != CM_OK)
    return 0;
  return AgIdDisc.map(p->default_ids, kind, name, id, create);
}

static void register_id(void *state, int kind, void *object) {
  dot_parser *p = state;
  if (kind == AGEDGE && p->status == CM_OK)
    p->status = keep_edge(p, object);
}

static void free_id(void *state, int kind, IDTYPE id) {
  AgIdDisc.free(((dot_parser *)state)->default_ids, kind, id);
}

static char *print_id(void *state, int kind, IDTYPE id) {
  return AgIdDisc.print(((dot_parser *)state)->default_ids, kind, id);
}

static void close_ids(void *state) { AgIdDisc.close(((dot_parser *)state)->default_ids); }

/* ---- The graph ----------------------------------------------------------------------------- */

/* cgraph's messages read "syntax error in line 3 near 'x'". It only warns where it splits "1st"
   into two names, but goes on to read another graph than was meant. */
static cm_status check_syntax(dot_parser *p) {
  char *message = aglasterr(), *detail = NULL;
  const char *mark = message ? strstr(message, " in line ") : NULL;
  uint32_t line = mark ? (uint32_t)strtoul(mark + strlen(" in line "), &detail, 10) : 0;
  location where = {p->file, MIN(line, p->line), 0};
  cm_status status = CM_OK;
  if (detail && strstr(detail, " near ") == detail && line <= p->line)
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

static cm_status copy_nodes(dot_parser *p, Agraph_t *parsed, dot_graph *graph) {
  for (Agnode_t *node = agfstnode(parsed); node; node = agnxtnode(parsed, node)) {
    dot_node copy = {.invisible = strstr(attribute(node, "style"), "invis")};
    NEED(copy.name = text_copy(p->arena, slice_of(agnameof(node))));
    NEED(copy.label = text_copy(p->arena, slice_of(attribute(node, "label"))));
    NEED(copy.shape = text_copy(p->arena, slice_of(attribute(node, "shape"))));
    copy.html = *copy.label && aghtmlstr((char *)attribute(node, "label"));
    copy.double_outline = slice_is_word(slice_of(copy.shape), "doublecircle") ||
                          strcmp(attribute(node, "peripheries"), "2") == 0;
    PUSH(p->arena, graph->nodes, copy);
  }
  return CM_OK;
}

static void put_escaped_name(buffer *out, void *object) {
  for (const char *at = agnameof(object); *at; at++) {
    buffer_text(out, strchr("/[]", *at) ? "\\" : "");
    buffer_char(out, *at);
  }
}

/* \T, \H, \E and \G stand for the names of the tail, the head, the edge and the graph. */
static const char *with_ends_named(arena *arena, const char *label, Agedge_t *edge) {
  if (!strchr(label, '\\'))
    return text_copy(arena, slice_of(label));
  buffer named = {.arena = arena};
  for (const char *at = label; *at; at++) {
    char escaped = *at == '\\' ? at[1] : '\0';
    if (escaped == 'T' || escaped == 'E')
      put_escaped_name(&named, agtail(edge));
    buffer_text(&named, escaped == 'E' ? "->" : "");
    if (escaped == 'H' || escaped == 'E')
      put_escaped_name(&named, aghead(edge));
    if (escaped == 'G' && *agnameof(agroot(edge)) != '%')
      put_escaped_name(&named, agroot(edge));
    if (!escaped || !strchr("THEG", escaped))
      buffer_add(&named, at, escaped ? 2 : 1);
    at += escaped != '\0';
  }
  return buffer_string(&named);
}

static cm_status copy_edge(dot_parser *p, parsed_edge parsed, dot_graph *graph) {
  Agedge_t *edge = parsed.edge;
  /* Nodes are numbered from 1, as they are made. */
  uint32_t tail = (uint32_t)AGSEQ(agtail(edge)) - 1, head = (uint32_t)AGSEQ(aghead(edge)) - 1;
  if (strstr(attribute(edge, "style"), "invis"))
    return CM_OK;
  const char *label = attribute(edge, "label"), *direction = attribute(edge, "dir");
  if (!*label)
    label = attribute(edge, "xlabel");
  bool html = *label && aghtmlstr((char *)label);
  NEED(label = with_ends_named(p->arena, label, edge));
  const char *tail_port = text_copy(p->arena, slice_of(attribute(edge, "tailport")));
  const char *head_port = text_copy(p->arena, slice_of(attribute(edge, "headport")));
  NEED(tail_port && head_port);
  bool back = strcmp(direction, "back") == 0;
  if (!back)
    PUSH(p->arena, graph->edges, (dot_edge){tail, head, label, html, parsed.line, tail_port});
  if (back || (strcmp(direction, "both") == 0 && head != tail))
    PUSH(p->arena, graph->edges, (dot_edge){head, tail, label, html, parsed.line, head_port});
  if (!graph->nodes.items[tail].line)
    graph->nodes.items[tail].line = parsed.line;
  if (!graph->nodes.items[head].line)
    graph->nodes.items[head].line = parsed.line;
  return CM_OK;
}

static cm_status copy_graph(dot_parser *p, Agraph_t *parsed, dot_graph *graph) {
  location file = {.source = p->file};
  TRY(p->status);
  TRY(check_syntax(p));
  if (!parsed)
    return invalid(p->job, file, "the file holds no graph; begin one with 'digraph {'");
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

/* NULL at the end of the file, or after an error. */
static Agraph_t *next_graph(dot_parser *p, Agdisc_t *discipline) {
  char directive[32]; /* as from the C preprocessor: it sets the line that messages give */
  snprintf(directive, sizeof directive, "\n# %u\n", p->line);
  p->inserted = slice_of(directive);
  Agraph_t *parsed = agread(p, discipline);
  p->inserted = slice_of("");
  return parsed;
}

static cm_status parse_only_graph(dot_parser *p, dot_graph *graph) {
  Agiodisc_t input = AgIoDisc;
  input.afread = feed;
  Agdisc_t discipline = AgDefaultDisc;
  discipline.id = &p->ids;
  discipline.io = &input;

  Agraph_t *parsed = next_graph(p, &discipline);
  cm_status status = copy_graph(p, parsed, graph);
  if (parsed)
    agclose(parsed);
  TRY(status);
  if (!(parsed = next_graph(p, &discipline)))
    return p->status == CM_OK ? check_syntax(p) : p->status;
  agclose(parsed);
  return invalid(p->job, ((location){.source = p->file}),
                 "the file holds several graphs; give each its own file");
}

cm_status dot_parse(job *job, arena *arena, const source *file, dot_graph *graph) {
  if (file->size > LIMIT_DOT_BYTES)
    return refuse(job, ((location){.source = file}),
                  "a DOT file may have at most %s; write the machine as an .fsm file",
                  byte_size(LIMIT_DOT_BYTES).text);
  dot_parser p = {.ids = AgIdDisc, .job = job, .arena = arena, .file = file, .line = 1};
  p.rest = (slice){file->text, file->size};
  p.ids.open = open_ids;
  p.ids.map = map_id;
  p.ids.idregister = register_id;
  p.ids.free = free_id;
  p.ids.print = print_id;
  p.ids.close = close_ids;

  pthread_mutex_lock(&cgraph_lock);
  agerrlevel_t printed = agseterr(AGMAX);
  agreseterrors();
  agerr(AGWARN, "%s", ""); /* replaces the last message of an earlier file */
  cm_status status = parse_only_graph(&p, graph);
  agseterr(printed);
  pthread_mutex_unlock(&cgraph_lock);
  return status;
}
