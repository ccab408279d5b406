// A decision table as a grid of cells, with its gaps and conflicts marked.
import { drag, h, live } from '../base/dom.js';
import { t } from '../base/language.js';
import { effect, onCleanup, signal } from '../base/signal.js';
import { hasErrors } from '../state/model.js';
import { button, iconButton, oncePerClick, spacer, toolbar } from '../widgets/controls.js';
import { icon } from '../widgets/icons.js';
import { GUTTER_WIDTH, ROW_HEIGHT, edges, findingsAt, frozen, rowsInView } from './cells.js';
import { addField, addRule, moveRule, removeLines } from './changes.js';
import { cellField } from './field.js';
import { partAt } from './layout.js';
import { changeParts, corners, extent, gapAt, goTo, layout, marks, selection } from './state.js';

/**
 * @import {Layout} from './layout.js'
 * @import {Position, Sheet} from './sheet.js'
 */

/** @param {Parameters<typeof changeParts>[0]} change */
const command = (change) => () => void changeParts(change);

function tools() {
  const found = hasErrors.get() ? null : layout.get();
  const { cursor } = selection.get();
  /** @param {(cells: Sheet, layout: Layout) => Position} change */
  const onParts = (change) => command((cells, now) => (now ? change(cells, now) : undefined));
  /** @param {0 | 1} axis */
  const insert = (axis) =>
    command((cells) => {
      cells.insert(axis, cursor[axis] + 1);
      return axis === 0 ? [cursor[0] + 1, cursor[1]] : [cursor[0], cursor[1] + 1];
    });
  /** @param {0 | 1} axis */
  const remove = (axis) =>
    command((cells, now) => {
      const [first, last] = corners();
      removeLines(cells, now, axis, first[axis], last[axis]);
      return first;
    });
  /** @param {-1 | 1} step */
  const move = (step) => onParts((cells, now) => moveRule(cells, now, cursor, step));
  const adds = { icon: /** @type {const} */ ('add'), class: 'quiet' };
  const moves = {
    disabled: !found || !partAt(found.rules, cursor[found.ruleAxis]),
    class: `quiet square ${found?.ruleAxis === 0 ? 'upright' : ''}`,
  };
  /**
   * @param {string} text
   * @param {string} label
   * @param {() => void} act
   */
  const remover = (text, label, act) =>
    button(text, act, {
      icon: 'remove',
      class: 'quiet',
      'aria-label': label,
      title: label,
      'data-key': label,
      onclick: oncePerClick(act),
    });
  return [
    found
      ? [
          button(
            t('Rule'),
            onParts((cells, now) => addRule(cells, now, cursor)),
            { ...adds, 'aria-label': t('Add rule') },
          ),
          button(
            t('Condition'),
            onParts((cells, now) => addField(cells, now, 'conditions')),
            { ...adds, 'aria-label': t('Add condition') },
          ),
          button(
            t('Action'),
            onParts((cells, now) => addField(cells, now, 'actions')),
            { ...adds, 'aria-label': t('Add action') },
          ),
        ]
      : [
          button(t('Row'), insert(0), { ...adds, 'aria-label': t('Add row') }),
          button(t('Column'), insert(1), { ...adds, 'aria-label': t('Add column') }),
        ],
    spacer(),
    iconButton('previous', t('Move the rule earlier'), move(-1), moves),
    iconButton('next', t('Move the rule later'), move(1), moves),
    remover(t('Row'), t('Delete row'), remove(0)),
    remover(t('Column'), t('Delete column'), remove(1)),
  ];
}

/** The findings about the cursor's cell. */
function remarks() {
  const { cursor } = selection.get();
  const gap = gapAt(cursor);
  const messages = [
    ...findingsAt(cursor),
    ...(marks.get().cells.get(String([cursor[0], -1])) ?? []),
  ];
  if (messages.length === 0)
    return h(
      'p',
      { class: 'muted' },
      t('Type in a cell, or paste cells from a spreadsheet. A dash matches any value.'),
    );
  const fill = command((cells, now) =>
    now ? addRule(cells, now, cursor, gap?.entries) : undefined,
  );
  return [
    h(
      'div',
      {},
      messages.map(({ level, text }) => h('p', { class: 'remarked' }, icon(level), text)),
    ),
    gap && button(t('Add this rule'), fill, { class: 'primary' }),
  ];
}

