// Building elements. Strings only ever become text nodes and attributes, never markup.
import { effect } from './signal.js';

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
      element.addEventListener(name.slice(2), (event) => redrawing || value(event));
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
  if (old.value !== old.defaultValue && !old.hasAttribute('data-spent')) fresh.value = old.value;
  fresh.setSelectionRange(old.selectionStart, old.selectionEnd);
}

/**
 * Replaces an element's content. Elements with the same `data-key` take over the focus, what is
 * being typed (unless it is marked `data-spent`) and, with `data-scrolls`, the scroll position.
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
  const fresh = new DocumentFragment();
  for (const node of nodesOf(content)) fresh.append(node);
  redrawing = true;
  holder.replaceChildren(fresh);
  redrawing = false;
  for (const { key, left, top } of scrolled) keyed(holder, key)?.scrollTo(left, top);
  if (focused) passFocus(focused, keyed(holder, focused.getAttribute('data-key') ?? ''));
}

/**
 * Content that is drawn again whenever a signal that it reads changes.
 * @param {() => Content} draw
 * @param {Element} [holder]
 */
export function live(draw, holder = h('div', { class: 'live' })) {
  effect(() => redraw(holder, draw()));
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
  addEventListener('pointermove', move, options);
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
