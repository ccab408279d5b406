#include "tests/support/toy_chart.h"

#include "base/random.h"

static const char *const UPDATES[] = {NULL, "0", "1", "2", "2 - n"};
static const char *const GUARDS[] = {NULL, "n == 0", "n != 1", "n > 1", "w", "n > 0 && !w"};

static bool has(uint32_t set, int node) { return set >> node & 1; }

static bool is_inside(const toy_chart *chart, int inner, int outer) {
  while (inner > outer)
    if ((inner = chart->nodes[inner].parent) == outer)
      return true;
  return false;
}

static bool is_leaf_node(const toy_chart *chart, int node) {
  return node + 1 == chart->node_count || chart->nodes[node + 1].parent != node;
}

/* ---- Making one ---------------------------------------------------------------------------- */

static int add_node(toy_chart *chart, rng *random, toy_node_kind kind, int parent) {
  toy_node *added = &chart->nodes[chart->node_count];
  *added = (toy_node){kind, .parent = parent};
  if (kind == TOY_STATE && rng_below(random, 2) == 0)
    *(rng_below(random, 2) ? &added->on_entry : &added->on_exit) = 1 + (int)rng_below(random, 4);
  return chart->node_count++;
}

static void add_arrow(toy_chart *chart, toy_arrow arrow) {
  if (chart->arrow_count < CHART_ARROWS)
    chart->arrows[chart->arrow_count++] = arrow;
}

/* A region has two states, and perhaps a choice between them and an end. */
static void add_region(toy_chart *chart, rng *random, int owner, int depth, bool ends, int *room) {
  int region = add_node(chart, random, TOY_REGION, owner), states[2];
  for (int i = 0; i < 2; i++) {
    states[i] = add_node(chart, random, TOY_STATE, region);
    int regions = depth < 2 ? (int)rng_below(random, 3) : 0;
    bool completes = rng_below(random, 3) == 0;
    if (regions * (3 + completes) > *room || !regions)
      continue;
    *room -= regions * (3 + completes);
    for (int k = 0; k < regions; k++)
      add_region(chart, random, states[i], depth + 1, completes, room);
    if (completes)
      add_arrow(chart, (toy_arrow){states[i], states[0], .event = -2});
  }
  if (*room > 0 && rng_below(random, 3) == 0) {
    int choice = add_node(chart, random, TOY_CHOICE, region);
    --*room;
    add_arrow(chart, (toy_arrow){choice, states[0], -1, .guard = 1 + (int)rng_below(random, 5)});
    add_arrow(chart, (toy_arrow){choice, states[1], -1, .update = (int)rng_below(random, 5)});
  }
  if (ends)
    add_node(chart, random, TOY_FINAL, region);
}

/* A state has for each event at most one arrow with a guard, and after that one without. */
static bool is_ambiguous(const toy_chart *chart, toy_arrow arrow) {
  for (int a = 0; a < chart->arrow_count; a++)
    if (chart->arrows[a].from == arrow.from && chart->arrows[a].event == arrow.event &&
        (arrow.guard || !chart->arrows[a].guard))
      return true;
  return false;
}

static void add_arrows(toy_chart *chart, rng *random) {
  for (int tries = 0; tries < 40; tries++) {
    toy_arrow arrow = {(int)rng_below(random, chart->node_count),
                       .to = (int)rng_below(random, chart->node_count)};
    arrow.to = arrow.to ? arrow.to : -1;
    arrow.event = (int)rng_below(random, CHART_EVENTS);
    arrow.guard = rng_below(random, 3) ? 0 : 1 + (int)rng_below(random, 5);
    arrow.update = arrow.to < 0 || rng_below(random, 3) == 0 ? 1 + (int)rng_below(random, 4) : 0;
    arrow.deep = rng_below(random, 2);
    arrow.raises = arrow.event < CHART_EVENTS - 1 && rng_below(random, 8) == 0;
    if (chart->nodes[arrow.from].kind == TOY_STATE && !is_ambiguous(chart, arrow))
      add_arrow(chart, arrow);
  }
}

/* ---- Writing it ---------------------------------------------------------------------------- */