/** @param {EventTarget | null} target */
function cellUnder(target) {
  const key = target instanceof HTMLElement ? target.dataset.cell : undefined;
  return /** @type {Position | undefined} */ (key?.split(',').map(Number));
}

/**
 * Scrolls as little as shows the cell beside the frozen ones.
 * @param {HTMLElement} scroller
 * @param {Position} position
 */
function scrollToCell(scroller, [row, column]) {
  const [starts, [fixedRow, fixedColumn]] = [edges.peek(), frozen.peek()];
  const { scrollLeft, scrollTop, clientWidth, clientHeight } = scroller;
  const left = GUTTER_WIDTH + (fixedColumn < 0 ? 0 : starts[fixedColumn + 1] - starts[fixedColumn]);
  const top = fixedRow < 0 ? 0 : ROW_HEIGHT;
  if (column !== fixedColumn)
    scroller.scrollLeft = Math.min(
      starts[column] - left,
      Math.max(scrollLeft, starts[column + 1] - clientWidth),
    );
  if (row !== fixedRow)
    scroller.scrollTop = Math.min(
      row * ROW_HEIGHT - top,
      Math.max(scrollTop, (row + 1) * ROW_HEIGHT - clientHeight),
    );
}

export function tableGrid() {
  const view = signal({ left: 0, top: 0, width: 0, height: 0 });
  const input = cellField();
  const cells = h('div', { role: 'grid', 'aria-label': t('Decision table') });
  live(() => rowsInView(view.get()), cells);
  const scroller = h('div', { class: 'scroller sheet' }, cells, input);
  const measure = () => {
    const { scrollLeft: left, scrollTop: top, clientWidth: width, clientHeight: height } = scroller;
    view.set({ left, top, width, height });
  };
  scroller.onscroll = measure;
  const resizing = new ResizeObserver(measure);
  resizing.observe(scroller);
  onCleanup(() => resizing.disconnect());

  effect(() => {
    const [starts, { rows, columns }, { left, top }] = [edges.get(), extent.get(), view.get()];
    const [row, column] = selection.get().cursor;
    const [inFrozenRow, inFrozenColumn] = [row === frozen.get()[0], column === frozen.get()[1]];
    Object.assign(cells, { ariaRowCount: rows, ariaColCount: columns });
    Object.assign(cells.style, { width: `${starts.at(-1)}px`, height: `${rows * ROW_HEIGHT}px` });
    Object.assign(input.style, {
      left: `${Math.max(starts[column], inFrozenColumn ? left + GUTTER_WIDTH : 0)}px`,
      top: `${Math.max(row * ROW_HEIGHT, inFrozenRow ? top : 0)}px`,
      width: `${starts[column + 1] - starts[column]}px`,
      zIndex: 2 * Number(inFrozenColumn) + 4 * Number(inFrozenRow),
    });
  }, false);
  effect(() => {
    const { cursor } = selection.get();
    if (!scroller.isConnected) return;
    scrollToCell(scroller, cursor);
    input.focus({ preventScroll: true });
  }, false);

  // The field keeps the focus.
  cells.onmousedown = (event) => event.preventDefault();
  cells.onpointerdown = (event) => {
    const pressed = cellUnder(event.target);
    if (!pressed) return;
    if (event.shiftKey) selection.set({ ...selection.peek(), cursor: pressed });
    else goTo(pressed);
    drag(event, ({ clientX, clientY }) => {
      const cursor = cellUnder(document.elementFromPoint(clientX, clientY));
      if (cursor) selection.set({ ...selection.peek(), cursor });
    });
  };

  return [
    h('div', { class: 'sheet-tools' }, toolbar(live(tools))),
    scroller,
    live(remarks, h('div', { class: 'sheet-remarks', role: 'status' })),
  ];
}
