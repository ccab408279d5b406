// Modal dialogs. The browser keeps the focus inside, and closes them on Escape.
import { h } from '../base/dom.js';
import { t } from '../base/language.js';
import { button, iconButton } from './controls.js';

/** @import {Content} from '../base/dom.js' */

/**
 * @param {string} title
 * @param {(close: () => void) => Content} draw
 * @param {'narrow' | 'wide'} [width]
 * @returns {Promise<void>} resolved when it closes
 */
export function showDialog(title, draw, width = 'narrow') {
  const dialog = h('dialog', { class: width, 'aria-label': title });
  const close = () => dialog.close();
  dialog.append(
    h('h2', {}, title),
    h('div', { class: 'dialog-body' }, draw(close)),
    iconButton('close', t('Close'), close, { class: 'quiet square dismiss' }),
  );
  document.body.append(dialog);
  dialog.showModal();
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.select();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.remove());
  });
}

/**
 * @param {string} title
 * @param {Content} question
 * @param {string[]} answers
 * @returns {Promise<number>} the index of the answer, or -1 if there was none
 */
export async function ask(title, question, answers) {
  let given = -1;
  await showDialog(title, (close) => [
    h('div', {}, question),
    h(
      'div',
      { class: 'actions' },
      button(t('Cancel'), close),
      answers.map((answer, index) =>
        button(answer, () => {
          given = index;
          close();
        }),
      ),
    ),
  ]);
  return given;
}
