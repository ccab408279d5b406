#include "io/read/params/compare.h"

/* Past this many pairs of values, nobody has typed a list of versions. */
enum { MOST_VERSION_PAIRS = 1 << 14 };

static const parameter *parameter_at(const declarations *declared, uint32_t index) {
  return &declared->model->parameters.items[index];
}

/* ---- Versions ------------------------------------------------------------------------------ */

typedef struct misordered {
  const char *left, *right;
} misordered;

/* Two values for which the comparison would come out otherwise if they were versions. */
static misordered find_misordered(const scale *left, term_op wanted, const scale_point *right,
                                  size_t right_count) {
  if (left->count * right_count > MOST_VERSION_PAIRS)
    return (misordered){0};
  for (const scale_point *a = left->points; a < left->points + left->count; a++)
    for (const scale_point *b = right; b < right + right_count; b++)
      if (is_version(a->text) && is_version(b->text) &&
          comparison_accepts(wanted, scale_order(left, a, b)) !=
              comparison_accepts(wanted, compare_versions(a->text, b->text)))
        return (misordered){a->text, b->text};
  return (misordered){0};
}

static cm_status look_at_both(arena *scratch, const text_list *first, const char *const *second,
                              size_t second_count, version_evidence *evidence) {
  const char **both;
  ALLOC(scratch, both, first->count + second_count);
  memcpy(both, first->items, first->count * sizeof *both);
  memcpy(both + first->count, second, second_count * sizeof *both);
  *evidence = look_like_versions(both, first->count + second_count);
  return CM_OK;
}

static cm_status report_versions(const declarations *declared, version_evidence evidence,
                                 misordered pair, bool numeric, location where) {
#define MISORDERED "%s and %s look like versions, but compare as %s; list the values with IN"
  const char *way = numeric ? "numbers" : "text";
  if (evidence == ONLY_VERSIONS && !declared->as_pict)
    return bad_constraint(declared->job, where, MISORDERED, pair.left, pair.right, way);
  if (evidence != NOT_VERSIONS)
    warn(declared->job, "version-order", where, MISORDERED, pair.left, pair.right, way);
  return CM_OK;
#undef MISORDERED
}

/* ---- With a constant ----------------------------------------------------------------------- */

static void warn_unknown_value(declarations *declared, const parameter *compared,
                               const constant *with) {
  nearest guess = {.wanted = slice_of(with->text)};
  size_t searched = may_guess(declared) ? compared->values.count : 0;
  for (size_t v = 0; v < searched; v++) {
    const text_list *names = &compared->values.items[v].names;
    for (size_t n = 1; n < names->count; n++)
      if (slice_is(guess.wanted, names->items[n])) {
        warn(declared->job, "unknown-value", with->where,
             "'%s' is an alias, which no constraint matches; write '%s'", with->text,
             names->items[0]);
        return;
      }
    if (!compared->values.items[v].absent)
      nearest_offer(&guess, names->items[0]);
  }
  warn(declared->job, "unknown-value", with->where, "'%s' has no value '%s'%s", compared->name,
       with->text, nearest_hint(declared->scratch, &guess));
}

static cm_status require_type(const declarations *declared, const parameter *compared,
                              const domain *values, const constant *with) {
  if (with->numeric && !values->numeric)
    return bad_constraint(declared->job, with->where,
                          "not all values of '%s' are numbers, so write \"%s\" in quotes",
                          compared->name, with->text);
  if (!with->numeric && values->numbers.count == values->texts.count)
    return bad_constraint(declared->job, with->where,
                          "the values of '%s' are numbers; compare it with one, without quotes",
                          compared->name);
  return CM_OK;
}

static stretch ordered_stretch(const scale *sorted, term_op wanted, stretch equal) {
  bool with_equal = comparison_accepts(wanted, 0);
  if (comparison_accepts(wanted, -1))
    return (stretch){0, with_equal ? equal.end : equal.first};
  return (stretch){with_equal ? equal.first : equal.end, sorted->count};
}

static cm_status check_order_with(declarations *declared, const domain *values, const scale *sorted,
                                  term_op wanted, const scale_point *point, location where) {
  version_evidence evidence = values->versions;
  bool has_minor = strchr(point->text, '.');
  if (evidence == NOT_VERSIONS && !has_minor)
    return CM_OK;
  misordered pair = find_misordered(sorted, wanted, point, 1);
  if (!pair.left)
    return CM_OK;
  if (evidence == NOT_VERSIONS) {
    /* The constant alone proves less: 0.50 may be a way to write 0.5. */
    TRY(look_at_both(declared->scratch, &values->positives, &point->text, 1, &evidence));
    evidence = evidence == ONLY_VERSIONS ? PERHAPS_VERSIONS : NOT_VERSIONS;
  }
  return report_versions(declared, evidence, pair, sorted->numeric, where);
}

