#include "io/write/suite/packed.h"

#include <endian.h>

#include "base/bits.h"

enum {
  WORD_CAUSES = 6,   /* a word of a column holds every rule of this many causes */
  GROUP_EFFECTS = 8, /* effects whose text is looked up at once */
  INNER_ROWS = 128,  /* positions of the fastest wheels, whose text is made once for a batch */
  NUMBER_ROOM = 4 * COPY_BLOCK,
  NARROW_PIECE = 16,
  NARROW_START = 64, /* an id of up to 9 digits, and the causes before the last six */
  NARROW_IDS = 1000000000
};

/* Writes rising numbers after a fixed text; all but their last two digits seldom change. */
typedef struct counter_text {
  uint64_t base; /* a multiple of 100, whose text less two digits follows the lead */
  size_t lead_size, size;
  char text[NUMBER_ROOM];
} counter_text;

static counter_text counter_after(const char *lead) {
  counter_text number = {.base = UINT64_MAX - 99, .lead_size = strlen(lead)};
  memcpy(number.text, lead, number.lead_size);
  return number;
}

static void rebase(counter_text *number, uint64_t value) {
  char digits[20];
  size_t start = sizeof digits;
  for (uint64_t rest = value / 100; rest; rest /= 10)
    digits[--start] = (char)('0' + rest % 10);
  memcpy(number->text + number->lead_size, digits + start, sizeof digits - start);
  number->size = number->lead_size + sizeof digits - start;
  number->base = value - value % 100;
}

static const char pairs[] = "0001020304050607080910111213141516171819202122232425262728293031323334"
                            "3536373839404142434445464748495051525354555657585960616263646566676869"
                            "707172737475767778798081828384858687888990919293949596979899";

static inline char *copy_number(char *to, counter_text *number, uint64_t value) {
  if (__builtin_expect(value - number->base >= 100, 0))
    rebase(number, value);
  size_t size = number->size, skip = value < 10;
  const char *last = pairs + 2 * (value - number->base) + skip;
  memcpy(to, number->text, COPY_BLOCK);
  memcpy(to + size, last, 2);
  return to + size + 2 - skip;
}

/* The cells of columns `first` to `end` - 1 and then `after`, in memory of their own. */
static cm_status make_piece(arena *arena, const line_format *format, const cell *cells,
                            size_t first, size_t end, const char *after, slice *piece) {
  size_t size = strlen(after);
  for (size_t i = first; i < end; i++)
    size += cell_piece(format, i, cells[i]).size;
  char *text;
  ALLOC(arena, text, size + COPY_BLOCK);
  stpcpy(copy_cells(format, cells, first, end, text), after);
  *piece = (slice){text, size};
  return CM_OK;
}

typedef struct rule_pieces {
  size_t word_causes, groups;
  slice causes[WORD_BITS];              /* the last causes, for each bit of a word */
  slice (*effects)[1 << GROUP_EFFECTS]; /* for each group; the last one ends the line */
  slice after_rule;
  bool narrow;
  uint64_t spread[256]; /* a byte's bits, each in a byte of its own */
} rule_pieces;

cm_status prepare_rules(arena *arena, line_format *format) {
  const spec *spec = &format->request->model->spec;
  size_t causes = spec->causes.count, width = format->request->columns->count;
  if (spec->inputs.count || format->shape.merged || (format->after_rule && causes >= WORD_BITS))
    return CM_OK;
  rule_pieces *made;
  cell *cells;
  ALLOC(arena, made, 1);
  ALLOC(arena, cells, width);
  made->word_causes = MIN(causes, WORD_CAUSES);
  for (size_t bit = 0; bit < WORD_BITS; bit++) {
    for (size_t i = 0; i < made->word_causes; i++)
      cells[causes - 1 - i] = (bit >> i) & 1;
    TRY(make_piece(arena, format, cells, causes - made->word_causes, causes, "",
                   &made->causes[bit]));
  }
  made->groups = MAX(divide_up(width - causes, GROUP_EFFECTS), 1);
  ALLOC(arena, made->effects, made->groups);
  for (size_t group = 0; group < made->groups; group++) {
    size_t first = causes + group * GROUP_EFFECTS, end = MIN(first + GROUP_EFFECTS, width);
    for (size_t outcome = 0; outcome < (size_t)1 << (end - first); outcome++) {
      for (size_t i = first; i < end; i++)
        cells[i] = (outcome >> (i - first)) & 1;
      TRY(make_piece(arena, format, cells, first, end, end == width ? format->end : "",
                     &made->effects[group][outcome]));
    }
  }
  for (size_t byte = 0; byte < 256; byte++)
    for (size_t bit = 0; bit < 8; bit++)
      made->spread[byte] |= (uint64_t)((byte >> bit) & 1) << (8 * bit);
  if (format->after_rule)
    TRY(make_piece(arena, format, cells, 0, 0, format->after_rule, &made->after_rule));
  made->narrow = format->longest == 2 * width && made->groups == 1 &&
                 made->effects[0][0].size <= NARROW_PIECE &&
                 9 + 2 * (causes - made->word_causes) <= NARROW_START;
  format->rules = made;
  return CM_OK;
}

