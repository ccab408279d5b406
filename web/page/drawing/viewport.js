// A drawing that pans and zooms. Until the user moves it, it keeps all of itself in view or, where
// that could not be read, the part that matters.
import { drag, h, redraw, svg } from '../base/dom.js';
import { t } from '../base/language.js';
import { effect, onCleanup } from '../base/signal.js';
import { iconButton } from '../widgets/controls.js';
import { around } from './layout.js';

/** @import {Area, Point} from './layout.js' */

const MARGIN = 28;
const ZOOM_STEP = 1.25;
const SCALES = { least: 0.05, legible: 0.5, easy: 0.75, fitted: 1.25, most: 4 };

/** @type {Record<string, Point>} */
export const ARROW_KEYS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** @param {string} label */
export function viewport(label) {
  let [x, y, scale] = [0, 0, 1];
  /** @type {'preferred' | 'whole' | 'user'} what decides the part in view */
  let follows = 'preferred';
  /** @type {Area[]} */
  let preferred = [];
  const layer = svg('g');
  const canvas = svg(
    'svg',
    { role: 'group', 'aria-label': label, 'data-key': label, tabindex: 0 },
    layer,
  );
  const element = h('div', { class: 'viewport' }, canvas);

  /** @param {{width: number, height: number}} size */
  const scaleFor = ({ width, height }) =>
    Math.min(
      (element.clientWidth - 2 * MARGIN) / width,
      (element.clientHeight - 2 * MARGIN) / height,
    );

  /**
   * @param {Point} middle
   * @param {number} wanted
   */
  function centre(middle, wanted) {
    scale = Math.max(SCALES.least, Math.min(SCALES.fitted, wanted));
    x = element.clientWidth / 2 - middle[0] * scale;
    y = element.clientHeight / 2 - middle[1] * scale;
  }

  /** @param {Area[]} areas as many of them, from the first on, as can be read together */
  function closeIn(areas) {
    let shown = areas[0];
    for (const area of areas) {
      const more = around([shown, area]);
      if (scaleFor(more) < SCALES.easy) break;
      shown = more;
    }
    centre(shown.at, Math.min(SCALES.easy, scaleFor(shown)));
  }

  function place() {
    if (follows !== 'user' && element.clientWidth > 0) {
      const box = layer.getBBox();
      if (follows === 'preferred' && preferred.length > 0 && scaleFor(box) < SCALES.legible)
        closeIn(preferred);
      else centre([box.x + box.width / 2, box.y + box.height / 2], scaleFor(box));
    }
    layer.setAttribute('transform', `translate(${x} ${y}) scale(${scale})`);
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  function pan(right, down) {
    [x, y, follows] = [x + right, y + down, 'user'];
    place();
  }

  /** @param {number} factor */
  function zoom(factor, aroundX = element.clientWidth / 2, aroundY = element.clientHeight / 2) {
    const grown = Math.max(SCALES.least, Math.min(SCALES.most, scale * factor)) / scale;
    scale *= grown;
    pan((x - aroundX) * (grown - 1), (y - aroundY) * (grown - 1));
  }

  function fit() {
    follows = 'whole';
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
      }, true);
    },
    keepFitted: (wanted = true) => void (follows = wanted ? 'preferred' : 'user'),
    /** @param {Area[]} areas what to show of a drawing that is too large, the most wanted first */
    prefer: (areas) => void (preferred = areas),
    /** Goes back to the preferred part, if the drawing is too large to be read whole. */
    refocus() {
      if (element.clientWidth === 0 || scaleFor(layer.getBBox()) >= SCALES.legible) return;
      follows = 'preferred';
      place();
    },
    /** @param {Area[]} areas */
    reveal(areas) {
      if (areas.length === 0) return;
      const { at, width, height } = around(areas);
      const inView =
        Math.abs(x + at[0] * scale - element.clientWidth / 2) * 2 + width * scale <=
          element.clientWidth &&
        Math.abs(y + at[1] * scale - element.clientHeight / 2) * 2 + height * scale <=
          element.clientHeight;
      if (inView && scale >= SCALES.legible) return;
      closeIn(areas);
      pan(0, 0);
    },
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
