// What the suites of all three kinds share: the table, ticks, and paging.
import { h, keyed, live } from '../base/dom.js';
import { t } from '../base/language.js';
import { effect } from '../base/signal.js';
import { showExports } from '../frame/export.js';
import { changes } from '../state/kept.js';
import { chosen, sought, suite, ticked } from '../state/suite.js';
import { button, notice, scroller, spacer, toolbar } from '../widgets/controls.js';
import { outcome } from './outcome.js';
import { pager } from './pager.js';

/**
 * @import {Content} from '../base/dom.js'
 * @import {Test} from '../shapes.js'
 */

/**
 * @param {Test[]} tests that the box stands for
 * @param {string} label
 */
export function tickBox(tests, label) {
  const box = h('input', { type: 'checkbox', 'aria-label': label, 'data-key': label });
  box.onchange = () => {
    const ids = new Set(ticked.peek());
    for (const { id } of tests) ids[box.checked ? 'add' : 'delete'](id);
    ticked.set(ids);
  };
  effect(() => {
    const count = tests.filter(({ id }) => ticked.get().has(id)).length;
    box.checked = count === tests.length;
    box.indeterminate = count > 0 && count < tests.length;
  });
  return box;
}

/** @param {Test} test */
function changeMark({ id }) {
  const found = changes.get();
  if (found && id > found.lastOldId) return h('span', { class: 'badge added' }, t('Added'));
  const reason = found?.corrected.reasons.get(id);
  return reason && h('span', { class: 'badge corrected', title: reason }, t('Corrected'));
}

/**
 * The rows are one stop for the Tab key: the arrows choose a test, and Space ticks it.
 * @param {Test} test
 * @param {number} position in the suite
 * @param {Content} cells
 */
function testRow(test, position, cells) {
  const box = tickBox([test], t('Tick test {0}', test.id));
  const name = test.name && h('span', { class: 'badge' }, test.name);
  const row = h(
    'tr',
    { 'data-key': `test ${position}`, onfocusin: () => chosen.set(position) },
    h('th', { scope: 'row' }, h('span', { class: 'inline' }, box, test.id), name, changeMark(test)),
    cells,
  );
  row.onkeydown = (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (step) keyed(document, `test ${position + step}`)?.focus();
    else if (event.key === ' ' && event.target === row) box.click();
    else return;
    event.preventDefault();
  };
  effect(() => {
    const isChosen = chosen.get() === position;
    row.ariaSelected = String(isChosen);
    row.tabIndex = isChosen || (chosen.get() < 0 && position === suite.shown.peek().first) ? 0 : -1;
    for (const control of row.querySelectorAll('input, button'))
      control.setAttribute('tabindex', isChosen ? '0' : '-1');
  });
  effect(() => {
    if (sought.get() !== position) return;
    requestAnimationFrame(() => row.focus());
    sought.set(-1);
  });
  return row;
}

/**
 * @param {Test[]} tests
 * @param {Content} heads
 * @param {(test: Test) => Content} cellsOf
 */
export function suiteTable(tests, heads, cellsOf) {
  const { first } = suite.shown.peek();
  const corner = h('span', { class: 'inline' }, tickBox(tests, t('Tick this page')), t('Test'));
  return h(
    'table',
    { class: 'data suite', role: 'grid', 'aria-label': t('Tests') },
    h('thead', {}, h('tr', {}, h('th', {}, corner), heads)),
    h(
      'tbody',
      {},
      tests.map((test, index) => testRow(test, first + index, cellsOf(test))),
    ),
  );
}

/** @param {string} [hint] shown while nothing is ticked */
export function saveTickedButton(hint) {
  return live(() => {
    const count = ticked.get().size;
    if (count === 0) return hint && h('span', { class: 'muted aside' }, hint);
    const label = t('Save {0} ticked test…|Save {0} ticked tests…', count);
    return button(label, showExports, { icon: 'export' });
  });
}

/**
 * @param {(tests: Test[]) => Content} draw
 * @param {Content[]} controls
 */
export function suiteView(draw, ...controls) {
  return [
    toolbar(
      ...controls,
      spacer(),
      saveTickedButton(t('Tick tests to save just those.')),
      pager(suite),
    ),
    outcome(suite.query, () => {
      const { tests, total, first } = suite.shown.get();
      if (total === 0)
        return notice('note', h('p', {}, t('This strategy gives no tests for the model.')));
      return scroller(`suite ${first}`, tests.length > 0 && draw(tests));
    }),
  ];
}
