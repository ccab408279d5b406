#include "model/dataflow.h"

#include <assert.h>

rational domain_value(const value_domain *domain, int64_t step) {
  assert(step >= domain->low && step <= domain_last_step(domain));
  if (step > domain->high)
    return RATIONAL_UNDEFINED;
  return domain->type == TYPE_TEXT ? rational_of(domain->symbols.items[step])
                                   : rational_from_steps(step, domain->decimals);
}

bool domain_step(const value_domain *domain, rational value, int64_t *step) {
  *step = domain->high + 1;
  if (rational_failed(value))
    return domain->nullable && !rational_overflowed(value);
  if (domain->type == TYPE_TEXT) {
    for (*step = 0; *step <= domain->high; ++*step)
      if (domain->symbols.items[*step] == value.numerator)
        return true;
    return false;
  }
  rational nearest = rational_round(value, domain->decimals);
  *step = (int64_t)nearest.numerator;
  return values_equal(nearest, value) && nearest.numerator >= domain->low &&
         nearest.numerator <= domain->high;
}

/* A half step that is odd stands for an end that is left out. */
bool domain_admits(const value_domain *domain, rational value) {
  assert(domain->open);
  int64_t low = domain->declared.low, high = domain->declared.high;
  if (low > NO_LOW_END &&
      rational_compare(value, rational_from_steps(low >> 1, domain->decimals)) < (low & 1))
    return false;
  if (high < NO_HIGH_END &&
      rational_compare(rational_from_steps((high + 1) >> 1, domain->decimals), value) < (high & 1))
    return false;
  return !domain->whole || values_equal(rational_floor(value), value);
}

int64_t domain_step_at_most(const value_domain *domain, rational constant) {
  if (rational_compare(constant, domain_value(domain, domain->low)) < 0)
    return domain->low - 1;
  if (rational_compare(constant, domain_value(domain, domain->high)) > 0)
    return domain->high;
  rational nearest = rational_round(constant, domain->decimals);
  return (int64_t)nearest.numerator - (rational_compare(nearest, constant) > 0);
}

cm_status dataflow_open(arena *arena, dataflow *flow) {
  *flow = (dataflow){arena, .allowed = NODE_TRUE, .valid = NODE_TRUE, .forms.arena = arena,
                     .symbol_of_text.arena = arena};
  RESERVE(arena, flow->operands, 1);
  dataflow_constant(flow, TYPE_UNKNOWN, RATIONAL_UNDEFINED);
  dataflow_constant(flow, TYPE_BOOLEAN, rational_of(false));
  dataflow_constant(flow, TYPE_BOOLEAN, rational_of(true));
  return flow->status;
}

cm_status dataflow_copy(arena *arena, const dataflow *original, dataflow *copy) {
  *copy = *original;
  copy->arena = arena;
  copy->forms = (map){.arena = arena};
  copy->nodes.capacity = copy->nodes.count;
  copy->operands.capacity = copy->operands.count;
  NEED(copy->nodes.items =
           arena_copy(arena, original->nodes.items, copy->nodes.count, sizeof(operation)));
  NEED(copy->operands.items =
           arena_copy(arena, original->operands.items, copy->operands.count, sizeof(uint32_t)));
  return original->status;
}

/* Value numbering, after Cocke and Schwartz. The key is built where the operands will stand. */
static cm_status find_canonical(dataflow *flow, operation *added, const uint32_t *operands) {
  rational constant = rational_reduce(added->constant);
  uint32_t head[] = {added->op, added->type, added->index};
  size_t size = sizeof constant + sizeof added->function + sizeof head;
  RESERVE(flow->arena, flow->operands, added->first + added->count + size / sizeof(uint32_t));
  uint32_t *key = flow->operands.items + added->first;
  for (size_t i = 0; i < added->count; i++)
    key[i] = flow->nodes.items[operands[i]].canonical;
  char *rest = mempcpy(key + added->count, head, sizeof head);
  memcpy(mempcpy(rest, &constant, sizeof constant), &added->function, sizeof added->function);
  added->canonical = added->op == TERM_NAME ? key[0] : (uint32_t)flow->nodes.count;
  if (added->op == TERM_NAME)
    return CM_OK;
  return map_intern(&flow->forms, (slice){(char *)key, added->count * sizeof *key + size},
                    &added->canonical);
}