/* For each group of effects, a byte for each rule of the word: its outcome. */
static void transpose(const rule_pieces *pieces, const rule_tile *tile, size_t word,
                      uint8_t *outcomes) {
  for (size_t group = 0; group < pieces->groups; group++) {
    uint64_t bytes[8] = {0};
    size_t first = group * GROUP_EFFECTS, count = MIN(tile->effect_count - first, GROUP_EFFECTS);
    for (size_t i = 0; i < count; i++) {
      uint64_t bits = tile->effect[first + i][word];
      for (size_t k = 0; k < 8; k++)
        bytes[k] |= pieces->spread[(bits >> (8 * k)) & 255] << i;
    }
    for (size_t k = 0; k < 8; k++)
      bytes[k] = htole64(bytes[k]);
    memcpy(outcomes + group * WORD_BITS, bytes, sizeof bytes);
  }
}

static char *room_for_lines(const line_format *format, size_t count, buffer *out) {
  size_t line = format->longest + strlen(format->lead) + strlen(format->end) + 20;
  if (format->after_rule)
    line += strlen(format->after_rule) + 20;
  return buffer_room(out, count * line + NUMBER_ROOM);
}

/* The rules of one word of a tile. */
typedef struct rule_word {
  const rule_pieces *pieces;
  slice first_causes;
  const slice *last_causes;
  uint8_t *outcomes;
  uint64_t first_rule;
  counter_text ids, rules;
} rule_word;

static char *copy_rules(char *to, rule_word *word, uint64_t bits, uint64_t id) {
  const rule_pieces *pieces = word->pieces;
  for (; bits; bits &= bits - 1) {
    size_t bit = lowest_one(bits);
    to = copy_number(to, &word->ids, id++);
    to = copy_piece(copy_piece(to, word->first_causes), word->last_causes[bit]);
    for (size_t group = 0; group < pieces->groups; group++)
      to = copy_piece(to, pieces->effects[group][word->outcomes[group * WORD_BITS + bit]]);
    if (pieces->after_rule.start)
      to =
          copy_piece(copy_number(to, &word->rules, word->first_rule + bit + 1), pieces->after_rule);
  }
  return to;
}

/* The same for csv and tsv with a few effects, where each part of a line has one size and
   fits one store. The ids differ only in their last two digits. */
static char *copy_narrow_rules(char *to, rule_word *word, uint64_t bits, uint64_t id) {
  const slice first_causes = word->first_causes, *last_causes = word->last_causes;
  const slice *effects = word->pieces->effects[0];
  const uint8_t *outcomes = word->outcomes;
  const size_t id_size = (size_t)(copy_number(to, &word->ids, id) - to);
  const size_t last_at = id_size + first_causes.size, effects_at = last_at + last_causes->size;
  const size_t line_size = effects_at + effects->size;
  const char *digits = pairs + 2 * (id - word->ids.base);
  char start[NARROW_START];
  copy_piece(to + id_size, first_causes);
  memcpy(start, to, sizeof start);
  for (; bits; bits &= bits - 1, digits += 2, to += line_size) {
    size_t bit = lowest_one(bits);
    memcpy(to, start, sizeof start);
    memcpy(to + id_size - 2, digits, 2);
    memcpy(to + last_at, last_causes[bit].start, NARROW_PIECE);
    memcpy(to + effects_at, effects[outcomes[bit]].start, NARROW_PIECE);
  }
  return to;
}

/* The lowest `count` of the set bits. */
static uint64_t lowest_ones(uint64_t bits, uint64_t count) {
  uint64_t rest = bits;
  if (count >= WORD_BITS)
    return bits;
  for (; count && rest; count--)
    rest &= rest - 1;
  return bits ^ rest;
}

