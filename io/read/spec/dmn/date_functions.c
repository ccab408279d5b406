/* FEEL's functions of dates, and of durations in whole days or months. */
#include "io/read/spec/dmn/builtins.h"
#include "model/date.h"
#include "model/feel_functions.h"

enum { DAYS_A_WEEK = 7, MONTHS_A_YEAR = 12, EPOCH_AFTER_MONDAY = 3 };

/* ---- Literals ---- */

static feel_value malformed(dmn_lowering *in, const char *text, const char *kind,
                            const char *example) {
  return dmn_error(in, "\"%s\" is no %s that can be read; write one as in \"%s\"", text, kind,
                   example);
}

static feel_value date_literal(dmn_lowering *in, const char *text) {
  int64_t day;
  return date_from_text(slice_of(text), &day) ? feel_constant(in, FEEL_DATE, rational_of(day))
                                              : malformed(in, text, "date", "2027-03-01");
}

/* Takes digits and this letter; -1 if they do not come next. */
static int64_t take_amount(const char **text, char unit) {
  enum { MOST_DIGITS = 9 };
  size_t digits = strspn(*text, "0123456789");
  int64_t amount;
  if (digits > MOST_DIGITS || (*text)[digits] != unit ||
      !slice_to_integer((slice){*text, digits}, &amount))
    return -1;
  *text += digits + 1;
  return amount;
}

static feel_value duration_literal(dmn_lowering *in, const char *text) {
  int sign = *text == '-' ? -1 : 1;
  const char *rest = text + (sign < 0);
  if (*rest++ != 'P')
    return malformed(in, text, "duration", "P30D");
  if (strchr(rest, 'T'))
    return dmn_unsupported(in, "a duration with a part of a day");
  int64_t days = take_amount(&rest, 'D');
  if (days >= 0 && !*rest)
    return feel_constant(in, FEEL_DAYS, rational_of((int128)sign * days));
  int64_t years = take_amount(&rest, 'Y'), months = take_amount(&rest, 'M');
  if (*rest || days >= 0 || (years < 0 && months < 0))
    return malformed(in, text, "duration", "P1Y6M");
  months = MAX(years, 0) * MONTHS_A_YEAR + MAX(months, 0);
  return feel_constant(in, FEEL_MONTHS, rational_of((int128)sign * months));
}

feel_value feel_temporal_literal(dmn_lowering *in, const char *text) {
  if (strchr(text, ':'))
    return dmn_unsupported(in, feel_kind_name(FEEL_TIME));
  return text[*text == '-'] == 'P' ? duration_literal(in, text) : date_literal(in, text);
}

static feel_value from_text(dmn_lowering *in, feel_value argument,
                            feel_value (*read)(dmn_lowering *in, const char *text)) {
  const operation *source = dmn_source(in, feel_node(in, argument, FEEL_TEXT));
  if (source->op != TERM_DECIMAL)
    return dmn_unsupported(in, "a date or a duration that is read from a computed string");
  return rational_failed(source->constant) || dmn_failed(in)
             ? NULL_VALUE
             : read(in, in->flow->symbols.items[source->constant.numerator]);
}

static feel_value lower_duration(dmn_lowering *in, const feel_value *arguments, size_t count) {
  (void)count;
  return from_text(in, arguments[0], duration_literal);
}

static feel_value lower_date(dmn_lowering *in, const feel_value *arguments, size_t count) {
  if (count == 1) {
    feel_value value = feel_settle(in, arguments[0], FEEL_DATE);
    return value.kind == FEEL_DATE ? value : from_text(in, value, date_literal);
  }
  uint32_t parts[3];
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    parts[i] = feel_node(in, i < count ? arguments[i] : NULL_VALUE, FEEL_NUMBER);
  return feel_opaque(in, FEEL_DATE, feel_date, parts, COUNT_OF(parts));
}

/* ---- Parts ---- */

static feel_value part_of(dmn_lowering *in, opaque_function *part, feel_value date) {
  return feel_opaque(in, FEEL_NUMBER, part, &(uint32_t){feel_node(in, date, FEEL_DATE)}, 1);
}

/* From 1 for Monday. */
static feel_value weekday_of(dmn_lowering *in, feel_value date) {
  uint32_t day = feel_node(in, date, FEEL_DATE), shift = dmn_number(in, EPOCH_AFTER_MONDAY);
  day = dataflow_join(in->flow, TERM_ADD, shift, day);
  day = feel_modulo(in, day, dmn_number(in, DAYS_A_WEEK));
  return feel_scalar(FEEL_NUMBER, dataflow_join(in->flow, TERM_ADD, day, dmn_number(in, 1)));
}

