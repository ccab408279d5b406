#include "kernel/spec/table/listed.h"

#include "kernel/logic/bit_matrix.h"

#include "kernel/spec/hand_test.h"
#include "kernel/spec/start.h"
#include "kernel/spec/strategies.h"
#include "kernel/suite/stream.h"

/* Each starting test, kept or hand-written, claims one rule that it falls under. */
typedef struct rule_listing {
  const request *request;
  const spec *spec;
  const sink *out;
  bool merged, numbered;
  suite starts;
  bool *values; /* for each start, its causes */
  bool *leads;  /* for each start, whether it comes before the rules */
  size_t leading, leading_claims;
  map claims; /* to the start: from a merged rule's id, or from a plain rule's causes */
  bool *rule; /* room for one */
  /* While merged rules are matched */
  bit_matrix true_in; /* for each cause, the starts in which it holds */
  bit_matrix open;    /* one row: the starts that have no rule yet */
  size_t first_open;
  uint64_t rule_count;
  /* Where starts lead, the rules' own ids and places no longer hold. */
  bool renumbered;
  range window;
  uint64_t position, last_id;
} rule_listing;

static bool *values_of(const rule_listing *list, size_t start) {
  return list->values + start * list->spec->causes.count;
}

static slice causes_key(const rule_listing *list, const bool *rule) {
  return (slice){(const char *)rule, list->spec->causes.count * sizeof *rule};
}

static slice id_key(const test *rule) { return (slice){(const char *)&rule->id, sizeof rule->id}; }

static cm_status list_starts(rule_listing *list) {
  arena *arena = list->starts.arena;
  TRY(spec_starting_tests(list->request, &list->starts));
  size_t count = list->starts.tests.count;
  ALLOC(arena, list->values, count * list->spec->causes.count);
  ALLOC(arena, list->leads, count);
  ALLOC(arena, list->rule, list->spec->causes.count);
  for (size_t i = 0; i < count; i++) {
    const test *start = &list->starts.tests.items[i];
    spec_get_rule(list->spec, list->request->columns, start->cells, values_of(list, i));
    list->leads[i] = start->id != 0;
  }
  return CM_OK;
}

/* ---- Which start claims which rule ----------------------------------------------------------- */

static cm_status claim_plain_rules(rule_listing *list) {
  list->numbered = true;
  for (uint32_t i = 0; i < list->starts.tests.count; i++) {
    uint32_t first = i;
    TRY(map_intern(&list->claims, causes_key(list, values_of(list, i)), &first));
    test *owner = &list->starts.tests.items[first], *start = &list->starts.tests.items[i];
    list->leading_claims += first == i && list->leads[i];
    /* Two numbers of one rule need a test each. */
    list->leads[i] |= memcmp(owner->cells, start->cells, list->starts.width * sizeof(cell)) != 0;
    if (first != i && !list->leads[i])
      NEED(owner->name = join_test_names(list->starts.arena, owner->name, start->name));
  }
  return CM_OK;
}

static uint32_t first_open_start_under(rule_listing *list, const test *rule) {
  const spec *spec = list->spec;
  spec_get_rule(spec, list->request->columns, rule->cells, list->rule);
  for (size_t word = list->first_open / WORD_BITS; word < list->open.stride; word++) {
    uint64_t under = list->open.words[word];
    for (size_t i = 0; under && i < spec->causes.count; i++)
      if (!spec_leaves_free(spec, rule, i))
        under &= matrix_row(&list->true_in, i)[word] ^ (list->rule[i] ? 0 : UINT64_MAX);
    if (under)
      return (uint32_t)(word * WORD_BITS + lowest_one(under));
  }
  return NO_INDEX;
}

static cm_status offer_rule(void *context, const test *rule) {
  rule_listing *list = context;
  list->rule_count++;
  list->numbered = rule->rule != NULL;
  uint32_t index = rule->validity == RULE_VALID ? first_open_start_under(list, rule) : NO_INDEX;
  if (index == NO_INDEX)
    return CM_OK;
  bit_clear(list->open.words, index);
  list->first_open = row_next_one(&list->open, 0, list->first_open);
  list->leading_claims += list->leads[index];

  suite copies = {.arena = list->starts.arena, .width = list->starts.width};
  TRY(suite_add_copy(&copies, rule));
  test *start = &list->starts.tests.items[index];
  start->any = copies.tests.items[0].any;
  start->pattern = copies.tests.items[0].pattern;
  start->rule = copies.tests.items[0].rule;
  return map_intern(&list->claims, id_key(rule), &index);
}

static cm_status offer_rules(void *context, const batch *rules, arena *scratch,
                             const buffer *bytes) {
  (void)bytes;
  rule_listing *list = context;
  return batch_visit(rules, list->request->columns, scratch, offer_rule, list);
}

static cm_status claim_merged_rules(rule_listing *list, rule_streamer *rules, void *context) {
  arena *arena = list->starts.arena;
  size_t count = list->starts.tests.count;
  TRY(matrix_open(arena, list->spec->causes.count, count, &list->true_in));
  TRY(matrix_open(arena, 1, count, &list->open));
  for (size_t start = 0; start < count; start++) {
    bit_set(list->open.words, start);
    for (size_t i = 0; i < list->spec->causes.count; i++)
      if (values_of(list, start)[i])
        bit_set(matrix_row(&list->true_in, i), start);
  }
  TRY(rules(context, list->request, &(sink){list, .commit = offer_rules}));
  FOR_EACH_ONE (start, &list->open, 0) {
    list->leads[start] = true;
    ALLOC(arena, list->starts.tests.items[start].any, list->starts.width);
  }
  return CM_OK;
}