cm_status encode_rules(const line_format *format, const batch *batch, arena *scratch, buffer *out) {
  const rule_tile *tile = batch->rules;
  const rule_pieces *pieces = format->rules;
  size_t causes = tile->cause_count, high = causes - tile->low_causes;
  size_t shared = causes - pieces->word_causes, fixed = MIN(high, shared);
  rule_word word = {pieces, .ids = counter_after(format->lead), .rules = counter_after("")};
  cell *cells;
  char *start, *to;
  ALLOC(scratch, cells, causes);
  ALLOC(scratch, word.outcomes, pieces->groups * WORD_BITS);
  ALLOC(scratch, start, format->longest + COPY_BLOCK);
  NEED(to = room_for_lines(format, batch->count, out));
  for (size_t i = 0; i < high; i++)
    word.first_rule = 2 * word.first_rule + (cells[i] = tile->high[i]);
  word.first_rule <<= tile->low_causes;
  word.last_causes = pieces->causes + word.first_rule % WORD_BITS;
  char *varying = copy_cells(format, cells, 0, fixed, start);
  uint64_t id = batch->first_id, end_id = id + batch->count;
  for (size_t at = 0; id < end_id; at++, word.first_rule += WORD_BITS) {
    if (!tile->valid[at])
      continue;
    for (size_t i = fixed; i < shared; i++)
      cells[i] = (at >> (shared - 1 - i)) & 1;
    word.first_causes =
        (slice){start, (size_t)(copy_cells(format, cells, fixed, shared, varying) - start)};
    transpose(pieces, tile, at, word.outcomes);
    for (uint64_t left = tile->valid[at], run; left && id < end_id;
         left ^= run, id += count_ones(run)) {
      run = lowest_ones(left, MIN(end_id - id, 100 - id % 100));
      bool narrow = pieces->narrow && id >= 100 && id < NARROW_IDS;
      to = (narrow ? copy_narrow_rules : copy_rules)(to, &word, run, id);
    }
  }
  out->size = (size_t)(to - out->bytes);
  return CM_OK;
}

/* A block's lines in three parts: the middle spans the fastest wheels, and has a table. */
typedef struct row_parts {
  const line_format *format;
  const row_block *block;
  cell *cells;
  size_t inner_wheels, inner_rows;
  size_t first, end;    /* the middle's columns */
  bool middle_varies;   /* a slower wheel lies within it */
  bool middle_ends;     /* it holds the end of the line, which saves a copy */
  bool narrow;          /* it ends the line, and fits one store */
  size_t fixed_columns; /* those before any wheel, whose text stays for the whole block */
  char *varying;        /* where that text ends */
  char *text;           /* room for a line for each of the parts below */
  slice before, after, *middle;
} row_parts;

static void turn_wheels(const row_parts *parts, size_t first, size_t end, size_t position) {
  for (size_t i = first; i < end; i++) {
    uint32_t wheel = parts->block->wheels[i];
    uint32_t values = (uint32_t)parts->format->request->columns->items[wheel].value_count;
    parts->cells[wheel] = (cell)((uint32_t)position % values);
    position = (uint32_t)position / values;
  }
}

static cm_status divide_line(arena *scratch, row_parts *parts) {
  const layout *columns = parts->format->request->columns;
  const row_block *block = parts->block;
  parts->inner_rows = 1;
  for (size_t i = 0; i < block->wheel_count; i++) {
    size_t wheel = block->wheels[i], rows = parts->inner_rows * columns->items[wheel].value_count;
    if (i == parts->inner_wheels && (!i || rows <= INNER_ROWS)) {
      parts->first = i ? MIN(parts->first, wheel) : wheel;
      parts->end = MAX(parts->end, wheel + 1);
      parts->inner_wheels++;
      parts->inner_rows = rows;
    } else {
      parts->middle_varies |= wheel > parts->first && wheel < parts->end;
    }
  }
  parts->fixed_columns = parts->first;
  for (size_t i = 0; i < block->wheel_count; i++)
    parts->fixed_columns = MIN(parts->fixed_columns, block->wheels[i]);
  parts->middle_ends = parts->end == columns->count;
  size_t middle = strlen(parts->format->end),
         line = parts->format->longest + strlen(parts->format->end);
  for (size_t i = parts->first; i < parts->end; i++)
    middle += parts->format->widest[i];
  NEED(parts->cells = arena_copy(scratch, block->fixed, columns->count, sizeof(cell)));
  ALLOC(scratch, parts->middle, parts->inner_rows);
  ALLOC(scratch, parts->text, line + parts->inner_rows * middle + 2 * (size_t)COPY_BLOCK);
  parts->narrow = parts->middle_ends && middle <= NARROW_PIECE;
  parts->varying = copy_cells(parts->format, parts->cells, 0, parts->fixed_columns, parts->text);
  return CM_OK;
}