static bool to_history(const toy_chart *chart, const toy_arrow *arrow) {
  return arrow->to >= 0 && chart->nodes[arrow->to].kind == TOY_REGION;
}

static void put_assign(buffer *out, const char *before, int update, const char *after) {
  if (update)
    buffer_format(out, "%s<assign location='n' expr='%s'/>%s", before, UPDATES[update], after);
}

static void put_scxml_arrow(buffer *out, const toy_chart *chart, const toy_arrow *arrow) {
  buffer_text(out, "<transition");
  if (arrow->event != -1)
    buffer_format(out, arrow->event < 0 ? " event='done.state.s%d'" : " event='e%d'",
                  arrow->event < 0 ? arrow->from : arrow->event);
  if (arrow->guard)
    buffer_format(out, " cond='%s'",
                  arrow->guard == 5 ? "n > 0 &amp;&amp; !w" : GUARDS[arrow->guard]);
  if (arrow->to >= 0)
    buffer_format(out, " target='%c%d'", to_history(chart, arrow) ? "hd"[arrow->deep] : 's',
                  arrow->to);
  buffer_char(out, '>');
  put_assign(out, "", arrow->update, "");
  buffer_format(out, "%s</transition>\n", arrow->raises ? "<raise event='e3'/>" : "");
}

static void put_scxml(buffer *out, const toy_chart *chart, int at) {
  const toy_node *node = &chart->nodes[at];
  const char *tag = node->kind == TOY_FINAL                               ? "final"
                    : node->kind == TOY_STATE && !is_leaf_node(chart, at) ? "parallel"
                                                                          : "state";
  buffer_format(out, "<%s id='s%d'>\n", tag, at);
  if (node->kind == TOY_REGION)
    buffer_format(out, "<history id='h%d'/><history id='d%d' type='deep'/>", at, at);
  put_assign(out, "<onentry>", node->on_entry, "</onentry>");
  put_assign(out, "<onexit>", node->on_exit, "</onexit>");
  for (int a = 0; a < chart->arrow_count; a++)
    if (chart->arrows[a].from == at)
      put_scxml_arrow(out, chart, &chart->arrows[a]);
  for (int child = at + 1; child < chart->node_count; child++)
    if (chart->nodes[child].parent == at)
      put_scxml(out, chart, child);
  buffer_format(out, "</%s>\n", tag);
}

static void put_plantuml_states(buffer *out, const toy_chart *chart, int region) {
  static const char *const KINDS[] = {"", "", " <<choice>>", " <<end>>"};
  buffer_format(out, "state h%d <<history>>\nstate d%d <<history*>>\n", region, region);
  for (int at = region + 1; at < chart->node_count; at++) {
    const toy_node *node = &chart->nodes[at];
    if (node->parent != region)
      continue;
    buffer_format(out, "state s%d%s", at, KINDS[node->kind]);
    for (int inner = at + 1; inner < chart->node_count; inner++)
      if (chart->nodes[inner].parent == at) {
        buffer_text(out, inner == at + 1 ? " {\n" : "--\n");
        put_plantuml_states(out, chart, inner);
      }
    buffer_text(out, is_leaf_node(chart, at) ? "\n" : "}\n");
    if (node->on_entry || node->on_exit)
      buffer_format(out, "s%d : %s / n = %s\n", at, node->on_entry ? "entry" : "exit",
                    UPDATES[node->on_entry + node->on_exit]);
  }
  buffer_format(out, "[*] --> s%d%s\n", region + 1, region ? "" : " : / n = 0");
}

static void put_plantuml_arrow(buffer *out, const toy_chart *chart, const toy_arrow *arrow) {
  buffer_format(out, "s%d", arrow->from);
  if (arrow->to >= 0)
    buffer_format(out, " --> %c%d", to_history(chart, arrow) ? "hd"[arrow->deep] : 's', arrow->to);
  buffer_format(out, arrow->event < 0 ? " :" : " : e%d", arrow->event);
  if (arrow->guard)
    buffer_format(out, " [%s]", GUARDS[arrow->guard]);
  buffer_text(out, " / ");
  if (arrow->update)
    buffer_format(out, "n = %s; ", UPDATES[arrow->update]);
  buffer_text(out, arrow->raises ? "raise e3\n" : "\n");
}