feel_value feel_temporal_property(dmn_lowering *in, feel_value owner, const char *name) {
  static const struct {
    const char *name;
    opaque_function *part;
  } parts[] = {{"year", feel_year}, {"month", feel_month}, {"day", feel_day}};
  for (size_t i = 0; owner.kind == FEEL_DATE && i < COUNT_OF(parts); i++)
    if (strcmp(name, parts[i].name) == 0)
      return part_of(in, parts[i].part, owner);
  if (owner.kind == FEEL_DATE && strcmp(name, "weekday") == 0)
    return weekday_of(in, owner);
  if (owner.kind == FEEL_DAYS && strcmp(name, "days") == 0)
    return feel_scalar(FEEL_NUMBER, feel_truncate(in, owner.node));
  if (owner.kind == FEEL_MONTHS && (strcmp(name, "years") == 0 || strcmp(name, "months") == 0)) {
    uint32_t twelve = dmn_number(in, MONTHS_A_YEAR);
    uint32_t years = feel_truncate(in, dataflow_join(in->flow, TERM_DIVIDE, owner.node, twelve));
    uint32_t whole = dataflow_join(in->flow, TERM_MULTIPLY, years, twelve);
    return feel_scalar(FEEL_NUMBER,
                       *name == 'y' ? years
                                    : dataflow_join(in->flow, TERM_SUBTRACT, owner.node, whole));
  }
  return owner.kind >= FEEL_DATE && owner.kind <= FEEL_MONTHS
             ? dmn_unsupported(in, dmn_format(in, "'%s' of %s", name, feel_kind_name(owner.kind)))
             : feel_mismatch(in, owner.kind, FEEL_CONTEXT);
}

/* The name at a place that is counted from 1. */
static feel_value name_at(dmn_lowering *in, feel_value place, const char *names) {
  operation_origin origin = in->at.origin;
  in->at.origin = FROM_READER;
  feel_member_list choices = {0};
  for (slice rest = slice_of(names), name; slice_split(&rest, ' ', &name);) {
    uint32_t count = dmn_number(in, (int)choices.count + 1);
    feel_member choice = {NULL, dataflow_join(in->flow, TERM_EQUAL, place.node, count),
                          feel_text(in, name)};
    (void)DMN_PUSH(in, choices, choice);
  }
  in->at.origin = origin;
  return feel_select(in, choices.items, choices.count);
}

static feel_value lower_day_of_week(dmn_lowering *in, const feel_value *arguments, size_t count) {
  (void)count;
  return name_at(in, weekday_of(in, arguments[0]),
                 "Monday Tuesday Wednesday Thursday Friday Saturday Sunday");
}

static feel_value lower_month_of_year(dmn_lowering *in, const feel_value *arguments, size_t count) {
  (void)count;
  return name_at(in, part_of(in, feel_month, arguments[0]),
                 "January February March April May June July August September October November "
                 "December");
}

static feel_value lower_day_of_year(dmn_lowering *in, const feel_value *arguments, size_t count) {
  (void)count;
  return part_of(in, feel_day_of_year, arguments[0]);
}

static feel_value lower_months_between(dmn_lowering *in, const feel_value *arguments,
                                       size_t count) {
  uint32_t from = feel_node(in, arguments[0], FEEL_DATE),
           to = feel_node(in, arguments[1], FEEL_DATE);
  return feel_opaque(in, FEEL_MONTHS, feel_months_between, (uint32_t[]){from, to}, count);
}

/* ---- What is refused ---- */

static feel_value refuse_time(dmn_lowering *in, const feel_value *arguments, size_t count) {
  (void)arguments, (void)count;
  return dmn_unsupported(in, feel_kind_name(FEEL_TIME));
}

static feel_value refuse_clock(dmn_lowering *in, const feel_value *arguments, size_t count) {
  (void)arguments, (void)count;
  return dmn_unsupported(in, "the day on which it runs, in place of an input for that day");
}

const feel_builtin FEEL_DATE_FUNCTIONS[] = {
    {"date", "from|year,month,day", 1, 3, lower_date},
    {"date and time", "from|date,time", 0, ANY_NUMBER, refuse_time},
    {"day of week", "date", 1, 1, lower_day_of_week},
    {"day of year", "date", 1, 1, lower_day_of_year},
    {"duration", "from", 1, 1, lower_duration},
    {"month of year", "date", 1, 1, lower_month_of_year},
    {"now", "", 0, 0, refuse_clock},
    {"today", "", 0, 0, refuse_clock},
    {"years and months duration", "from,to", 2, 2, lower_months_between},
    {0}};
