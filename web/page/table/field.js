// The one text field of the grid, which lies over the cursor's cell. It is never drawn again, so
// nothing that is typed depends on when the library answers.
import { h } from '../base/dom.js';
import { t } from '../base/language.js';
import { effect } from '../base/signal.js';
import { textAt } from './cells.js';
import { partAt } from './layout.js';
import { copiedText, pastedCells, tidied } from './sheet.js';
import {
  changeCells,
  corners,
  extent,
  gapAt,
  goTo,
  layout,
  selection,
  sheet,
  typeInCell,
} from './state.js';

/** @import {Position, Sheet} from './sheet.js' */

const PAGE_ROWS = 15;

/** @type {Record<string, Position>} */
const STEPS = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-PAGE_ROWS, 0],
  PageDown: [PAGE_ROWS, 0],
  Enter: [1, 0],
  Tab: [0, 1],
};

const isBlock = () => String(selection.peek().anchor) !== String(selection.peek().cursor);

/** @returns {Position[][]} */
function selectedCells() {
  const [first, last] = corners();
  const run = (/** @type {0 | 1} */ axis) =>
    Array.from({ length: last[axis] + 1 - first[axis] }, (_, index) => first[axis] + index);
  return run(0).map((row) => run(1).map((column) => /** @type {Position} */ ([row, column])));
}

/** @param {Sheet} cells */
function clearSelected(cells) {
  for (const position of selectedCells().flat()) cells.set(position, '');
}

/**
 * Over the whole sheet, what is pasted takes its place.
 * @param {string} text
 */
function paste(text) {
  const [[top, left], last] = corners();
  changeCells((cells) => {
    if (top + left === 0 && last[0] >= cells.rows.length - 1 && last[1] >= cells.width - 1)
      cells.rows = [];
    pastedCells(text).forEach((texts, row) =>
      texts.forEach((each, column) => cells.set([top + row, left + column], each)),
    );
    return [top, left];
  });
}

/**
 * @param {KeyboardEvent} event
 * @returns {boolean} whether there was a cell to go to
 */
function step({ key, shiftKey, ctrlKey, metaKey }) {
  const { anchor, cursor } = selection.peek();
  const [{ rows, columns }, cells] = [extent.peek(), sheet.peek()];
  const goesOn = key === 'Tab' || key === 'Enter';
  const far = (ctrlKey || metaKey) && !goesOn;
  const factor = far ? rows + columns : goesOn && shiftKey ? -1 : 1;
  const ends = far ? [cells.rows.length, cells.width] : [rows, columns];
  const next = /** @type {Position} */ (
    cursor.map((index, axis) =>
      Math.max(0, Math.min(ends[axis] - 1, index + factor * STEPS[key][axis])),
    )
  );
  selection.set({ anchor: shiftKey && !goesOn ? anchor : next, cursor: next });
  return String(next) !== String(cursor);
}

/** @param {Position} position */
function nameOf(position) {
  const found = layout.get();
  const rule = found && partAt(found.rules, position[found.ruleAxis]);
  const field = found && partAt([...found.conditions, ...found.actions], position[found.fieldAxis]);
  return rule && field
    ? t('{0} in {1}', field.name, rule.name)
    : t('Row {0}, column {1}', position[0] + 1, position[1] + 1);
}

export function cellField() {
  /** The cell's text when the cursor came to it. */
  let found = '';
  /** @type {ReturnType<typeof selection.get> | undefined} */
  let shown;

  /** @param {string} text */
  function type(text) {
    // With no text of its own to undo, the field leaves Ctrl-Z to the model.
    input.defaultValue = text;
    typeInCell(selection.peek().cursor, text);
  }

  /** @param {KeyboardEvent} event */
  function press(event) {
    const { key, ctrlKey, metaKey } = event;
    const [before, after] = [input.selectionStart, input.value.length - (input.selectionEnd ?? 0)];
    const movesCaret =
      (key === 'ArrowLeft' && before !== 0) || (key === 'ArrowRight' && after !== 0);
    if (STEPS[key] && !movesCaret) {
      // At the grid's edge, Tab leaves it.
      if (!step(event) && key === 'Tab') return;
    } else if (key === 'a' && (ctrlKey || metaKey) && !before && !after) {
      const { rows, width } = sheet.peek();
      selection.set({
        anchor: [Math.max(0, rows.length - 1), Math.max(0, width - 1)],
        cursor: [0, 0],
      });
    } else if ((key === 'Delete' || key === 'Backspace') && isBlock()) changeCells(clearSelected);
    else if (key === 'F2') input.setSelectionRange(input.value.length, input.value.length);
    else if (key === 'Escape' && !input.readOnly) type((input.value = found));
    else return;
    event.preventDefault();
  }

  /** @param {ClipboardEvent} event */
  function copy(event) {
    if (!isBlock()) return;
    event.preventDefault();
    event.clipboardData?.setData(
      'text/plain',
      copiedText(selectedCells().map((row) => row.map(textAt))),
    );
    if (event.type === 'cut') changeCells(clearSelected);
  }

  const input = h('input', {
    'data-key': 'cell',
    spellcheck: 'false',
    autocomplete: 'off',
    oninput: () => type(input.value),
    onkeydown: (event) => void (event.isComposing || event.altKey || press(event)),
    oncopy: copy,
    oncut: copy,
    onpaste(event) {
      const text = event.clipboardData?.getData('text/plain') ?? '';
      if (!/[\t\r\n]/.test(text) || input.readOnly) return;
      event.preventDefault();
      paste(text);
    },
  });

  effect(() => {
    const [now, { rows, columns }] = [selection.get(), extent.get()];
    const [row, column] = now.cursor;
    if (row >= rows || column >= columns)
      return goTo([Math.min(row, rows - 1), Math.min(column, columns - 1)]);
    const text = textAt(now.cursor);
    if (now !== shown || text !== tidied(input.value)) {
      input.value = input.defaultValue = found = text;
      input.setSelectionRange(0, text.length);
    }
    shown = now;
    input.readOnly = Boolean(gapAt(now.cursor));
    input.ariaLabel = nameOf(now.cursor);
  }, false);
  return input;
}
