// Pair coverage: a map of which test first holds each pair of values, and how the share grows.
import { h, keyed, live } from '../base/dom.js';
import { t } from '../base/language.js';
import { derived, signal } from '../base/signal.js';
import { coverageChart, percent } from '../drawing/chart.js';
import { outcome } from '../results/outcome.js';
import { query } from '../state/jobs.js';
import { modelOf } from '../state/model.js';
import { jobOnSuite } from '../state/suite.js';
import { dropdown, scroller, toolbar } from '../widgets/controls.js';

/**
 * @import {ParamsOutline} from '../shapes.js'
 * @typedef {{name: string, values: {text: string, number: number}[]}} Axis a parameter
 * @typedef {{tests: number, cut: boolean, first: number[][], axes: Axis[]}} PairMap as
 *   web/job/pairs.c describes it
 */

/** With more values, the map is of parameters, and opens two of them at a time. */
const VALUES_ON_ONE_MAP = 48;
const MOST_PARAMETERS_MAPPED = 80;

/** @param {import('../shapes.js').Parameter[]} parameters */
function axesOf(parameters) {
  let number = 0;
  return parameters.map(({ name, values }) => ({
    name,
    values: values.map(([text]) => ({ text, number: number++ })),
  }));
}

/**
 * Pairs that a suite holds unasked are no part of its coverage, here or in any other report.
 * @param {string} text the job's result
 * @param {ParamsOutline} outline
 * @returns {PairMap}
 */
function readMap(text, outline) {
  const [map, axes] = [JSON.parse(text), axesOf(outline.parameters)];
  outline.unpaired?.forEach((earlier, index) => {
    for (const { values } of earlier.map((other) => axes[other]))
      for (const { number } of axes[index].values)
        map.first[number].fill(0, values[0].number, values[0].number + values.length);
  });
  return { ...map, axes: axes.filter(({ name }) => !name.startsWith('$')) };
}

/**
 * @param {Axis[]} axes
 * @param {(axis: Axis) => number} span
 * @param {boolean} upright
 */
const nameHeads = (axes, span, upright) =>
  axes.map((axis) =>
    h(
      'th',
      { class: upright ? 'upright' : 'axis', colspan: span(axis), title: axis.name },
      h('span', {}, axis.name),
    ),
  );

/**
 * @param {number | undefined} first
 * @param {number} upTo
 * @param {string} pair
 */
function pairCell(first, upTo, pair) {
  if (first === undefined) return h('td', { class: 'blank' });
  const state = first === 0 ? 'excluded' : first > 0 && first <= upTo ? 'covered' : 'missing';
  const verdict = {
    excluded: t('ruled out, or not asked for'),
    covered: t('first in test {0}', first),
    missing: t('not covered'),
  };
  return h(
    'td',
    { class: state, title: `${pair}: ${verdict[state]}` },
    state === 'covered' && first,
  );
}

/**
 * @param {PairMap} map
 * @param {Axis[]} rows
 * @param {Axis[]} columns
 * @param {number} upTo
 */
function valueMap({ first }, rows, columns, upTo) {
  const body = rows.flatMap((axis) =>
    axis.values.map((value, index) =>
      h(
        'tr',
        {},
        index === 0 && h('th', { class: 'axis', rowspan: axis.values.length }, axis.name),
        h('th', {}, value.text),
        columns.map((other) =>
          other.values.map(({ text, number }) => {
            const pair = `${other.name} = ${text}, ${axis.name} = ${value.text}`;
            return pairCell(other === axis ? undefined : first[value.number][number], upTo, pair);
          }),
        ),
      ),
    ),
  );
  const corner = h('td', { class: 'blank', colspan: 2, rowspan: 2 });
  const valueHeads = columns.map(({ values }) =>
    values.map(({ text }) => h('th', { class: 'upright' }, h('span', {}, text))),
  );
  return h(
    'table',
    { class: 'pairs', 'aria-label': t('Pairs of values') },
    h(
      'tr',
      {},
      corner,
      nameHeads(columns, ({ values }) => values.length, false),
    ),
    h('tr', {}, valueHeads),
    body,
  );
}

/**
 * @param {PairMap} map
 * @param {number} upTo
 * @param {import('../base/signal.js').Signal<number[]>} opened
 */
