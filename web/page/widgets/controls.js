// Buttons, choices and tabs. Each is keyed by its label, so that it keeps the focus when redrawn.
import { h, live } from '../base/dom.js';
import { icon } from './icons.js';

/**
 * @import {Content, Properties} from '../base/dom.js'
 * @import {Signal} from '../base/signal.js'
 * @import {IconName} from './icons.js'
 */

/**
 * The second half of a double-click may fall on a button that has taken the first one's place.
 * @param {() => void} act
 * @returns {(event: MouseEvent) => void}
 */
export const oncePerClick = (act) => (event) => void (event.detail < 2 && act());

/**
 * @param {string} label
 * @param {() => void} onclick
 * @param {Properties & {icon?: IconName}} [more]
 */
export function button(label, onclick, { icon: name, ...more } = {}) {
  const properties = { type: 'button', 'data-key': label, onclick: () => onclick(), ...more };
  return h('button', properties, name && icon(name), h('span', {}, label));
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => void} onclick
 * @param {Properties} [more]
 */
export function iconButton(name, label, onclick, more) {
  const named = { title: label, 'aria-label': label, 'data-key': label };
  const act = name === 'remove' ? oncePerClick(onclick) : () => onclick();
  const properties = { type: 'button', class: 'quiet square', onclick: act };
  return h('button', { ...properties, ...named, ...more }, icon(name));
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => void} change
 */
export function checkbox(label, checked, change) {
  const box = h('input', { type: 'checkbox', checked, 'data-key': label });
  box.onchange = () => change(box.checked);
  return h('label', { class: 'inline' }, box, label);
}

/**
 * @param {string} label
 * @param {string[][]} choices each a value and, where it differs, its text
 * @param {string} value
 * @param {(value: string) => void} choose
 */
export function dropdown(label, choices, value, choose) {
  const menu = h(
    'select',
    { 'data-key': label, 'aria-label': label },
    choices.map(([each, text = each]) =>
      h('option', { value: each, selected: each === value }, text),
    ),
  );
  menu.onchange = () => choose(menu.value);
  return h('label', { class: 'inline' }, h('span', { class: 'muted' }, label), menu);
}

/**
 * One stop for the Tab key; the arrow keys move within it.
 * @param {'tabs' | 'segments'} look
 * @param {Record<string, string>} labels by the value that each stands for
 * @param {Signal<string>} chosen
 */
export function tabs(look, labels, chosen) {
  const values = Object.keys(labels);
  const list = h('div', { class: look, role: 'tablist' });
  list.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    const index = [...list.children].indexOf(/** @type {Element} */ (event.target));
    const next = (index + step + values.length) % values.length;
    /** @type {HTMLElement} */ (list.children[next]).focus();
    chosen.set(values[next]);
  };
  return live(() => {
    const current = values.includes(chosen.get()) ? chosen.get() : values[0];
    return values.map((value) =>
      button(labels[value], () => chosen.set(value), {
        role: 'tab',
        'aria-selected': value === current,
        tabindex: value === current ? 0 : -1,
      }),
    );
  }, list);
}

/**
 * What fills a view that has nothing else to show.
 * @param {IconName} name
 * @param {Content[]} content
 */
export function notice(name, ...content) {
  return h('div', { class: 'notice' }, icon(name), ...content);
}

/** @param {Content[]} content */
export const toolbar = (...content) => h('div', { class: 'toolbar' }, ...content);

/** Pushes what follows it to the far end of a bar. */
export const spacer = () => h('span', { class: 'spacer' });

/**
 * @param {string} key
 * @param {Content[]} content
 */
export function scroller(key, ...content) {
  return h('div', { class: 'scroller', 'data-key': key, 'data-scrolls': true }, ...content);
}
