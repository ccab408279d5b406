// Line icons on a grid of 16.
import { svg } from '../base/dom.js';

const PATHS = {
  add: 'M8 3v10M3 8h10',
  arrow: 'M2 8h12M10 4l4 4-4 4',
  close: 'M4 4l8 8M12 4l-8 8',
  edit: 'M3 13l.6-3L11 2.6 13.4 5 6 12.4zM9.5 4l2.5 2.5',
  error: 'M8 2a6 6 0 100 12A6 6 0 008 2zM6 6l4 4M10 6l-4 4',
  export: 'M8 2v8M5 7l3 3 3-3M3 11v2h10v-2',
  file: 'M4 2h5l3 3v9H4zM8 7v4M6 9h4',
  fit: 'M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4',
  keys: 'M1.5 4h13v8h-13zM4 7h.1M6.7 7h.1M9.3 7h.1M12 7h.1M5 9.7h6',
  machine: 'M4 2a2 2 0 100 4 2 2 0 000-4zM12 10a2 2 0 100 4 2 2 0 000-4zM6 4h6v6M10 12H4V6',
  moon: 'M13.5 9.5A5.8 5.8 0 016.5 2.5a5.8 5.8 0 107 7z',
  next: 'M6 3l5 5-5 5',
  note: 'M8 2a6 6 0 100 12A6 6 0 008 2zM8 7.5V11M8 5.2v.1',
  ok: 'M3 8.5l3.2 3.2L13 4.5',
  open: 'M2 13V3h4l1.5 2H13v2M2 13l2-6h10.5l-2 6z',
  options: 'M2 5h12M2 11h12M6 3v4M10 9v4',
  params: 'M2 3h12v10H2zM2 6.5h12M6 3v10M10 3v10',
  previous: 'M10 3L5 8l5 5',
  redo: 'M10 3l3 3-3 3M13 6H6.5a3.5 3.5 0 000 7H9',
  remove: 'M3 4.5h10M6 4.5V2.5h4v2M4.5 4.5l.5 9h6l.5-9',
  save: 'M3 3h8l2 2v8H3zM5.5 3v3h4V3M5.5 13V9h5v4',
  spec: 'M2 4h3l4 4h5M2 12h3l4-4M12 6l2 2-2 2',
  subtract: 'M3 8h10',
  sun: 'M8 5a3 3 0 100 6 3 3 0 000-6zM8 1v1.5M8 13.5V15M1 8h1.5M13.5 8H15M3 3l1 1M12 12l1 1M3 13l1-1M12 4l1-1',
  undo: 'M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 010 7H7',
  warning: 'M8 2.5l6 11H2zM8 6.5v3M8 11.5v.1',
};

/** @typedef {keyof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const properties = { class: `icon icon-${name}`, viewBox: '0 0 16 16', 'aria-hidden': true };
  return svg('svg', properties, svg('path', { d: PATHS[name] }));
}
