// The table that the grid shows: the draft's cells, what the library made of them, and the cursor.
import { derived, effect, onCleanup, signal } from '../base/signal.js';
import { draft, onAnotherModel, replaceDraft, typeText } from '../state/draft.js';
import { catchUp, hasErrors, model, reading } from '../state/model.js';
import { inTurn } from '../state/queue.js';
import { checked, findings } from '../state/suite.js';
import { differsOnlyInRules, layoutOf, sheetOf } from './layout.js';
import { marksOf } from './marks.js';
import { Sheet } from './sheet.js';

/**
 * @import {Draft} from '../state/draft.js'
 * @import {Layout} from './layout.js'
 * @import {Position} from './sheet.js'
 */

/** How long the marks wait for those of the next text, so that they do not blink at each key. */
const STALE_MARKS_MS = 1000;
const NO_CELLS = new Sheet('');
const NO_MARKS = marksOf([], null, NO_CELLS);

/** The grid stays through errors, so the name counts where the library has no verdict. */
export const isSheet = derived(() => {
  const [source, known] = [draft.get(), model.get()];
  if (known && known.source.opened === source?.opened) return known.outline.format === 'csv';
  return /^(.*\.)?(csv|tsv|xlsx)$/i.test(source?.from ?? source?.name ?? '');
});

export const sheet = derived(() => {
  const source = draft.get();
  return source && isSheet.get() ? sheetOf(source) : NO_CELLS;
});

export const layout = derived(() => layoutOf(model.get()));

export const marks = signal(NO_MARKS);

effect(() => {
  const [last, messages, found] = [reading.get(), findings.get(), layout.get()];
  if (!last || !isSheet.get()) return marks.set(NO_MARKS);
  const update = () => marks.set(marksOf(messages, found, sheetOf(last.source)));
  if (checked.get() || hasErrors.get()) return update();
  const timer = setTimeout(update, STALE_MARKS_MS);
  onCleanup(() => clearTimeout(timer));
});

/** The selection is the block between the anchor and the cursor. */
export const selection = signal(
  /** @type {{anchor: Position, cursor: Position}} */ ({ anchor: [0, 0], cursor: [0, 0] }),
);

/** @param {Position} position */
export const goTo = (position) => selection.set({ anchor: position, cursor: position });

onAnotherModel(() => goTo([0, 0]));

/** The selection's first and last cell. */
export function corners() {
  const { anchor, cursor } = selection.get();
  return [Math.min, Math.max].map(
    (end) => /** @type {Position} */ ([end(anchor[0], cursor[0]), end(anchor[1], cursor[1])]),
  );
}

/**
 * Every key goes into the text at once, whether or not the table can be read.
 * @param {Position} position
 * @param {string} text
 */
export function typeInCell(position, text) {
  const source = /** @type {Draft} */ (draft.peek());
  const cells = new Sheet(source.text);
  const before = cells.text;
  cells.set(position, text);
  if (cells.text !== before) typeText(cells.text);
}

/**
 * One step for undo.
 * @param {(cells: Sheet) => Position | void} change may say where the cursor goes
 */
export function changeCells(change) {
  const source = /** @type {Draft} */ (draft.peek());
  const cells = new Sheet(source.text);
  const next = change(cells);
  if (cells.text !== source.text) replaceDraft({ ...source, text: cells.text });
  if (next) goTo(next);
}

/**
 * A change that needs to know the table's parts as they are now, not as they were last read.
 * @param {(cells: Sheet, layout: Layout | null) => Position | void} change
 */
export function changeParts(change) {
  return inTurn(async () => {
    const [known, found] = [model.peek(), layout.peek()];
    // The next key is meant for the cell that the change leads to, so it waits only if it must.
    if (known && found && differsOnlyInRules(sheetOf(known.source), sheet.peek(), found))
      return changeCells((cells) => change(cells, found));
    await catchUp();
    return changeCells((cells) => change(cells, layoutOf(reading.peek())));
  });
}

/**
 * The rules that would fill the gaps stand past the cells and the empty line for typing on.
 * @param {Position} position
 */
export function gapAt(position) {
  const axis = layout.get()?.ruleAxis ?? 0;
  return marks.get().gaps[position[axis] - extent.get().firstGap];
}

/** How many rows and columns the grid has, and where along the rules the gaps start. */
export const extent = derived(() => {
  const size = [sheet.get().rows.length + 1, sheet.get().width + 1];
  const axis = layout.get()?.ruleAxis ?? 0;
  const firstGap = size[axis];
  size[axis] += marks.get().gaps.length;
  return { rows: size[0], columns: size[1], firstGap };
});

/**
 * @param {import('../shapes.js').Message} message
 * @returns {boolean} whether it is about a cell
 */
export function goToFinding({ line, text }) {
  const { gaps, firstCells } = marks.peek();
  const isSame = (/** @type {import('../shapes.js').Message} */ other) =>
    other.line === line && other.text === text;
  const gap = gaps.findIndex(({ message }) => isSame(message));
  const found = layout.peek();
  const position =
    gap >= 0 && found
      ? found.cellAt(extent.peek().firstGap + gap, [...gaps[gap].entries.keys()][0] ?? 0)
      : [...firstCells].find(([message]) => isSame(message))?.[1];
  if (position) goTo(position);
  return Boolean(position);
}