/* ---- The stream ---------------------------------------------------------------------------- */

typedef struct rewriting {
  rule_listing *list;
  suite tests;
} rewriting;

static cm_status append(rewriting *next, const test *shown, uint64_t id) {
  rule_listing *list = next->list;
  if (list->renumbered) {
    id = id ? id : ++list->last_id;
    if (list->position++ - list->window.first >= list->window.count)
      return CM_OK;
  }
  TRY(suite_add_copy(&next->tests, shown));
  next->tests.tests.items[next->tests.tests.count - 1].id = id;
  return CM_OK;
}

static cm_status rewrite_rule(void *context, const test *rule) {
  rewriting *next = context;
  rule_listing *list = next->list;
  uint64_t id = list->renumbered ? 0 : rule->id;
  if (rule->validity != RULE_VALID) /* it may lack an input's value, and no test falls under it */
    return append(next, rule, id);
  if (!list->merged)
    spec_get_rule(list->spec, list->request->columns, rule->cells, list->rule);
  uint32_t start =
      map_find(&list->claims, list->merged ? id_key(rule) : causes_key(list, list->rule));
  if (start == NO_INDEX)
    return append(next, rule, id);
  test named = *rule;
  named.cells = list->starts.tests.items[start].cells;
  named.name = list->starts.tests.items[start].name;
  return list->leads[start] ? CM_OK : append(next, &named, id);
}

static cm_status pass_on(const rewriting *next) {
  const rule_listing *list = next->list;
  TRY(send_tests(list->out, &next->tests));
  bool done = list->renumbered && list->position >= list->window.first + list->window.count;
  return done ? CM_STOP : CM_OK;
}

/* A packed batch without a start keeps its speed. */
static bool passes_unchanged(const rule_listing *list, const batch *rules) {
  if (list->renumbered || !rules->rules)
    return false;
  size_t fixed = rules->rules->cause_count - rules->rules->low_causes;
  for (size_t start = 0; start < list->starts.tests.count; start++)
    if (fixed == 0 || memcmp(values_of(list, start), rules->rules->high, fixed * sizeof(bool)) == 0)
      return false;
  return true;
}

static cm_status encode_rules(const void *context, const batch *rules, arena *scratch,
                              buffer *bytes) {
  const rule_listing *list = context;
  if (!list->out->encode || !passes_unchanged(list, rules))
    return CM_OK;
  return list->out->encode(list->out->context, rules, scratch, bytes);
}

static cm_status commit_rules(void *context, const batch *rules, arena *scratch,
                              const buffer *bytes) {
  rule_listing *list = context;
  if (passes_unchanged(list, rules))
    return list->out->commit(list->out->context, rules, scratch, bytes);
  rewriting next = {list, {.arena = scratch, .width = list->starts.width}};
  TRY(batch_visit(rules, list->request->columns, scratch, rewrite_rule, &next));
  return pass_on(&next);
}

static cm_status find_window(rule_listing *list) {
  const request *request = list->request;
  uint64_t total = list->merged ? list->rule_count : UINT64_MAX;
  if (!list->merged && list->out->part.shard.count > 1) {
    natural size = {0};
    TRY(spec_full_size(request, &size));
    total = natural_clamp(&size);
  }
  list->window =
      part_window(list->out->part, saturating_add(total, list->leading - list->leading_claims));
  return CM_OK;
}

static cm_status stream_leading(rule_listing *list) {
  rewriting next = {list, {.arena = list->starts.arena, .width = list->starts.width}};
  for (size_t i = 0; i < list->starts.tests.count; i++) {
    test *start = &list->starts.tests.items[i];
    if (!list->leads[i])
      continue;
    if (list->numbered && !start->rule)
      NEED(start->rule = spec_rule_number(list->starts.arena, list->spec, values_of(list, i)));
    TRY(append(&next, start, start->id));
  }
  return pass_on(&next);
}

cm_status stream_listed(const request *request, bool merged, rule_streamer *rules, void *context,
                        const sink *out) {
  const spec *spec = &request->model->spec;
  if (!request->kept && spec->hand_tests.count == 0)
    return rules(context, request, out);
  arena *arena = arena_child(request->job->arena);
  NEED(arena);
  rule_listing list = {.request = request,
                       .spec = spec,
                       .out = out,
                       .merged = merged,
                       .starts = {.arena = arena, .width = request->columns->count},
                       .claims.arena = arena,
                       .last_id = request->last_id};
  TRY(list_starts(&list));
  TRY(merged ? claim_merged_rules(&list, rules, context) : claim_plain_rules(&list));
  for (size_t i = 0; i < list.starts.tests.count; i++)
    list.leading += list.leads[i];
  sink rewriter = {&list, encode_rules, commit_rules, out->unhurried, out->part};
  list.renumbered = list.leading > 0 || list.last_id > 0;
  if (!list.renumbered)
    return rules(context, request, &rewriter);

  TRY(find_window(&list));
  rewriter.part = (suite_part){.limit = list.window.first + list.window.count};
  cm_status status = stream_leading(&list);
  if (status != CM_OK)
    return status == CM_STOP ? CM_OK : status;
  return rules(context, request, &rewriter);
}
