// A drawing that pans and zooms. It keeps all of itself in view until the user moves it.
import { drag, h, redraw, svg } from '../base/dom.js';
import { t } from '../base/language.js';
import { effect, onCleanup } from '../base/signal.js';
import { iconButton } from '../widgets/controls.js';

/** @import {Point} from './layout.js' */

const MARGIN = 28;
const ZOOM_STEP = 1.25;
const SCALES = { least: 0.05, fitted: 1.25, most: 4 };

/** @type {Record<string, Point>} */
export const ARROW_KEYS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** @param {string} label */
export function viewport(label) {
  let [x, y, scale, fitted] = [0, 0, 1, true];
  const layer = svg('g');
  const canvas = svg(
    'svg',
    { role: 'group', 'aria-label': label, 'data-key': label, tabindex: 0 },
    layer,
  );
  const element = h('div', { class: 'viewport' }, canvas);

  function place() {
    if (fitted && element.clientWidth > 0) {
      const [box, width, height] = [layer.getBBox(), element.clientWidth, element.clientHeight];
      const room = Math.min((width - 2 * MARGIN) / box.width, (height - 2 * MARGIN) / box.height);
      scale = Math.max(SCALES.least, Math.min(SCALES.fitted, room));
      x = width / 2 - (box.x + box.width / 2) * scale;
      y = height / 2 - (box.y + box.height / 2) * scale;
    }
    layer.setAttribute('transform', `translate(${x} ${y}) scale(${scale})`);
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  function pan(right, down) {
    [x, y, fitted] = [x + right, y + down, false];
    place();
  }

  /** @param {number} factor */
  function zoom(factor, aroundX = element.clientWidth / 2, aroundY = element.clientHeight / 2) {
    const grown = Math.max(SCALES.least, Math.min(SCALES.most, scale * factor)) / scale;
    scale *= grown;
    pan((x - aroundX) * (grown - 1), (y - aroundY) * (grown - 1));
  }

  function fit() {
    fitted = true;
    place();
  }

  element.onpointerdown = (event) => drag(event, (move) => pan(move.movementX, move.movementY));
  element.onwheel = (event) => {
    event.preventDefault();
    const { left, top } = element.getBoundingClientRect();
    if (event.ctrlKey)
      zoom(ZOOM_STEP ** (-event.deltaY / 60), event.clientX - left, event.clientY - top);
    else pan(-event.deltaX, -event.deltaY);
  };
  element.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [right, down] = ARROW_KEYS[event.key] ?? [];
    if (right !== undefined) pan(-40 * right, -40 * down);
    else if (event.key === '+' || event.key === '=') zoom(ZOOM_STEP);
    else if (event.key === '-') zoom(1 / ZOOM_STEP);
    else if (event.key === '0') fit();
  };
  const resizing = new ResizeObserver(place);
  resizing.observe(element);
  onCleanup(() => resizing.disconnect());

  return {
    element,
    buttons: h(
      'span',
      { class: 'cluster' },
      iconButton('subtract', t('Zoom out'), () => zoom(1 / ZOOM_STEP)),
      iconButton('add', t('Zoom in'), () => zoom(ZOOM_STEP)),
      iconButton('fit', t('Fit to the window'), fit),
    ),
    /** @param {() => import('../base/dom.js').Content} draw */
    show(draw) {
      effect(() => {
        redraw(layer, draw());
        place();
      });
    },
    keepFitted: (wanted = true) => void (fitted = wanted),
    focus: () => canvas.focus(),
    /**
     * Where in the drawing the pointer is.
     * @param {MouseEvent} event
     * @returns {Point}
     */
    pointOf({ clientX, clientY }) {
      const { left, top } = element.getBoundingClientRect();
      return [(clientX - left - x) / scale, (clientY - top - y) / scale];
    },
  };
}
