// A view's body: the result of its query or, failing that, why there is none.
import { h, live } from '../base/dom.js';
import { t } from '../base/language.js';
import { derived, effect } from '../base/signal.js';
import { hasErrors } from '../state/model.js';
import { nextStep } from '../state/suite.js';
import { button, notice } from '../widgets/controls.js';

/**
 * @template T
 * @param {import('../state/jobs.js').Query<T>} source
 * @param {Element | ((value: T) => import('../base/dom.js').Content)} content an element that keeps
 *   itself up to date, or a function to draw each result
 */
export function outcome(source, content) {
  const succeeded = derived(() => (source.result.get()?.value ?? null) !== null);
  const holder = h('div', { class: 'outcome' });
  effect(() => {
    holder.ariaBusy = String(source.busy.get());
    holder.classList.toggle('stale', hasErrors.get());
  });
  return live(() => {
    if (succeeded.get() && content instanceof Element) return content;
    const result = source.result.get();
    if (result?.value && !(content instanceof Element)) return content(result.value);
    if (source.busy.get()) return h('div', { class: 'notice waiting' }, t('Working…'));
    if (!result) return notice('add', h('p', {}, nextStep.get()));
    const errors = result.messages.filter(({ level }) => level === 'error').slice(0, 3);
    const worthRetrying = !['invalid', 'limit'].includes(result.status);
    return notice(
      result.status === 'cancelled' ? 'note' : 'warning',
      errors.map(({ text }) => h('p', {}, text)),
      worthRetrying && button(t('Run again'), source.retry),
    );
  }, holder);
}
