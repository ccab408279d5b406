// Short messages that go away by themselves.
import { h } from '../base/dom.js';
import { t } from '../base/language.js';
import { iconButton } from './controls.js';
import { icon } from './icons.js';

const SHOWN_MS = { ok: 3000, warning: 10_000, error: 20_000 };

export const toasts = h('div', { class: 'toasts', role: 'status' });

export const dismissToasts = () => toasts.replaceChildren();

/**
 * @param {string} text
 * @param {keyof SHOWN_MS} [level]
 */
export function toast(text, level = 'ok') {
  const dismiss = () => shown.remove();
  const shown = h(
    'div',
    {},
    icon(level),
    h('p', {}, text),
    iconButton('close', t('Close'), dismiss),
  );
  toasts.replaceChildren(shown);
  setTimeout(dismiss, SHOWN_MS[level]);
}

/**
 * Shows why a job failed, and returns whether it did.
 * @param {import('../base/server.js').Answer} answer
 */
export function toastFailure({ status, messages }) {
  const error = messages.find(({ level }) => level === 'error');
  const text = error?.line ? t('Line {0}: {1}', error.line, error.text) : error?.text;
  if (status !== 'ok' && text) toast(text, status === 'cancelled' ? 'ok' : 'error');
  return status !== 'ok';
}