cm_status toy_chart_load(harness *bench, uint64_t seed, bool scxml, toy_chart *chart) {
  rng random = rng_stream(seed, 0);
  buffer text = {.arena = bench->arena};
  int room = CHART_NODES - 3;
  *chart = (toy_chart){.scxml = scxml};
  add_region(chart, &random, -1, 0, false, &room);
  add_arrows(chart, &random);
  if (scxml) {
    buffer_text(&text, "<scxml><datamodel><data id='n' expr='0'/></datamodel>\n");
    put_scxml(&text, chart, 0);
    buffer_text(&text, "</scxml>\n");
  } else {
    put_plantuml_states(&text, chart, 0);
    for (int a = 0; a < chart->arrow_count; a++)
      put_plantuml_arrow(&text, chart, &chart->arrows[a]);
  }
  return harness_load(bench, scxml ? "toy.scxml" : "toy.puml", buffer_string(&text));
}

/* ---- Running it ---------------------------------------------------------------------------- */

typedef struct toy_run {
  const toy_chart *chart;
  toy_situation *now;
  bool w;
  int queue[64], queued; /* events, or CHART_EVENTS + the state that has completed */
} toy_run;

static void apply_update(toy_situation *now, int update) {
  now->n = !update ? now->n : update == 4 ? 2 - now->n : update - 1;
}

static bool guard_holds(const toy_run *run, int guard) {
  int n = run->now->n;
  return (bool[]){true, n == 0, n != 1, n > 1, run->w, n > 0 && !run->w}[guard];
}

static uint32_t nodes_inside(const toy_chart *chart, int outer, bool only_children) {
  uint32_t set = 0;
  for (int at = 0; at < chart->node_count; at++)
    set |=
        (uint32_t)(only_children ? chart->nodes[at].parent == outer : is_inside(chart, at, outer))
        << at;
  return set;
}

static bool has_ended(const toy_chart *chart, uint32_t active, int region) {
  for (int at = 0; at < chart->node_count; at++)
    if (chart->nodes[at].parent == region && chart->nodes[at].kind == TOY_FINAL && has(active, at))
      return true;
  return false;
}

static void enter_node(toy_run *run, int at, uint32_t wanted);

/* All regions of a state; of a region, the child that is or holds what is wanted, or else the
 * first. */
static void enter_below(toy_run *run, int outer, uint32_t wanted) {
  const toy_chart *chart = run->chart;
  bool chooses = chart->nodes[outer].kind == TOY_REGION;
  if (chooses && !(wanted & nodes_inside(chart, outer, false)))
    wanted = 1U << (outer + 1);
  for (int at = outer + 1; at < chart->node_count; at++)
    if (chart->nodes[at].parent == outer &&
        (!chooses || wanted & (1U << at | nodes_inside(chart, at, false))))
      enter_node(run, at, wanted);
}

static void enter_node(toy_run *run, int at, uint32_t wanted) {
  const toy_chart *chart = run->chart;
  run->now->active |= 1U << at;
  apply_update(run->now, chart->nodes[at].on_entry);
  enter_below(run, at, wanted);
  if (chart->nodes[at].kind != TOY_FINAL)
    return;
  int owner = chart->nodes[chart->nodes[at].parent].parent;
  for (int region = 0; region < chart->node_count; region++)
    if (chart->nodes[region].parent == owner && !has_ended(chart, run->now->active, region))
      return;
  run->queue[run->queued++] = CHART_EVENTS + owner;
}

/* The innermost region around both ends. */
static int region_of(const toy_chart *chart, const toy_arrow *arrow) {
  int region = chart->nodes[arrow->from].parent;
  while (!is_inside(chart, arrow->to, region) && region != arrow->to)
    region = chart->nodes[chart->nodes[region].parent].parent;
  return region;
}

static uint32_t nodes_left(const toy_run *run, const toy_arrow *arrow) {
  return arrow->to < 0
             ? 0
             : run->now->active & nodes_inside(run->chart, region_of(run->chart, arrow), false);
}

