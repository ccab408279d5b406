// Every strategy side by side.
import { h, live } from '../base/dom.js';
import { withFields } from '../base/flags.js';
import { grouped, t } from '../base/language.js';
import { derived, signal } from '../base/signal.js';
import { coverageChart, percent, seriesColour } from '../drawing/chart.js';
import { exportResult } from '../state/exchange.js';
import { query } from '../state/jobs.js';
import { jobOnModel, options, setOption } from '../state/suite.js';
import { button, dropdown, scroller, spacer, toolbar } from '../widgets/controls.js';
import { outcome } from './outcome.js';

/**
 * @typedef {{name: string, covered: number, total: number, random?: number,
 *   curve: number[][]}} Measure
 * @typedef {{name: string, tests?: string, steps?: number, seconds?: number, note?: string,
 *   measures: Measure[]}} Contestant
 */

const MOST_DIGITS = 9;

/** The strategy and the limit choose one suite; they have no part in comparing all. */
const comparedOptions = (format = 'json') => ({
  ...options.get(),
  strategy: '',
  limit: '',
  format,
});

/**
 * @param {Contestant[]} all
 * @param {string} measured
 */
function chart(all, measured) {
  const series = all.flatMap(({ name, measures }, colour) => {
    const measure = measures.find((each) => each.name === measured);
    if (!measure?.total) return [];
    const points = measure.curve.map(([tests, covered]) => [tests, covered / measure.total]);
    return { name, colour, points, baseline: measure.random && measure.random / measure.total };
  });
  return coverageChart(t('Coverage against the number of tests'), series, 780);
}

/** @param {string} [digits] */
function countCell(digits) {
  const whole = digits && grouped(BigInt(digits));
  if (!digits || digits.length <= MOST_DIGITS) return h('td', { class: 'figure' }, whole);
  const power = h('sup', {}, digits.length - 1);
  return h('td', { class: 'figure', title: whole }, `${digits[0]}.${digits[1]} × 10`, power);
}

/** @param {Measure | undefined} measure */
function measureCell(measure) {
  if (!measure) return h('td');
  const { covered, total, random } = measure;
  return h(
    'td',
    { class: 'figure', title: t('{0} of {1}', covered, total) },
    h(covered === total ? 'b' : 'span', {}, percent(covered, total)),
    random !== undefined && h('small', { class: 'muted' }, `(${percent(random, total)})`),
  );
}

/**
 * @param {Contestant[]} all
 * @param {string[]} measured
 */
function table(all, measured) {
  const hasSteps = all.some(({ steps }) => steps !== undefined);
  const figure = (/** @type {string | undefined} */ text) => h('td', { class: 'figure' }, text);
  const heads = [
    t('Tests'),
    ...(hasSteps ? [t('Steps')] : []),
    t('Time'),
    ...measured.map((name) => t(name)),
  ];
  const rows = all.map(({ name, tests, steps, seconds, note, measures }, index) =>
    h(
      'tr',
      {},
      h(
        'th',
        { scope: 'row', style: seriesColour(index) },
        h('i', { class: 'swatch' }),
        button(name, () => setOption('strategy', name), {
          class: 'link',
          title: t('Use this strategy'),
        }),
      ),
      countCell(tests),
      hasSteps && figure(steps === undefined ? '' : grouped(steps)),
      figure(seconds === undefined ? '' : `${grouped(Math.max(1, Math.round(1000 * seconds)))} ms`),
      note
        ? h('td', { class: 'muted', colspan: measured.length || 1 }, withFields(t(note)))
        : measured.map((each) => measureCell(measures.find((measure) => measure.name === each))),
    ),
  );
  const head = h(
    'tr',
    {},
    h('th', {}, t('Strategy')),
    heads.map((text) => h('th', { class: 'figure' }, text)),
  );
  return h(
    'table',
    { class: 'data contest', 'aria-label': t('Compare') },
    h('thead', {}, head),
    h('tbody', {}, rows),
  );
}

export function compareView() {
  const wanted = signal('');
  // As text, so that choosing a strategy does not compare them all again.
  const compared = derived(() => JSON.stringify(comparedOptions()));
  const contest = query(
    () => jobOnModel('compare', JSON.parse(compared.get())),
    (text) => /** @type {Contestant[]} */ (JSON.parse(text).strategies),
  );
  /** @param {string} format */
  const exporter = (format) =>
    button(
      format.toUpperCase(),
      () =>
        exportResult(() => jobOnModel('compare', comparedOptions(format)), `-compare.${format}`),
      { class: 'quiet', icon: 'export' },
    );
  return outcome(contest, (all) => {
    const names = [...new Set(all.flatMap(({ measures }) => measures.map(({ name }) => name)))];
    const shown = () => (names.includes(wanted.get()) ? wanted.get() : names[0]);
    return [
      toolbar(
        live(() =>
          dropdown(
            t('Coverage of'),
            names.map((name) => [name, t(name)]),
            shown(),
            wanted.set,
          ),
        ),
        h(
          'span',
          { class: 'muted aside' },
          t('Rings, and figures in brackets: a random suite of the same size.'),
        ),
        spacer(),
        h('span', { class: 'cluster' }, exporter('csv'), exporter('html')),
      ),
      scroller(
        'compare',
        h(
          'div',
          { class: 'report' },
          live(() => chart(all, shown())),
        ),
        table(all, names),
      ),
    ];
  });
}
