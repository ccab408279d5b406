// Tests' ids in a report, each leading to its test.
import { h } from '../base/dom.js';
import { t } from '../base/language.js';
import { showTest } from '../state/suite.js';
import { button } from '../widgets/controls.js';

const MOST_LINKS = 40;

/** @param {number} id */
export function testLink(id) {
  const label = t('Show test {0}', id);
  return button(String(id), () => showTest(id), { class: 'test-link', 'aria-label': label });
}

/**
 * @param {number[]} ids
 * @param {number} [count] of all, where `ids` has only the first
 */
export function testLinks(ids, count = ids.length) {
  return h(
    'div',
    { class: 'test-links' },
    ids.slice(0, MOST_LINKS).map(testLink),
    count > MOST_LINKS && h('span', { class: 'muted' }, t('and {0} more', count - MOST_LINKS)),
  );
}
