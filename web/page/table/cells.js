// Drawing the cells that are in view, so that a table of any size costs the same.
import { classes, h } from '../base/dom.js';
import { t } from '../base/language.js';
import { derived } from '../base/signal.js';
import { textWidth } from '../drawing/measure.js';
import { corners, extent, gapAt, layout, marks, sheet } from './state.js';

/** @import {Position} from './sheet.js' */

export const ROW_HEIGHT = 26;
export const GUTTER_WIDTH = 40;
const WIDTHS = { least: 56, most: 220, padding: 18 };
/** Cells are drawn this far outside the view, so that scrolling shows no blank. */
const OVERSCAN_PIXELS = 200;
const MOST_TITLE_LINES = 20;

/** @param {Position} position */
export function textAt(position) {
  const [gap, found] = [gapAt(position), layout.get()];
  if (!gap || !found) return sheet.get().get(position);
  const field = position[found.fieldAxis];
  if (field === found.labels) return t('gap');
  if (found.actions.some(({ at }) => at === field)) return '?';
  return gap.entries.get(field) ?? (found.conditions.some(({ at }) => at === field) ? '-' : '');
}

/** @param {Position} position */
export function findingsAt(position) {
  const gap = gapAt(position);
  return gap ? [gap.message] : (marks.get().cells.get(String(position)) ?? []);
}

/** The row and the column that stay in view, or -1. */
export const frozen = derived(() => {
  const found = layout.get();
  const corner = found?.cellAt(found.names, found.labels) ?? [-1, -1];
  return corner.map((index) => (index < MOST_TITLE_LINES ? index : -1));
});

/** Where each column starts, and the last one ends. */
export const edges = derived(() => {
  const [cells, { rows, columns }] = [sheet.get(), extent.get()];
  const longest = Array.from({ length: columns }, () => '');
  for (let row = 0; row < rows; row++) {
    const written = cells.rows[row];
    if (written?.filter(Boolean).length === 1 && cells.rows.length > 1 && row < frozen.get()[0])
      continue;
    for (let column = 0; column < columns; column++) {
      const text = written?.[column] ?? textAt([row, column]);
      if (text.length > longest[column].length) longest[column] = text;
    }
  }
  const starts = [GUTTER_WIDTH];
  for (const text of longest) {
    const wanted = textWidth(text, 'strong') + WIDTHS.padding;
    starts.push(starts[starts.length - 1] + Math.max(WIDTHS.least, Math.min(WIDTHS.most, wanted)));
  }
  return starts;
});

/**
 * The indexes up to the frozen one, which are always drawn, and those from `first` to `last`.
 * @param {number} fixed
 * @param {number} first
 * @param {number} last
 */
function indexes(fixed, first, last) {
  const run = (/** @type {number} */ from, /** @type {number} */ to) =>
    Array.from({ length: Math.max(0, to + 1 - from) }, (_, index) => from + index);
  return [...run(0, fixed), ...run(Math.max(first, fixed + 1), last)];
}

/**
 * @param {Position} position
 * @param {number} skipped pixels of columns before it that are not drawn
 */
function cellShape(position, skipped) {
  const [row, column] = position;
  const [found, starts, [first, last]] = [layout.get(), edges.get(), corners()];
  const [text, messages] = [textAt(position), findingsAt(position)];
  const look = {
    cell: true,
    frozen: column === frozen.get()[1],
    heading:
      found &&
      (position[found.ruleAxis] === found.names || position[found.fieldAxis] === found.labels),
    action: found?.actions.some(({ at }) => at === position[found.fieldAxis]),
    gap: gapAt(position),
    chosen:
      String(first) !== String(last) &&
      [0, 1].every((axis) => first[axis] <= position[axis] && position[axis] <= last[axis]),
    // As in a spreadsheet, a title runs on over the empty cells beside it.
    title: row < frozen.get()[0] && text && !textAt([row, column + 1]),
    [messages[0]?.level]: messages[0],
  };
  return h(
    'div',
    {
      class: classes(look),
      role: 'gridcell',
      'aria-colindex': column + 1,
      'data-cell': String(position),
      title: (messages.length > 0 ? messages.map((each) => each.text) : [text]).join('\n'),
      style: { width: `${starts[column + 1] - starts[column]}px`, 'margin-left': `${skipped}px` },
    },
    text,
  );
}

/** @param {{left: number, top: number, width: number, height: number}} view */
export function rowsInView({ left, top, width, height }) {
  const [starts, { rows, columns }, [fixedRow, fixedColumn]] = [
    edges.get(),
    extent.get(),
    frozen.get(),
  ];
  const columnAt = (/** @type {number} */ x) =>
    Math.min(
      columns - 1,
      starts.findLastIndex((start) => start <= x),
    );
  const rowAt = (/** @type {number} */ y) => Math.min(rows - 1, Math.floor(y / ROW_HEIGHT));
  const shownColumns = indexes(
    fixedColumn,
    columnAt(left - OVERSCAN_PIXELS),
    columnAt(left + width + OVERSCAN_PIXELS),
  );
  const shownRows = indexes(
    fixedRow,
    rowAt(top - OVERSCAN_PIXELS),
    rowAt(top + height + OVERSCAN_PIXELS),
  );
  return shownRows.map((row, index) => {
    const messages = marks.get().cells.get(String([row, -1])) ?? [];
    const skipped = (row - (shownRows[index - 1] ?? -1) - 1) * ROW_HEIGHT;
    return h(
      'div',
      {
        class: classes({ cells: true, frozen: row === fixedRow }),
        role: 'row',
        'aria-rowindex': row + 1,
        style: { 'margin-top': `${skipped}px` },
      },
      h(
        'div',
        {
          class: classes({ number: true, [messages[0]?.level]: messages[0] }),
          role: 'rowheader',
          title: messages.map(({ text }) => text).join('\n'),
        },
        row < sheet.get().rows.length && row + 1,
      ),
      shownColumns.map((column, place) =>
        cellShape([row, column], starts[column] - starts[(shownColumns[place - 1] ?? -1) + 1]),
      ),
    );
  });
}
