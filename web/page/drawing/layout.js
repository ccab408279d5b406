// Asking Graphviz, on the server, where boxes and arrows go.
import { query } from '../state/jobs.js';

/**
 * @typedef {[number, number]} Point
 * @typedef {{at: Point, width: number, height: number}} Area a box, by its middle
 * @typedef {{curve: Point[], label?: Point}} Route the control points of cubic Bézier segments
 */
/**
 * @template T
 * @typedef {object} Sketch
 * @property {{width: number, height: number, rank?: string, within?: number[]}[]} nodes `within` numbers
 *   the clusters around one, the outermost first
 * @property {{from: number, to: number, width?: number, height?: number}[]} edges
 * @property {number} gap between the boxes of a column
 * @property {T} about comes back with the places, which belong to it
 */

/**
 * @template T
 * @param {() => Sketch<T>} sketch
 * @returns {import('../state/jobs.js').Query<{nodes: Point[], edges: Route[], about: T}>}
 */
export function layOut(sketch) {
  return query(
    () => {
      const { about, ...graph } = sketch();
      return { action: 'layout', source: { name: '', text: JSON.stringify(graph) }, about };
    },
    (text, { about }) => ({ ...JSON.parse(text), about }),
  );
}

/**
 * The least box that holds these, with a margin.
 * @param {Area[]} areas
 * @returns {Area}
 */
export function around(areas, margin = 0) {
  const edge = (/** @type {0 | 1} */ axis, /** @type {1 | -1} */ side) =>
    side *
    Math.max(
      ...areas.map(({ at, width, height }) => side * at[axis] + (axis ? height : width) / 2),
    );
  const [left, right, top, bottom] = [edge(0, -1), edge(0, 1), edge(1, -1), edge(1, 1)];
  return {
    at: [(left + right) / 2, (top + bottom) / 2],
    width: right - left + 2 * margin,
    height: bottom - top + 2 * margin,
  };
}

/** @param {Point[]} curve */
export function curvePath([start, ...rest]) {
  return start ? `M${start}C${rest.join(' ')}` : '';
}
