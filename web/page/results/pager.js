// Moving between the pages of a suite.
import { h, live } from '../base/dom.js';
import { grouped, t } from '../base/language.js';
import { iconButton } from '../widgets/controls.js';

/** @param {import('../state/pages.js').Pages} pages */
export function pager({ page, pageSize, shown }) {
  return live(() => {
    const { total, cut, first } = shown.get();
    if (total <= pageSize && !cut) return null;
    const [current, count] = [page.get() + 1, Math.ceil(total / pageSize)];
    const go = (/** @type {number} */ wanted) =>
      page.set(Math.max(1, cut ? wanted : Math.min(count, wanted)) - 1);
    const number = h('input', {
      class: 'page',
      value: current,
      inputmode: 'numeric',
      'aria-label': t('Page'),
      'data-key': 'page',
      'data-spent': true,
    });
    number.onchange = () => go(/^\d{1,12}$/.test(number.value) ? Number(number.value) : current);
    const last = Math.max(first + 1, Math.min(total, first + pageSize));
    const range = `${grouped(first + 1)}–${grouped(last)}`;
    return h(
      'nav',
      { class: 'cluster pager' },
      h(
        'span',
        { class: 'muted' },
        cut ? t('{0} of over {1}', range, total) : t('{0} of {1}', range, total),
      ),
      iconButton('previous', t('Previous page'), () => go(current - 1), {
        'aria-disabled': current === 1,
      }),
      number,
      iconButton('next', t('Next page'), () => go(current + 1), {
        'aria-disabled': !cut && current >= count,
      }),
    );
  });
}
