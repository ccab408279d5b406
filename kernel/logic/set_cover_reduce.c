/* Quine and McCluskey's reductions, on bitsets; and GRE, which is made of them. */
#include "base/sort.h"
#include "kernel/logic/set_cover_core.h"

/* The words that comparing rows may read. Past it, what is dominated stays for the search. */
static const uint64_t COMPARISON_BUDGET = 400000000;

enum { MOST_ROUNDS = 50 };

/* The problem from the side of its elements, or of its sets. */
typedef struct side {
  bit_matrix matrix;
  uint32_t *sizes; /* the ones of each row */
  uint64_t
      *signatures; /* the OR of each row's words, which shows that most are not within another */
  bool *gone;
} side;

typedef struct reduction {
  arena *arena; /* holds both sides */
  side elements, sets;
  uint32_t *original;
  const uint32_t *costs; /* by original number */
  uint64_t work, most_work;
} reduction;

static uint64_t cost_of(const reduction *problem, size_t set) {
  return cost_in(problem->costs, problem->original[set]);
}

static cm_status side_measure(arena *arena, side *rows) {
  ALLOC(arena, rows->sizes, rows->matrix.rows);
  ALLOC(arena, rows->gone, rows->matrix.rows);
  ALLOC(arena, rows->signatures, rows->matrix.rows);
  for (size_t row = 0; row < rows->matrix.rows; row++) {
    rows->sizes[row] = (uint32_t)row_count_ones(&rows->matrix, row);
    for (size_t word = 0; word < rows->matrix.stride; word++)
      rows->signatures[row] |= matrix_row(&rows->matrix, row)[word];
  }
  return CM_OK;
}

static cm_status list_remaining(arena *arena, const side *rows, index_list *remaining) {
  RESERVE(arena, *remaining, rows->matrix.rows + 1);
  for (uint32_t row = 0; row < rows->matrix.rows; row++)
    if (!rows->gone[row])
      remaining->items[remaining->count++] = row;
  return CM_OK;
}

/* Moves what is not gone into a new arena. */
static cm_status repack(arena *parent, reduction *problem, bool *shrunk) {
  index_list elements = {0}, sets = {0};
  TRY(list_remaining(problem->arena, &problem->elements, &elements));
  TRY(list_remaining(problem->arena, &problem->sets, &sets));
  if (elements.count == problem->elements.matrix.rows && sets.count == problem->sets.matrix.rows)
    return CM_OK;
  *shrunk = true;
  for (size_t i = 0; i < sets.count; i++)
    problem->original[i] = problem->original[sets.items[i]];

  arena *next;
  bit_matrix all_sets = problem->sets.matrix;
  NEED(next = arena_child(parent));
  if (elements.count < problem->elements.matrix.rows)
    TRY(matrix_transpose(problem->arena, &problem->elements.matrix, elements.items, elements.count,
                         &all_sets));
  TRY(matrix_transpose(next, &all_sets, sets.items, sets.count, &problem->elements.matrix));
  TRY(matrix_open(next, sets.count, elements.count, &problem->sets.matrix));
  for (size_t i = 0; i < sets.count; i++)
    memcpy(matrix_row(&problem->sets.matrix, i), matrix_row(&all_sets, sets.items[i]),
           all_sets.stride * sizeof *all_sets.words);
  arena_free(problem->arena);
  problem->arena = next;
  TRY(side_measure(next, &problem->elements));
  return side_measure(next, &problem->sets);
}

/* Unless it covers nothing new. */
static cm_status take_set(arena *arena, reduction *problem, size_t set, index_list *taken) {
  bool useful = false;
  problem->sets.gone[set] = true;
  FOR_EACH_ONE (covered, &problem->sets.matrix, set) {
    useful |= !problem->elements.gone[covered];
    problem->elements.gone[covered] = true;
  }
  if (useful)
    PUSH(arena, *taken, problem->original[set]);
  return CM_OK;
}

/* And those that cost nothing. */
static cm_status take_essential_sets(arena *arena, reduction *problem, index_list *essential) {
  const side *elements = &problem->elements;
  for (size_t element = 0; element < elements->matrix.rows; element++)
    if (!elements->gone[element] && elements->sizes[element] == 1)
      TRY(take_set(arena, problem, row_next_one(&elements->matrix, element, 0), essential));
  for (size_t set = 0; set < problem->sets.matrix.rows; set++)
    if (!cost_of(problem, set))
      TRY(take_set(arena, problem, set, essential));
  return CM_OK;
}

/* The column of this row, which must not be empty, that the fewest rows have. Whatever contains
   the row is among those. The first few columns give a good enough choice. */
static size_t rare_column(const side *rows, const side *columns, size_t row) {
  size_t rarest = row_next_one(&rows->matrix, row, 0), looked_at = 0;
  FOR_EACH_ONE (column, &rows->matrix, row) {
    if (columns->sizes[column] < columns->sizes[rarest])
      rarest = column;
    if (++looked_at == 256)
      break;
  }
  return rarest;
}

static bool is_within(const side *rows, size_t inner, size_t outer, size_t first_word,
                      uint64_t *work) {
  ++*work;
  if (rows->signatures[inner] & ~rows->signatures[outer] || inner == outer || rows->gone[outer] ||
      rows->sizes[inner] > rows->sizes[outer])
    return false;
  const uint64_t *a = matrix_row(&rows->matrix, inner), *b = matrix_row(&rows->matrix, outer);
  size_t word = first_word;
  while (word < rows->matrix.stride && !(a[word] & ~b[word]))
    word++;
  *work += word - first_word;
  return word == rows->matrix.stride;
}

