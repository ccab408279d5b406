#include "tests/support/random_spec.h"

#include "base/random.h"

enum { COMPARISONS = 3, HIGHEST_NUMBER = 9, CHOICES = 4 };

typedef struct author {
  buffer text;
  rng random;
  uint64_t seed;
  spec_recipe recipe;
  size_t nodes; /* that an expression may use so far */
} author;

static bool one_in(author *writer, size_t odds) { return rng_below(&writer->random, odds) == 0; }

static void put_comparison(author *writer, size_t input) {
  rng fixed =
      rng_stream(writer->seed, 1 + input * COMPARISONS + rng_below(&writer->random, COMPARISONS));
  bool choice = input % 2;
  static const char *const signs[] = {"=", "!=", "<", "<=", ">", ">="};
  const char *sign = signs[rng_below(&fixed, choice ? 2 : 6)];
  buffer_format(&writer->text, "x%zu %s %s%u", input, sign, choice ? "v" : "",
                rng_below(&fixed, choice ? CHOICES : HIGHEST_NUMBER + 1));
}

static void put_leaf(author *writer) {
  size_t causes = writer->recipe.causes;
  size_t pick = rng_below(&writer->random, causes + writer->nodes + 2 * writer->recipe.inputs);
  if (pick < causes)
    buffer_format(&writer->text, "c%zu", pick);
  else if (pick < causes + writer->nodes)
    buffer_format(&writer->text, "n%zu", pick - causes);
  else
    put_comparison(writer, (pick - causes - writer->nodes) / 2);
}

static void put_expression(author *writer, unsigned depth) {
  static const char *const prefixes[] = {"AND(", "OR(", "XOR(", "NAND(", "NOR("};
  static const char *const infixes[] = {" and ", " and ", " or ", " or ", " xor "};
  if (one_in(writer, 3))
    buffer_text(&writer->text, "not ");
  if (depth == 0 || one_in(writer, 5)) {
    put_leaf(writer);
    return;
  }
  bool prefix = one_in(writer, 3);
  size_t op = rng_below(&writer->random, COUNT_OF(prefixes));
  size_t operands = 2 + rng_below(&writer->random, 2);
  for (size_t i = 0; i < operands; i++) {
    const char *opening = prefix ? prefixes[op] : "(", *separator = prefix ? ", " : infixes[op];
    buffer_text(&writer->text, i == 0 ? opening : separator);
    put_expression(writer, depth - 1);
  }
  buffer_char(&writer->text, ')');
}

static void put_relations(author *writer, char letter, size_t target) {
  do {
    bool plain = one_in(writer, 2);
    buffer_text(&writer->text, plain ? "if (" : "(");
    put_expression(writer, 1 + rng_below(&writer->random, 2));
    buffer_format(&writer->text, ") %s %c%zu\n", plain ? "then" : "=", letter, target);
  } while (one_in(writer, 3));
}

/* Every constraint holds for the rule in which just the causes of odd number are true. */
static void put_constraint(author *writer) {
  size_t kind = rng_below(&writer->random, 5), operands = kind == 3 ? 2 : 3;
  buffer_format(&writer->text, "%c(", "EIORM"[kind]);
  for (size_t i = 0; i < operands; i++) {
    uint32_t cause = rng_below(&writer->random, writer->recipe.causes);
    bool holds = i == operands - 1;
    buffer_format(&writer->text, "%s%sc%u", i ? ", " : "", holds == cause % 2 ? "" : "not ", cause);
  }
  buffer_text(&writer->text, ")\n");
}

const char *random_spec(arena *arena, uint64_t seed, spec_recipe recipe) {
  author writer = {{.arena = arena}, rng_stream(seed, 0), seed, recipe, 0};
  for (size_t i = 0; i < recipe.inputs; i++)
    buffer_format(&writer.text, "input x%zu: %s\n", i, i % 2 ? "v0, v1, v2, v3" : "0..9");
  for (size_t i = 0; i < recipe.causes; i++)
    buffer_format(&writer.text, "cause c%zu\n", i);
  for (; writer.nodes < recipe.nodes; writer.nodes++) {
    buffer_format(&writer.text, "node n%zu\n", writer.nodes);
    put_relations(&writer, 'n', writer.nodes);
  }
  for (size_t i = 0; i < recipe.effects; i++) {
    buffer_format(&writer.text, "effect e%zu\n", i);
    put_relations(&writer, 'e', i);
  }
  for (size_t i = 0; i < recipe.masks; i++) {
    buffer_text(&writer.text, "MASK(");
    put_expression(&writer, 1);
    buffer_format(&writer.text, ", e%u)\n", rng_below(&writer.random, recipe.effects));
  }
  for (size_t i = 0; i < recipe.constraints; i++)
    put_constraint(&writer);
  return buffer_string(&writer.text);
}

void rule_from_bits(const spec *spec, uint64_t bits, bool *rule) {
  for (size_t i = spec->causes.count; i-- > 0; bits /= 2)
    rule[i] = bits % 2;
}

uint32_t evaluate_rule(const spec *spec, const bool *rule, bool *gates) {
  gates[0] = false;
  for (size_t i = 1; i < spec->logic.gates.count; i++) {
    const gate *next = &spec->logic.gates.items[i];
    size_t holding = 0;
    for (size_t k = 0; k < next->count; k++)
      holding += wire_value(gates, gate_operands(&spec->logic, next)[k]);
    gates[i] = next->op == GATE_INPUT ? rule[next->first]
               : next->op == GATE_AND ? holding == next->count
               : next->op == GATE_OR  ? holding > 0
                                      : holding % 2;
  }
  for (uint32_t i = 0; i < spec->constraints.count; i++)
    if (!wire_value(gates, spec->constraints.items[i].holds))
      return i;
  return NO_INDEX;
}

uint64_t outcome_bits(const spec *spec, const bool *gates) {
  uint64_t bits = 0;
  for (size_t i = 0; i < spec->effects.count; i++)
    bits |= (uint64_t)wire_value(gates, spec->effects.items[i].value) << i;
  return bits;
}
