// Each requirement with its tests, and each condition with its independence pair.
import { classes, h } from '../base/dom.js';
import { t } from '../base/language.js';
import { exportResult } from '../state/exchange.js';
import { query } from '../state/jobs.js';
import { jobOnSuite } from '../state/suite.js';
import { button, scroller, spacer, toolbar } from '../widgets/controls.js';
import { testLink, testLinks } from './links.js';
import { outcome } from './outcome.js';

/**
 * @import {Content} from '../base/dom.js'
 * @typedef {{label: string, lines: number[], tests: number[], lacking: boolean,
 *   remark: string | null}} Requirement
 * @typedef {{label: string, line: number, condition: string, remark: string | null,
 *   pair: {kind: string, fails_in: number, holds_in: number} | null}} Condition
 * @typedef {{requirements: Requirement[], conditions: Condition[]}} Trace
 */

const MOST_ROWS = 500;

/**
 * Of a long table, the rows that lack something come first, so that none is left out unseen.
 * @template {{label: string, remark: string | null}} T
 * @param {string[]} heads
 * @param {T[]} items
 * @param {(item: T) => boolean} lacks
 * @param {(item: T) => Content[]} cellsOf
 */
function table([title, ...heads], items, lacks, cellsOf) {
  const long = items.length > MOST_ROWS;
  const shown = long ? items.toSorted((a, b) => Number(lacks(b)) - Number(lacks(a))) : items;
  const remarked = items.some(({ remark }) => remark);
  const rows = shown.slice(0, MOST_ROWS).map((item) =>
    h(
      'tr',
      { class: classes({ lacking: lacks(item) }) },
      h('th', { scope: 'row' }, item.label),
      cellsOf(item).map((cell) => h('td', {}, cell)),
      remarked && h('td', { class: 'muted' }, item.remark),
    ),
  );
  const head = [t('Requirement'), ...heads, ...(remarked ? [t('Remark')] : [])];
  return [
    h('h3', {}, title),
    h(
      'table',
      { class: 'data', 'aria-label': title },
      h(
        'thead',
        {},
        h(
          'tr',
          {},
          head.map((text) => h('th', {}, text)),
        ),
      ),
      h('tbody', {}, rows),
    ),
    long &&
      h(
        'p',
        { class: 'muted' },
        t('and {0} more, which an export holds', items.length - MOST_ROWS),
      ),
  ];
}

/** @param {Trace} trace */
function tables({ requirements, conditions }) {
  const needsNone = (/** @type {Requirement} */ { tests, lacking }) =>
    Number(!lacking && tests.length === 0);
  return [
    table(
      [t('Requirements'), t('Lines'), t('Tests')],
      requirements.toSorted((a, b) => needsNone(a) - needsNone(b)),
      ({ lacking }) => lacking,
      ({ lines, tests, lacking }) => [lines.join(', '), lacking ? t('no test') : testLinks(tests)],
    ),
    conditions.length > 0 &&
      table(
        [t('Conditions'), t('Condition'), t('Pair'), t('Fails in'), t('Holds in')],
        conditions,
        ({ pair }) => !pair,
        ({ condition, pair }) => [
          h('code', {}, condition),
          pair?.kind ?? t('no pair'),
          pair && testLink(pair.fails_in),
          pair && testLink(pair.holds_in),
        ],
      ),
  ];
}

/** @param {string} format */
function exporter(format) {
  const run = () => exportResult(() => jobOnSuite('trace', { format }), `-trace.${format}`);
  return button(format.toUpperCase(), run, { class: 'quiet', icon: 'export' });
}

export function traceView() {
  const trace = query(
    () => jobOnSuite('trace', { format: 'json', explain: '' }),
    (text) => /** @type {Trace} */ (JSON.parse(text)),
  );
  return outcome(trace, (found) => [
    toolbar(
      h('span', { class: 'muted aside' }, trace.result.get()?.summary),
      spacer(),
      h('span', { class: 'cluster' }, ['csv', 'xlsx', 'html'].map(exporter)),
    ),
    scroller('trace', h('div', { class: 'trace' }, tables(found))),
  ]);
}