static int arrow_above(const toy_run *run, int leaf, int event) {
  const toy_chart *chart = run->chart;
  for (int at = leaf; at >= 0; at = chart->nodes[at].parent)
    for (int a = 0; a < chart->arrow_count; a++) {
      const toy_arrow *arrow = &chart->arrows[a];
      if (arrow->from == at && (arrow->event == -2 ? CHART_EVENTS + at : arrow->event) == event &&
          guard_holds(run, arrow->guard))
        return a;
    }
  return -1;
}

static int select_arrows(const toy_run *run, int event, const toy_arrow **chosen) {
  const toy_chart *chart = run->chart;
  uint32_t seen = 0;
  int count = 0;
  for (int leaf = 0; leaf < chart->node_count; leaf++) {
    int a = has(run->now->active, leaf) && is_leaf_node(chart, leaf) ? arrow_above(run, leaf, event)
                                                                     : -1;
    if (a < 0 || has(seen, a))
      continue;
    seen |= 1U << a;
    const toy_arrow *arrow = &chart->arrows[a];
    bool wins = true;
    for (int i = 0; i < count; i++)
      if (nodes_left(run, arrow) & nodes_left(run, chosen[i]))
        wins &= is_inside(chart, arrow->from, chosen[i]->from);
    int kept = 0;
    for (int i = 0; i < count; i++)
      if (!wins || !(nodes_left(run, arrow) & nodes_left(run, chosen[i])))
        chosen[kept++] = chosen[i];
    chosen[kept] = arrow;
    count = kept + wins;
  }
  return count;
}

static bool microstep(toy_run *run, int event) {
  const toy_chart *chart = run->chart;
  toy_situation *now = run->now;
  const toy_arrow *chosen[CHART_ARROWS + 1];
  int count = select_arrows(run, event, chosen);
  uint32_t left = 0, before = now->active;
  for (int i = 0; i < count; i++)
    left |= nodes_left(run, chosen[i]);
  for (int at = chart->node_count; at-- > 0;) {
    if (has(left, at) && chart->nodes[at].kind == TOY_REGION)
      now->memories[at] = !chart->scxml && has_ended(chart, before, at)
                              ? 0
                              : before & nodes_inside(chart, at, false);
    apply_update(now, has(left, at) ? chart->nodes[at].on_exit : 0);
  }
  now->active &= ~left;
  for (int i = 0; i < count; i++) {
    apply_update(now, chosen[i]->update);
    if (chosen[i]->raises)
      run->queue[run->queued++] = CHART_EVENTS - 1;
  }
  for (int i = 0; i < count; i++) {
    const toy_arrow *arrow = chosen[i];
    uint32_t wanted = arrow->to < 0 ? 0 : 1U << arrow->to;
    if (to_history(chart, arrow))
      wanted |= now->memories[arrow->to] & nodes_inside(chart, arrow->to, !arrow->deep);
    if (wanted)
      enter_below(run, region_of(chart, arrow), wanted);
  }
  return count > 0;
}

toy_situation toy_chart_start(const toy_chart *chart) {
  toy_situation now = {0};
  enter_node(&(toy_run){chart, .now = &now}, 0, 0);
  return now;
}

bool toy_chart_send(const toy_chart *chart, toy_situation *now, int event, bool w) {
  toy_run run = {chart, now, .w = w};
  if (!microstep(&run, event))
    return false;
  for (int head = 0; microstep(&run, -1) || head < run.queued;) {
    const toy_arrow *waiting[CHART_ARROWS + 1];
    if (!select_arrows(&run, -1, waiting) && head < run.queued)
      microstep(&run, run.queue[head++]);
  }
  return true;
}

const char *toy_situation_name(arena *arena, const toy_chart *chart, const toy_situation *now) {
  buffer name = {.arena = arena};
  for (int at = 0; at < chart->node_count; at++)
    if (has(now->active, at) && is_leaf_node(chart, at))
      buffer_format(&name, "%ss%d", name.size ? " + " : "", at);
  return buffer_string(&name);
}