function parameterMap({ first, axes }, upTo, opened) {
  /**
   * @param {number} row
   * @param {number} column
   */
  function cell(row, column) {
    const marks = axes[row].values.flatMap((a) =>
      axes[column].values.map((b) => first[a.number][b.number]),
    );
    const [covered, total] = [
      marks.filter((n) => n > 0 && n <= upTo).length,
      marks.filter(Boolean).length,
    ];
    const title = `${axes[column].name} × ${axes[row].name}: ${t('{0} of {1}', covered, total)}`;
    const share = total ? Math.floor((100 * covered) / total) : 100;
    return h(
      'td',
      {
        class: share === 100 ? 'covered share' : 'missing share',
        title,
        onclick() {
          opened.set([column, row]);
          keyed(document, 'pairs')?.scrollTo(0, 0);
        },
      },
      share < 100 && share,
    );
  }
  return h(
    'table',
    { class: 'pairs', 'aria-label': t('Pairs of parameters') },
    h(
      'tr',
      {},
      h('td', { class: 'blank' }),
      nameHeads(axes.slice(0, -1), () => 1, true),
    ),
    axes.map(
      ({ name }, row) =>
        row > 0 &&
        h(
          'tr',
          {},
          h('th', {}, name),
          axes.slice(0, row).map((_, column) => cell(row, column)),
        ),
    ),
  );
}

/**
 * @param {PairMap} map
 * @param {import('../base/signal.js').Readable<number>} upTo
 */
function mapsOf(map, upTo) {
  const { axes } = map;
  if (map.first.length <= VALUES_ON_ONE_MAP)
    return { detail: live(() => valueMap(map, axes.slice(1), axes.slice(0, -1), upTo.get())) };
  const opened = signal([0, 1]);
  const names = axes.map(({ name }, index) => [String(index), name]);
  const detail = live(() => {
    const [a, b] = opened.get();
    const menus = toolbar(
      dropdown(t('Pairs of'), names, String(a), (index) => opened.set([Number(index), b])),
      dropdown(t('and'), names, String(b), (index) => opened.set([a, Number(index)])),
    );
    return [
      menus,
      a !== b && valueMap(map, [axes[Math.max(a, b)]], [axes[Math.min(a, b)]], upTo.get()),
    ];
  });
  if (axes.length > MOST_PARAMETERS_MAPPED) return { detail };
  const title = h('h3', {}, t('Percent covered, for each two parameters'));
  return {
    detail,
    overview: h(
      'div',
      { class: 'report' },
      title,
      live(() => parameterMap(map, upTo.get(), opened)),
    ),
  };
}

/** @param {PairMap} map */
function report(map) {
  const marks = map.first.flat().filter(Boolean);
  const covered = new Array(map.tests + 1).fill(0);
  for (const first of marks) if (first > 0) covered[first]++;
  const rising = covered.flatMap((gain, tests) => (gain > 0 || tests === map.tests ? [tests] : []));
  for (let tests = 1; tests <= map.tests; tests++) covered[tests] += covered[tests - 1];
  const corners = [...new Set(rising.flatMap((tests) => [tests - 1, tests]))];
  const points = corners.map((tests) => [tests, marks.length ? covered[tests] / marks.length : 1]);

  const upTo = signal(map.tests);
  const slider = h('input', {
    type: 'range',
    min: 1,
    max: map.tests,
    value: map.tests,
    'aria-label': t('Number of tests'),
  });
  slider.oninput = () => upTo.set(slider.valueAsNumber);
  const summary = derived(() => {
    const [tests, count] = [upTo.get(), covered[upTo.get()]];
    const share = percent(count, marks.length);
    return t(
      'The first test covers {1} of {2} pairs ({3}).|The first {0} tests cover {1} of {2} pairs ({3}).',
      tests,
      count,
      marks.length,
      share,
    );
  });
  const key = [
    ['covered', t('covered, first by this test')],
    ['missing', t('not covered')],
    ['excluded', t('not required')],
  ].map(([state, text]) =>
    h('span', { class: 'inline' }, h('i', { class: `swatch ${state}` }), text),
  );
  const series = { name: t('Pairs'), points, colour: 0 };
  const title = t('Coverage against the number of tests');
  const chart = live(() => coverageChart(title, [series], 290, upTo.get()));
  const growth = h('div', { class: 'report growth' }, h('h3', {}, title), chart);
  const { detail, overview } = mapsOf(map, upTo);
  const maps = h(
    'div',
    { class: 'report' },
    h('h3', {}, t('Map of pairs')),
    h('div', { class: 'key' }, key),
    detail,
  );
  return [
    toolbar(
      slider,
      live(summary.get, h('output')),
      map.cut && h('span', { class: 'muted' }, t('The suite has more.')),
    ),
    scroller('pairs', h('div', { class: 'pair-report' }, growth, maps), overview),
  ];
}

export function pairsView() {
  const map = query(
    () => {
      const job = jobOnSuite('pairs');
      return job && { ...job, outline: modelOf('params').outline };
    },
    (text, { outline }) => readMap(text, outline),
  );
  return outcome(map, report);
}