static cm_status add(dataflow *flow, operation added, const uint32_t *operands, size_t count) {
  assert(added.op != TERM_CALL || count <= MOST_CALL_OPERANDS);
  assert(added.origin == FROM_READER || added.text);
  if (added.op == TERM_NAME) {
    assert(operands && count == 1);
    added.type = flow->nodes.items[operands[0]].type;
    added.domain = flow->nodes.items[operands[0]].domain;
  }
  if (is_connective(added.op) || is_comparison(added.op) || added.op == TERM_IN ||
      added.op == TERM_HOLDS)
    added.type = TYPE_BOOLEAN;
  added.first = (uint32_t)flow->operands.count;
  added.count = (uint32_t)count;
  TRY(find_canonical(flow, &added, operands));
  for (size_t i = 0; i < count; i++)
    flow->operands.items[flow->operands.count++] = operands[i];
  PUSH(flow->arena, flow->nodes, added);
  return CM_OK;
}

uint32_t dataflow_add(dataflow *flow, operation added, const uint32_t *operands, size_t count) {
  if (flow->status == CM_OK)
    flow->status = add(flow, added, operands, count);
  return flow->status == CM_OK ? (uint32_t)flow->nodes.count - 1 : NODE_NULL;
}

uint32_t dataflow_join(dataflow *flow, term_op op, uint32_t a, uint32_t b) {
  return dataflow_add(flow, (operation){.op = op, .type = flow->nodes.items[a].type},
                      (uint32_t[]){a, b}, b == NO_INDEX ? 1 : 2);
}

uint32_t dataflow_constant(dataflow *flow, term_type type, rational constant) {
  return dataflow_add(flow, (operation){constant, TERM_DECIMAL, .type = type}, NULL, 0);
}

static cm_status add_port(dataflow *flow, dataflow_port input) {
  PUSH(flow->arena, flow->inputs, input);
  return CM_OK;
}

uint32_t dataflow_input(dataflow *flow, const char *name, location where,
                        const value_domain *domain) {
  operation input = {.op = TERM_VARIABLE,
                     domain->type,
                     FROM_TARGET,
                     (uint32_t)flow->inputs.count,
                     domain,
                     .text = name,
                     .where = where};
  uint32_t node = dataflow_add(flow, input, NULL, 0);
  if (flow->status == CM_OK)
    flow->status = add_port(flow, (dataflow_port){name, .node = node});
  return node;
}

static cm_status intern_symbol(dataflow *flow, slice text, uint32_t *symbol) {
  TRY(map_intern(&flow->symbol_of_text, text, symbol));
  if (*symbol < flow->symbols.count)
    return CM_OK;
  const char *copy;
  NEED(copy = text_copy(flow->arena, text));
  PUSH(flow->arena, flow->symbols, copy);
  return CM_OK;
}

uint32_t dataflow_symbol(dataflow *flow, slice text) {
  uint32_t symbol = (uint32_t)flow->symbols.count;
  if (flow->status == CM_OK)
    flow->status = intern_symbol(flow, text, &symbol);
  return symbol;
}

cm_status dataflow_append(dataflow *flow, const dataflow *other, const uint32_t *inputs,
                          uint32_t *image) {
  index_list operands = {0};
  for (size_t node = 0; node < other->nodes.count; node++) {
    operation each = other->nodes.items[node];
    operands.count = 0;
    for (size_t i = 0; i < each.count; i++)
      PUSH(flow->arena, operands, image[node_operands(other, node)[i]]);
    if (each.op == TERM_DECIMAL && each.type == TYPE_TEXT && !rational_failed(each.constant))
      each.constant.numerator =
          dataflow_symbol(flow, slice_of(other->symbols.items[each.constant.numerator]));
    image[node] = each.op == TERM_VARIABLE ? inputs[each.index]
                                           : dataflow_add(flow, each, operands.items, each.count);
  }
  return flow->status;
}

const char *node_text(const dataflow *flow, size_t node) {
  while (!flow->nodes.items[node].text && flow->nodes.items[node].count)
    node = node_operands(flow, node)[0];
  return flow->nodes.items[node].text ? flow->nodes.items[node].text : "";
}

void dataflow_mark_cone(const dataflow *flow, bool *marks) {
  for (size_t node = flow->nodes.count; node--;)
    for (size_t i = 0; marks[node] && i < flow->nodes.items[node].count; i++)
      marks[node_operands(flow, node)[i]] = true;
}