cm_status compare_with_constant(declarations *declared, uint32_t index, term_op wanted,
                                const constant *with, wire *holds) {
  const parameter *compared = parameter_at(declared, index);
  domain *values;
  TRY(domain_of(declared, index, &values));
  TRY(require_type(declared, compared, values, with));
  scale *sorted = with->numeric ? &values->numbers : &values->texts;
  scale_point point = {.text = with->text, .number = with->number};
  NEED(point.key = declared_key(declared, slice_of(with->text)));
  stretch equal = scale_find(sorted, &point);

  if (!is_equality(wanted)) {
    TRY(check_order_with(declared, values, sorted, wanted, &point, with->where));
    stretch chosen = ordered_stretch(sorted, wanted, equal);
    if (chosen.first == chosen.end)
      warn(declared->job, "unknown-value", with->where, "no value of '%s' passes this comparison",
           compared->name);
    return scale_wire(declared, sorted, chosen, holds);
  }
  stretch spelt = scale_spelt(sorted, equal, &point);
  if (equal.first == equal.end)
    warn_unknown_value(declared, compared, with);
  TRY(scale_wire(declared, sorted, spelt.first < spelt.end ? spelt : equal, holds));
  *holds = wire_is(*holds, wanted == TERM_EQUAL);
  return CM_OK;
}

/* ---- With another parameter ---------------------------------------------------------------- */

static bool has_twins(const scale *sorted, stretch equal) {
  return equal.first < equal.end &&
         strcmp(sorted->points[equal.first].key, sorted->points[equal.end - 1].key) != 0;
}

/* Each value on the right implies those on the left that go with it: clauses, for a solver. */
cm_status compare_scales(declarations *declared, scale *left, term_op wanted, scale *right,
                         wire *holds) {
  circuit *logic = &declared->model->logic;
  wire *cases;
  ALLOC(declared->scratch, cases, right->count + 1);
  for (size_t i = 0; i < right->count; i++) {
    const scale_point *point = &right->points[i];
    stretch chosen = scale_find(left, point);
    if (!is_equality(wanted))
      chosen = ordered_stretch(left, wanted, chosen);
    else if (has_twins(left, chosen) || has_twins(right, scale_find(right, point)))
      chosen = scale_spelt(left, chosen, point);
    TRY(scale_wire(declared, left, chosen, &cases[i]));
    cases[i] = circuit_or(logic, wire_not(point->holds), wire_is(cases[i], wanted != TERM_UNEQUAL));
  }
  cases[right->count] = WIRE_TRUE;
  if (wanted != TERM_UNEQUAL)
    TRY(scale_wire(declared, right, (stretch){0, right->count}, &cases[right->count]));
  *holds = circuit_fold(logic, GATE_AND, cases, right->count + 1);
  return CM_OK;
}

cm_status compare_parameters(declarations *declared, uint32_t left, term_op wanted, uint32_t right,
                             location where, wire *holds) {
  if (left == right)
    return bad_constraint(declared->job, where, "'%s' is compared with itself",
                          parameter_at(declared, left)->name);
  domain *a, *b;
  TRY(domain_of(declared, left, &a));
  TRY(domain_of(declared, right, &b));
  if (a->numeric != b->numeric)
    return bad_constraint(declared->job, where,
                          "'%s' holds numbers and '%s' holds text, so they cannot be compared",
                          parameter_at(declared, a->numeric ? left : right)->name,
                          parameter_at(declared, a->numeric ? right : left)->name);
  scale *first = a->numeric ? &a->numbers : &a->texts;
  scale *second = b->numeric ? &b->numbers : &b->texts;
  misordered pair = {0};
  if (!is_equality(wanted))
    pair = find_misordered(first, wanted, second->points, second->count);
  if (pair.left) {
    version_evidence evidence;
    TRY(look_at_both(declared->scratch, &a->positives, b->positives.items, b->positives.count,
                     &evidence));
    if (evidence != ONLY_VERSIONS)
      evidence = MAX(a->versions, b->versions);
    TRY(report_versions(declared, evidence, pair, a->numeric, where));
  }
  return compare_scales(declared, first, wanted, second, holds);
}

/* ---- With a pattern ------------------------------------------------------------------------ */

/* After a mismatch only the last `*` needs to take more, so the time is at most quadratic. */
static bool matches(slice pattern, slice text) {
  slice after_star = {0}, at_star = {0};
  while (text.size) {
    int32_t wanted = slice_next(&pattern);
    if (wanted == '*') {
      after_star = pattern;
      at_star = text;
      continue;
    }
    int32_t found = slice_next(&text);
    if (wanted == '?' || wanted == found)
      continue;
    if (!after_star.start)
      return false;
    slice_next(&at_star);
    pattern = after_star;
    text = at_star;
  }
  return strspn(pattern.start, "*") == pattern.size;
}

cm_status compare_with_pattern(declarations *declared, uint32_t index, const constant *pattern,
                               wire *holds) {
  const char *name = parameter_at(declared, index)->name;
  domain *values;
  TRY(domain_of(declared, index, &values));
  if (pattern->numeric)
    return bad_constraint(declared->job, pattern->where, "LIKE takes a pattern in quotes");
  if (values->numbers.count == values->texts.count)
    return bad_constraint(declared->job, pattern->where,
                          "the values of '%s' are numbers, and LIKE is for text; use IN", name);
  const char *key = declared_key(declared, slice_of(pattern->text));
  NEED(key);
  wire_list matching = {0};
  for (size_t i = 0; i < values->texts.count; i++)
    if (matches(slice_of(key), slice_of(values->texts.points[i].key)))
      PUSH(declared->scratch, matching, values->texts.points[i].holds);
  if (!matching.count)
    warn(declared->job, "unknown-value", pattern->where, "no value of '%s' is like '%s'", name,
         pattern->text);
  *holds = circuit_fold(&declared->model->logic, GATE_OR, matching.items, matching.count);
  return CM_OK;
}
