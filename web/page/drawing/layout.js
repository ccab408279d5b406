// Asking Graphviz, on the server, where boxes and arrows go.
import { query } from '../state/jobs.js';

/**
 * @typedef {[number, number]} Point
 * @typedef {{curve: Point[], label?: Point}} Route the control points of cubic Bézier segments
 */
/**
 * @template T
 * @typedef {object} Sketch
 * @property {{width: number, height: number, rank?: string}[]} nodes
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

/** @param {Point[]} curve */
export function curvePath([start, ...rest]) {
  return start ? `M${start}C${rest.join(' ')}` : '';
}
