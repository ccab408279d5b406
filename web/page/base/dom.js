// Building elements. Strings only ever become text nodes and attributes, never markup.
import { effect, holdDrawing } from './signal.js';

/**
 * @typedef {Node | string | number | false | null | undefined} Leaf
 * @typedef {Leaf | readonly (Leaf | readonly (Leaf | readonly Leaf[])[])[]} Content
 * @typedef {{[E in keyof HTMLElementEventMap as `on${E}`]?: (event: HTMLElementEventMap[E]) =>
 *   void}} Listeners
 * @typedef {Listeners & {style?: Record<string, string | number>} & Record<string,
 *   unknown>} Properties
 */

// Removing a focused field makes the browser send it events that the user did not cause.
let redrawing = false;

// A click needs the same element, in the same place, under the press and the release, and an input
// method needs its field to last. So the page stands still during either.
const FOLLOWS_THE_PRESS = 'select, textarea, input[type=range]';
const SLACK_PIXELS = 4;
let releasing = 0;

/** @param {boolean} held */
function hold(held) {
  clearTimeout(releasing);
  holdDrawing(held);
}

/** The click and the double-click come in the same task as the release. */
function releaseSoon() {
  clearTimeout(releasing);
  releasing = setTimeout(hold, 0, false);
}

addEventListener(
  'pointerdown',
  ({ button, target, offsetX, offsetY }) => {
    if (button !== 0 || !(target instanceof Element) || target.closest(FOLLOWS_THE_PRESS)) return;
    const { clientWidth: width, clientHeight: height, scrollWidth, scrollHeight } = target;
    const onScrollbar =
      width > 0 &&
      ((scrollHeight > height && offsetX >= width) || (scrollWidth > width && offsetY >= height));
    hold(!onScrollbar);
  },
  true,
);
addEventListener(
  'compositionstart',
  ({ target }) => hold(target instanceof HTMLInputElement),
  true,
);
for (const ending of ['pointerup', 'pointercancel', 'contextmenu', 'compositionend'])
  addEventListener(ending, releaseSoon, true);
addEventListener('blur', releaseSoon);

/**
 * A browser runs input ahead of timers, so the next key would find the page as it was before the
 * click. Only a double-click has more to come.
 * @param {Event} event that a listener has acted on
 */
function releaseAfter(event) {
  if (event instanceof MouseEvent && event.type === (event.detail === 2 ? 'dblclick' : 'click'))
    hold(false);
}

/** @param {Content} content */
function nodesOf(content) {
  return [content]
    .flat(4)
    .filter((leaf) => leaf !== false && leaf !== null && leaf !== undefined)
    .map((leaf) => (leaf instanceof Node ? leaf : String(leaf)));
}

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Properties} properties attributes, `style`, and listeners named as in `onclick`
 * @param {Content[]} content
 */
function fill(element, { style = {}, ...properties }, content) {
  for (const [name, value] of Object.entries(style)) element.style.setProperty(name, String(value));
  for (const [name, value] of Object.entries(properties)) {
    if (typeof value === 'function')
      element.addEventListener(name.slice(2), (event) => {
        if (redrawing) return;
        value(event);
        releaseAfter(event);
      });
    else if (name.startsWith('aria-') && typeof value === 'boolean')
      element.setAttribute(name, String(value));
    else if (value !== false && value !== undefined)
      element.setAttribute(name, value === true ? '' : String(value));
  }
  for (const node of content.flatMap(nodesOf)) element.append(node);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Properties} [properties]
 * @param {Content[]} content
 */
export function h(tag, properties = {}, ...content) {
  return fill(document.createElement(tag), properties, content);
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Properties} [properties]
 * @param {Content[]} content
 */
export function svg(tag, properties = {}, ...content) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), properties, content);
}

/**
 * The names whose values are true, as a class attribute.
 * @param {Record<string, unknown>} names
 */
export function classes(names) {
  return Object.keys(names)
    .filter((name) => names[name])
    .join(' ');
}

/**
 * @param {ParentNode} within
 * @param {string} key
 * @returns {HTMLElement | null}
 */
export function keyed(within, key) {
  return within.querySelector(`[data-key="${CSS.escape(key)}"]`);
}

/**
 * @param {Element} old
 * @param {HTMLElement | null} fresh
 */
function passFocus(old, fresh) {
  fresh?.focus({ preventScroll: true });
  if (!(old instanceof HTMLInputElement && fresh instanceof HTMLInputElement)) return;
  if (old.type !== 'text') return;
  const typing = old.value !== old.defaultValue && !old.hasAttribute('data-kept');
  if (typing) fresh.value = old.value;
  fresh.setSelectionRange(old.selectionStart, old.selectionEnd, old.selectionDirection ?? 'none');
}

/**
 * Children that are wanted again stay where they are, since moving one takes its focus away.
 * @param {Element} holder
 * @param {(Node | string)[]} nodes
 */
function setChildren(holder, nodes) {
  const wanted = new Set(nodes);
  for (const child of [...holder.childNodes]) if (!wanted.has(child)) child.remove();
  let next = holder.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else holder.insertBefore(node instanceof Node ? node : new Text(node), next);
  }
}

/**
 * Replaces an element's content. Elements with the same `data-key` take over the focus, what is
 * being typed (unless `data-kept` says that the field sees to that) and, with `data-scrolls`, the scroll position.
 * @param {Element} holder
 * @param {Content} content
 */
export function redraw(holder, content) {
  const focused = holder.contains(document.activeElement) ? document.activeElement : null;
  const scrolled = [...holder.querySelectorAll('[data-scrolls]')].map((old) => ({
    key: old.getAttribute('data-key') ?? '',
    left: old.scrollLeft,
    top: old.scrollTop,
  }));
  redrawing = true;
  setChildren(holder, nodesOf(content));
  redrawing = false;
  for (const { key, left, top } of scrolled) keyed(holder, key)?.scrollTo(left, top);
  if (focused && focused !== document.activeElement)
    passFocus(focused, keyed(holder, focused.getAttribute('data-key') ?? ''));
}

/**
 * Content that is drawn again whenever a signal that it reads changes.
 * @param {() => Content} draw
 * @param {Element} [holder]
 */
export function live(draw, holder = h('div', { class: 'live' })) {
  effect(() => redraw(holder, draw()), true);
  return holder;
}

/**
 * Calls `move` with each move of the pointer that `start` pressed, and `end` on its release.
 * @param {PointerEvent} start
 * @param {(event: PointerEvent) => void} move
 * @param {(event: PointerEvent) => void} [end]
 */
export function drag(start, move, end) {
  if (start.button !== 0) return;
  const released = new AbortController();
  const options = { signal: released.signal };
  addEventListener(
    'pointermove',
    (event) => {
      if (Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > SLACK_PIXELS)
        hold(false);
      move(event);
    },
    options,
  );
  for (const ending of /** @type {const} */ (['pointerup', 'pointercancel']))
    addEventListener(
      ending,
      (event) => {
        released.abort();
        end?.(event);
      },
      options,
    );
}