static void make_parts(row_parts *parts, size_t outer, bool with_middle) {
  const line_format *format = parts->format;
  turn_wheels(parts, parts->inner_wheels, parts->block->wheel_count, outer);
  char *start = parts->text,
       *end = copy_cells(format, parts->cells, parts->fixed_columns, parts->first, parts->varying);
  parts->before = (slice){start, (size_t)(end - start)};
  start = end;
  end = copy_cells(format, parts->cells, parts->end, format->request->columns->count, start);
  parts->after = (slice){start, (size_t)(stpcpy(end, format->end) - start)};
  end = parts->text + format->longest + strlen(format->end) + COPY_BLOCK;
  for (size_t i = 0; with_middle && i < parts->inner_rows; i++) {
    turn_wheels(parts, 0, parts->inner_wheels, i);
    start = end;
    end = copy_cells(format, parts->cells, parts->first, parts->end, start);
    if (parts->middle_ends)
      end = stpcpy(end, format->end);
    parts->middle[i] = (slice){start, (size_t)(end - start)};
  }
}

/* The lines of the set bits, which count from `middle`. Their ids differ only in the last two
   digits, or there is one line. Local copies stay in registers while the bytes are stored. */
static char *copy_lines(char *to, const row_parts *parts, const slice *middle, uint64_t bits,
                        counter_text *ids, uint64_t id) {
  const slice before = parts->before, after = parts->after;
  const bool middle_ends = parts->middle_ends;
  char start[NARROW_START];
  const size_t id_size = (size_t)(copy_number(to, ids, id) - to), middle_at = id_size + before.size;
  copy_piece(to + id_size, before);
  memcpy(start, to, sizeof start);
  const char *digits = pairs + 2 * (id - ids->base);
  if (parts->narrow && middle_at <= sizeof start && id >= 10) {
    for (; bits; bits &= bits - 1, digits += 2) {
      slice last = middle[lowest_one(bits)];
      memcpy(to, start, sizeof start);
      memcpy(to + id_size - 2, digits, 2);
      memcpy(to + middle_at, last.start, NARROW_PIECE);
      to += middle_at + last.size;
    }
  }
  for (; bits; bits &= bits - 1, digits += 2) {
    memcpy(to, start, sizeof start);
    if (id >= 10)
      memcpy(to + id_size - 2, digits, 2);
    if (middle_at > sizeof start)
      copy_piece(to + id_size, before);
    to = copy_piece(to + middle_at, middle[lowest_one(bits)]);
    if (!middle_ends)
      to = copy_piece(to, after);
  }
  return to;
}

cm_status encode_rows(const line_format *format, const batch *batch, arena *scratch, buffer *out) {
  row_parts parts = {format, batch->rows, .before = {"", 0}, .after = {"", 0}};
  char *to;
  TRY(divide_line(scratch, &parts));
  NEED(to = room_for_lines(format, batch->count, out));
  counter_text ids = counter_after(format->lead);
  uint64_t id = batch->first_id, end_id = id + batch->count;
  size_t end = 0; /* of the positions that the parts hold for */
  for (size_t word = 0; id < end_id; word++)
    for (uint64_t left = batch->rows->valid[word]; left && id < end_id;) {
      size_t low = lowest_one(left), position = word * WORD_BITS + low;
      if (position >= end) {
        make_parts(&parts, position / parts.inner_rows, !end || parts.middle_varies);
        end = position - position % parts.inner_rows + parts.inner_rows;
      }
      uint64_t run = (left >> low) &
                     low_ones(MIN(end - position, MIN(end_id - id, id < 10 ? 1 : 100 - id % 100)));
      to =
          copy_lines(to, &parts, parts.middle + (position + parts.inner_rows - end), run, &ids, id);
      id += count_ones(run);
      left &= ~(run << low);
    }
  out->size = (size_t)(to - out->bytes);
  return CM_OK;
}
