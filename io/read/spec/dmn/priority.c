/* The order of rules under PRIORITY and OUTPUT ORDER. */
#include "base/sort.h"
#include "io/read/spec/dmn/constants.h"
#include "io/read/spec/dmn/table.h"

/* The items of a list of allowed values. */
static feel_value lower_ranking(dmn_lowering *in, const expression *tests) {
  feel_member_list ranking = {0};
  for (const expression *each = tests->first; each; each = each->next) {
    feel_member item = {NULL, NODE_TRUE, feel_lower_test(in, each)};
    (void)DMN_PUSH(in, ranking, item);
  }
  return feel_compound(in, FEEL_LIST, NODE_TRUE, ranking);
}

static const xmlNode *listed_values(dmn_lowering *in, const xmlNode *output) {
  const xmlNode *listed = xml_child(output, "outputValues");
  if (!dmn_is_dash(dmn_feel_text(in, listed)))
    return listed;
  const dmn_restriction *of_type = dmn_type_of(in, output).restrictions;
  return of_type ? of_type->tests : NULL;
}

/* The place of a rule's output among its column's values. One that they lack comes last. */
static uint32_t rank_of(dmn_lowering *in, feel_value output, const xmlNode *listed,
                        const char *text) {
  rational constant = RATIONAL_UNDEFINED;
  if (output.kind != FEEL_NULL && !feel_as_constant(in, output, &constant))
    dmn_unsupported(in, "a computed output that a priority depends on");
  dmn_place outer = in->at;
  in->at.origin = FROM_READER;
  in->at.subject = &(feel_subject){.value = output, "the output"};
  feel_value ranking = dmn_lower_text(in, listed, text, true, lower_ranking);
  in->at = outer;
  uint32_t rank = 0;
  while (rank < ranking.count &&
         !dmn_test_holds(in, ranking.members[rank].value.node, output.node, constant))
    rank++;
  return rank;
}

typedef struct rank_table {
  uint32_t *ranks; /* for each rule, one for each output */
  size_t width;
} rank_table;

static int by_ranks(const void *context, uint32_t a, uint32_t b) {
  const rank_table *table = context;
  const uint32_t *left = table->ranks + a * table->width, *right = table->ranks + b * table->width;
  for (size_t i = 0; i < table->width; i++)
    if (left[i] != right[i])
      return left[i] < right[i] ? -1 : 1;
  return 0;
}

void dmn_sort_by_priority(dmn_lowering *in, dmn_cells *table) {
  size_t count = table->rows.count, width = table->output_count;
  count -= count && table->rows.items[count - 1].head.otherwise;
  rank_table ranks = {dmn_allocate(in, count * width, sizeof(uint32_t)), width};
  uint32_t *order = dmn_need(in, identity_indexes(in->scratch, count));
  dmn_row *rows = dmn_need(in, arena_copy(in->scratch, table->rows.items, count, sizeof *rows));
  for (size_t column = 0; column < width && !dmn_failed(in); column++) {
    const xmlNode *listed = listed_values(in, table->outputs[column]);
    const char *text = dmn_feel_text(in, listed);
    map known = {.arena = in->scratch};
    for (size_t i = 0; listed && i < count && !dmn_failed(in); i++) {
      uint32_t value = dmn_node(in, rows[i].outputs[column].node)->canonical;
      slice key = {(char *)&value, sizeof value};
      uint32_t *rank = &ranks.ranks[i * width + column];
      if ((*rank = map_find(&known, key)) == NO_INDEX || rows[i].outputs[column].input)
        *rank = rank_of(in, rows[i].outputs[column], listed, text);
      dmn_try(in, map_intern(&known, key, rank));
    }
  }
  if (dmn_failed(in))
    return;
  sort_indexes(order, count, by_ranks, &ranks);
  for (uint32_t i = 0; i < count; i++) {
    table->rows.items[i] = rows[order[i]];
    table->rows.items[i].head.priority = i && by_ranks(&ranks, order[i - 1], order[i]) == 0
                                             ? table->rows.items[i - 1].head.priority
                                             : i;
  }
}
