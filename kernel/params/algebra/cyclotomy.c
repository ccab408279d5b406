/* Colbourn's arrays from cyclotomy: for a prime p, the cell in row r and column c is the discrete
   logarithm of r - c, modulo the number of symbols. Some primes cover far more than chance would,
   and trying them is the only way to know which. The columns are consecutive residues; or else the
   powers of one, which for some primes is better still. */
#include "base/bits.h"
#include "kernel/params/algebra/construction.h"
#include "kernel/params/algebra/galois.h"

enum { LARGEST_PRIME = 8000 }; /* that is tried */

typedef struct circulant {
  construction_attempt *run;
  size_t prime, symbols, words;
  cell *classes;     /* of each residue */
  size_t *points;    /* the residue of each column */
  uint64_t *holders; /* for each column and symbol, the rows that have it */
  uint64_t *levels;  /* room for a set of rows at each place of a tuple */
} circulant;

/* False unless `root` generates all residues but 0. */
static bool set_classes(const circulant *array, size_t root) {
  size_t residue = 1;
  for (size_t n = 0; n + 1 < array->prime; n++, residue = residue * root % array->prime) {
    if (n && residue == 1)
      return false;
    array->classes[residue] = (cell)(n % array->symbols);
  }
  return true;
}

static void set_points(const circulant *array, size_t root, bool as_powers) {
  size_t factor = 1;
  for (size_t n = 0; n < array->symbols; n++)
    factor = factor * root % array->prime;
  for (size_t c = 0, point = 1; c < array->run->wanted->columns; c++) {
    array->points[c] = as_powers ? point : c;
    point = point * factor % array->prime;
  }
}

/* Any further copies of the rows have the symbols moved on by one each. */
static cell symbol_at(const circulant *array, size_t row, size_t column) {
  cell own = array->classes[(row + array->prime - array->points[column]) % array->prime];
  return (cell)((own + row / array->prime) % array->symbols);
}

/* Whether the rows at this level hold all that can follow in the columns from `first` on. Moving a
   set of columns along changes nothing, so only those that start with column 0 are looked at. */
static bool holds_all(const circulant *array, size_t place, size_t first) {
  const shape *wanted = array->run->wanted;
  const uint64_t *rows = array->levels + place * array->words;
  uint64_t *narrowed = array->levels + (place + 1) * array->words;
  for (size_t c = first; c < (place ? wanted->columns : 1); c++)
    for (size_t s = 0; s < array->symbols; s++) {
      const uint64_t *holders = array->holders + (c * array->symbols + s) * array->words;
      uint64_t any = 0;
      for (size_t w = 0; w < array->words; w++)
        any |= narrowed[w] = rows[w] & holders[w];
      array->run->work += 2 + array->words / 2;
      if (!any || (place + 1 < wanted->strength && !holds_all(array, place + 1, c + 1)))
        return false;
    }
  return true;
}

static cm_status build_circulant(const construction *chosen, construction_attempt *run) {
  const shape *wanted = run->wanted;
  circulant array = {run, chosen->order, wanted->sizes[0], .words = words_for(chosen->rows)};
  ALLOC(run->scratch, array.classes, array.prime);
  ALLOC(run->scratch, array.holders, wanted->columns * array.symbols * array.words);
  ALLOC(run->scratch, array.levels, (wanted->strength + 1) * array.words);
  ALLOC(run->scratch, array.points, wanted->columns);
  size_t root = 2;
  while (!set_classes(&array, root))
    root++;
  set_points(&array, root, chosen->as_powers);
  for (size_t r = 0; r < chosen->rows; r++) {
    bit_set(array.levels, r);
    for (size_t c = 0; c < wanted->columns; c++)
      bit_set(array.holders + (c * array.symbols + symbol_at(&array, r, c)) * array.words, r);
  }
  run->work += 8 * chosen->rows * wanted->columns;
  if (!holds_all(&array, 0, 0))
    return CM_OK;
  for (size_t r = 0; r < chosen->rows; r++) {
    test *row;
    TRY(suite_add(run->made, &row));
    for (size_t c = 0; c < wanted->columns; c++)
      row->cells[c] = symbol_at(&array, r, c);
  }
  return CM_OK;
}

cm_status list_cyclotomies(arena *arena, const shape *wanted, size_t rows,
                           construction_list *constructions) {
  size_t symbols = wanted->sizes[0];
  /* With fewer rows for each tuple, no prime is known to do. */
  double least = 2.5 * power((double)symbols, wanted->strength);
  for (size_t prime = symbols + 1; prime < MIN(rows, LARGEST_PRIME); prime += symbols) {
    if (wanted->strength < 3 || prime < wanted->columns || least_prime_factor(prime) < prime)
      continue;
    for (size_t copies = 1; copies <= symbols && prime * copies < rows; copies *= symbols) {
      construction added = {build_circulant, prime * copies, .exhaustive = true, .order = prime};
      if ((double)added.rows < least)
        continue;
      PUSH(arena, *constructions, added);
      added.as_powers = true;
      if (prime > symbols * wanted->columns)
        PUSH(arena, *constructions, added);
    }
  }
  return CM_OK;
}