static int by_size(const void *context, uint32_t a, uint32_t b) {
  const uint32_t *sizes = context;
  return (sizes[a] > sizes[b]) - (sizes[a] < sizes[b]);
}

/* An element needs no care if every set that covers some other element covers it too. */
static cm_status drop_dominated_elements(job *job, reduction *problem) {
  side *elements = &problem->elements;
  uint32_t *order;
  NEED(order = identity_indexes(problem->arena, elements->matrix.rows));
  sort_indexes(order, elements->matrix.rows, by_size, elements->sizes);
  for (size_t i = 0; i < elements->matrix.rows && problem->work < problem->most_work; i++) {
    size_t hard = order[i];
    if (elements->gone[hard])
      continue;
    TRY(job_poll(job));
    size_t first_word = row_next_one(&elements->matrix, hard, 0) / WORD_BITS;
    size_t set = rare_column(elements, &problem->sets, hard);
    FOR_EACH_ONE (easy, &problem->sets.matrix, set)
      if (is_within(elements, hard, easy, first_word, &problem->work))
        elements->gone[easy] = true;
  }
  return CM_OK;
}

/* A set is of no use if another covers all that it does, and costs no more. Of equal sets, the
 * first stays. */
static cm_status drop_dominated_sets(job *job, reduction *problem) {
  side *sets = &problem->sets;
  for (size_t set = sets->matrix.rows; set-- > 0;) {
    sets->gone[set] = sets->sizes[set] == 0;
    if (sets->gone[set] || problem->work >= problem->most_work)
      continue;
    TRY(job_poll(job));
    size_t first_word = row_next_one(&sets->matrix, set, 0) / WORD_BITS;
    size_t element = rare_column(sets, &problem->elements, set);
    FOR_EACH_ONE (larger, &problem->elements.matrix, element)
      if (cost_of(problem, larger) <= cost_of(problem, set) &&
          is_within(sets, set, larger, first_word, &problem->work)) {
        sets->gone[set] = true;
        break;
      }
  }
  return CM_OK;
}

static cm_status list_rows(arena *arena, const side *rows, index_list **lists) {
  ALLOC(arena, *lists, rows->matrix.rows);
  for (size_t row = 0; row < rows->matrix.rows; row++) {
    index_list *list = &(*lists)[row];
    ALLOC(arena, list->items, rows->sizes[row]);
    FOR_EACH_ONE (column, &rows->matrix, row)
      list->items[list->count++] = (uint32_t)column;
  }
  return CM_OK;
}

static cm_status reduction_open(arena *arena, cover_problem whole, uint64_t most_work,
                                reduction *problem) {
  const bit_matrix *covers = whole.covers;
  *problem = (reduction){.elements.matrix = *covers, .costs = whole.costs, .most_work = most_work};
  NEED(problem->arena = arena_child(arena));
  NEED(problem->original = identity_indexes(arena, covers->columns));
  TRY(cover_list_sets(problem->arena, whole, &problem->sets.matrix));
  TRY(side_measure(problem->arena, &problem->elements));
  for (size_t element = 0; element < covers->rows; element++)
    problem->elements.gone[element] = problem->elements.sizes[element] == 0;
  return side_measure(problem->arena, &problem->sets);
}

cm_status cover_reduce(arena *arena, cover_problem whole, index_list *essential, cover_core *core) {
  reduction problem;
  TRY(reduction_open(arena, whole, COMPARISON_BUDGET, &problem));
  bool shrunk = true;
  for (size_t round = 0; shrunk && round < MOST_ROUNDS; round++) {
    shrunk = false;
    TRY(take_essential_sets(arena, &problem, essential));
    TRY(drop_dominated_elements(core->job, &problem));
    TRY(repack(arena, &problem, &shrunk));
    TRY(drop_dominated_sets(core->job, &problem));
    TRY(repack(arena, &problem, &shrunk));
  }

  core->element_count = problem.elements.matrix.rows;
  core->set_count = problem.sets.matrix.rows;
  core->original = problem.original;
  core->bound = core->element_count > 0;
  if (whole.costs)
    ALLOC(arena, core->costs, core->set_count);
  for (size_t set = 0; whole.costs && set < core->set_count; set++)
    core->costs[set] = whole.costs[problem.original[set]];
  ALLOC(arena, core->best.items, core->set_count);
  TRY(list_rows(arena, &problem.elements, &core->sets_of));
  TRY(list_rows(arena, &problem.sets, &core->elements_of));
  arena_free(problem.arena);
  return CM_OK;
}

static size_t most_covering_set(const reduction *problem) {
  const uint32_t *sizes = problem->sets.sizes;
  size_t best = 0;
  for (size_t set = 1; set < problem->sets.matrix.rows; set++)
    if (sizes[set] * cost_of(problem, best) > sizes[best] * cost_of(problem, set))
      best = set;
  return best;
}

/* Chen and Lau (1998): essential sets and 1-to-1 redundancy, and a greedy choice when neither
   applies. */
cm_status set_cover_gre(job *job, arena *arena, cover_problem whole, set_cover *cover) {
  struct arena *own;
  reduction problem;
  *cover = (set_cover){0};
  NEED(own = arena_child(arena));
  TRY(reduction_open(own, whole, UINT64_MAX, &problem));
  for (bool stuck = false; problem.elements.matrix.rows;) {
    bool shrunk = false;
    TRY(stuck ? take_set(arena, &problem, most_covering_set(&problem), &cover->sets)
              : take_essential_sets(arena, &problem, &cover->sets));
    TRY(repack(own, &problem, &shrunk));
    TRY(drop_dominated_sets(job, &problem));
    TRY(repack(own, &problem, &shrunk));
    stuck = !shrunk;
  }
  cover_finish(whole, cover);
  arena_free(own);
  return CM_OK;
}
