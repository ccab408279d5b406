// Coverage against the number of tests.
import { h, svg } from '../base/dom.js';
import { grouped, t } from '../base/language.js';

/**
 * @typedef {object} Series
 * @property {string} name
 * @property {number[][]} points each a number of tests and the share covered, from 0 to 1
 * @property {number} colour which of the theme's
 * @property {number} [baseline] the share that a random suite of the same size covers
 */

const HEIGHT = 250;
const COLOURS = 8;

/** @param {number} index */
export const seriesColour = (index) => ({ '--series': `var(--series-${index % COLOURS})` });

/**
 * @param {number} most
 * @param {boolean} logarithmic
 * @param {number} room for this many
 */
function ticksUpTo(most, logarithmic, room) {
  const round = [0, 1, 2, 3, 4, 5, 6, 7, 8].flatMap((power) =>
    [1, 2, 5].map((n) => n * 10 ** power),
  );
  if (logarithmic) return round.filter((n, index) => n <= most && (most < 5000 || index % 3 === 0));
  const step = round.find((n) => most / n <= room) ?? most;
  return Array.from({ length: Math.floor(most / step) + 1 }, (_, index) => index * step);
}

/**
 * @param {string} label
 * @param {Series[]} all
 * @param {number} width
 * @param {number} [marked] a number of tests to point out
 */
export function coverageChart(label, all, width, marked) {
  const plot = { left: 42, right: width - 18, top: 12, bottom: HEIGHT - 42 };
  const lengths = all.map(({ points }) => points.at(-1)?.[0] ?? 1);
  const most = Math.max(1, ...lengths);
  const logarithmic = most > 12 * Math.min(...lengths);
  const stretch = logarithmic ? Math.log1p : (/** @type {number} */ n) => n;
  const x = (/** @type {number} */ tests) =>
    plot.left + ((plot.right - plot.left) * stretch(tests)) / stretch(most);
  const y = (/** @type {number} */ share) => plot.bottom - (plot.bottom - plot.top) * share;

  const rules = [0, 0.25, 0.5, 0.75, 1].map((share) => [
    svg('path', { class: 'rule', d: `M${plot.left} ${y(share)}H${plot.right}` }),
    svg('text', { class: 'end', x: plot.left - 8, y: y(share) }, `${share * 100}%`),
  ]);
  const ticks = ticksUpTo(most, logarithmic, width / 55).map((tests) =>
    svg('text', { x: x(tests), y: plot.bottom + 14 }, grouped(tests)),
  );
  const curves = all.map(({ name, points, colour, baseline }) => {
    const [tests, share] = points.at(-1) ?? [0, 0];
    const corners = [[0, 0], ...points].map((point) => `${x(point[0])},${y(point[1])}`);
    return svg(
      'g',
      { class: 'series', style: seriesColour(colour) },
      svg('title', {}, name),
      svg('polyline', { points: corners.join(' ') }),
      baseline !== undefined &&
        svg('circle', { class: 'baseline', cx: x(tests), cy: y(baseline), r: 5 }),
      svg('circle', { cx: x(tests), cy: y(share), r: 4 }),
    );
  });
  const axis = logarithmic ? t('Number of tests (logarithmic)') : t('Number of tests');
  const chart = svg(
    'svg',
    { viewBox: `0 0 ${width} ${HEIGHT}`, role: 'img', 'aria-label': label },
    rules,
    ticks,
    svg('text', { x: (plot.left + plot.right) / 2, y: HEIGHT - 8 }, axis),
    marked !== undefined &&
      svg('path', { class: 'marker', d: `M${x(marked)} ${plot.top}V${plot.bottom}` }),
    curves,
  );
  return h('figure', { class: 'chart' }, chart);
}

/**
 * Rounds down, so that only complete coverage reads as 100%.
 * @param {number} covered
 * @param {number} total
 */
export function percent(covered, total) {
  return `${total ? Math.floor((1000 * covered) / total) / 10 : 100}%`;
}
