// The strip below a drawing, for choosing the test that it shows.
import { h, keyed, live } from '../base/dom.js';
import { t } from '../base/language.js';
import { effect } from '../base/signal.js';
import { chosen, chosenTest, suite } from '../state/suite.js';
import { button } from '../widgets/controls.js';
import { pager } from './pager.js';
import { saveTickedButton, tickBox } from './suite.js';

function tick() {
  const test = chosenTest.get();
  return (
    test && h('label', { class: 'inline' }, tickBox([test], t('Tick test {0}', test.id)), t('Tick'))
  );
}

/** @param {(test: import('../shapes.js').Test) => import('../base/dom.js').Content} describe */
export function testPicker(describe) {
  const numbers = h('div', {
    class: 'numbers',
    role: 'radiogroup',
    'aria-label': t('Chosen test'),
  });
  numbers.onkeydown = (event) => {
    const { tests, first } = suite.shown.peek();
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const next = step && Math.max(first, chosen.peek() + step);
    if (next === undefined || !tests[next - first]) return;
    keyed(numbers, String(tests[next - first].id))?.focus();
    chosen.set(next);
  };
  live(() => {
    const { tests, first } = suite.shown.get();
    return tests.map(({ id, name }, index) => {
      const isChosen = chosen.get() === first + index;
      return button(String(id), () => chosen.set(isChosen ? -1 : first + index), {
        role: 'radio',
        title: name,
        'aria-checked': isChosen,
        tabindex: isChosen || (index === 0 && !chosenTest.get()) ? 0 : -1,
      });
    });
  }, numbers);
  // The strip is not in the page yet when this first runs.
  effect(() => {
    chosenTest.get();
    requestAnimationFrame(() =>
      numbers
        .querySelector('[aria-checked=true]')
        ?.scrollIntoView({ block: 'nearest', inline: 'nearest' }),
    );
  });
  const description = live(
    () => {
      const test = chosenTest.get();
      return test
        ? describe(test)
        : h('span', { class: 'muted' }, t('Choose a test to see it in the drawing.'));
    },
    h('div', { class: 'described' }),
  );
  const choices = h(
    'div',
    { class: 'choices' },
    h('b', {}, t('Test')),
    numbers,
    live(tick),
    saveTickedButton(),
    pager(suite),
  );
  const strip = h('div', { class: 'picker' }, choices, description);
  effect(() => {
    strip.hidden = suite.shown.get().total === 0;
  });
  return strip;
}
