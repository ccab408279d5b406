// The two panes, the bar between them, and the status line.
import { drag, h, live } from '../base/dom.js';
import { t } from '../base/language.js';
import { derived, effect, stored } from '../base/signal.js';
import { cancelJobs, latestProgress, runningJobs } from '../state/jobs.js';
import { hasErrors, kind } from '../state/model.js';
import { nextStep, suite } from '../state/suite.js';
import { isSheet } from '../table/state.js';
import { button, spacer } from '../widgets/controls.js';
import { modelPane } from './model-pane.js';
import { resultsPane } from './results-pane.js';

/** The left pane's share of the width, in percent. A table needs more than lists do. */
const shares = [stored(localStorage, 'share', 34), stored(localStorage, 'table share', 52)];
const share = () => shares[Number(isSheet.get())];

function splitter() {
  const resize = (/** @type {number} */ wanted) =>
    share().set(Math.round(Math.max(20, Math.min(70, wanted))));
  const bar = h('div', {
    class: 'splitter',
    role: 'separator',
    tabindex: 0,
    'aria-label': t('Width of the panes'),
    'aria-orientation': 'vertical',
    onpointerdown(event) {
      event.preventDefault();
      drag(event, ({ clientX }) => resize((100 * clientX) / innerWidth));
    },
    onkeydown: ({ key }) => resize(share().peek() + ({ ArrowLeft: -2, ArrowRight: 2 }[key] ?? 0)),
  });
  effect(() => {
    bar.ariaValueNow = String(share().get());
    document.body.style.setProperty('--share', `${share().get()}%`);
  });
  return bar;
}

function summary() {
  if (hasErrors.get())
    return kind.get() && t('The results are those of the last text without errors.');
  const result = suite.query.result.get();
  if (!result) return h('span', { class: 'muted' }, nextStep.get());
  if (!result.value) {
    const reason = result.messages.find(({ level }) => level === 'error')?.text;
    return [h('b', {}, t('No tests')), h('span', { class: 'muted', title: reason }, reason)];
  }
  const details = result.summary?.replace(/^[\d,]+ tests? /, '');
  const { total, cut } = suite.shown.get();
  return [
    h('b', {}, cut ? t('Over {0} tests', total) : t('{0} test|{0} tests', total)),
    !cut && h('span', { class: 'muted', title: details }, details),
  ];
}

function activity() {
  const bar = h('progress', { 'aria-label': t('Progress') });
  const stage = live(
    () => {
      const { stage = 'working', fraction = -1 } = latestProgress.get() ?? {};
      if (fraction < 0) bar.removeAttribute('value');
      else bar.value = fraction;
      return stage === 'working' ? t('Working…') : stage;
    },
    h('span', { class: 'muted' }),
  );
  return h('span', { class: 'activity' }, stage, bar, button(t('Cancel'), cancelJobs));
}

export function workspace() {
  const busy = derived(() => runningJobs.get().length > 0);
  return [
    h('main', { class: 'workspace' }, modelPane(), splitter(), resultsPane()),
    h(
      'footer',
      {},
      live(summary, h('span', { class: 'summary', role: 'status' })),
      spacer(),
      live(() => busy.get() && activity()),
    ),
  ];
}
