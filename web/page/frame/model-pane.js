// The left pane: the model as lists or as text, and what `check` finds in it.
import { h, live } from '../base/dom.js';
import { t } from '../base/language.js';
import { derived, effect } from '../base/signal.js';
import { drawingFindings } from '../machine/findings.js';
import { machineLists } from '../machine/lists.js';
import { paramsLists } from '../params/lists.js';
import { specLists } from '../spec/lists.js';
import { draft, forThisTab } from '../state/draft.js';
import { convertForForms } from '../state/exchange.js';
import { editable, formatForForms, hasErrors, kind, model, reading } from '../state/model.js';
import { queued } from '../state/queue.js';
import { checked, findings } from '../state/suite.js';
import { tableGrid } from '../table/grid.js';
import { goToFinding, isSheet } from '../table/state.js';
import { editor, wantedPlace } from '../text/editor.js';
import { button, notice, scroller, tabs } from '../widgets/controls.js';
import { icon } from '../widgets/icons.js';

const LISTS = { spec: specLists, params: paramsLists, machine: machineLists };
const LINES_IN_LISTS = 2000;

const face = forThisTab('face', 'lists');

/** @param {{line: number, column?: number}} place */
function showInText(place) {
  face.set('text');
  if (place.line > 0) wantedPlace.set(place);
}

/** Why the lists cannot change this model, if they cannot. */
function obstacle() {
  const toText = button(t('Show the text'), () => showInText(findings.peek()[0] ?? { line: 0 }));
  if (hasErrors.get())
    return notice(
      'error',
      h('p', {}, t('The lists come back once the errors in the text are fixed.')),
      toText,
    );
  const format = formatForForms.get();
  if (!format)
    return notice('note', h('p', {}, t('This model is too long for the lists.')), toText);
  return notice(
    'note',
    h(
      'p',
      {},
      t('This format is edited as text. To use the lists, work on a copy in .{0}.', format),
    ),
    h(
      'div',
      { class: 'cluster' },
      button(t('Convert to .{0}', format), convertForForms, { class: 'primary' }),
      toText,
    ),
  );
}

function lists() {
  if (isSheet.get()) return tableGrid();
  const tooLong = derived(
    () => (model.get()?.source.text.split('\n').length ?? 0) > LINES_IN_LISTS,
  );
  return live(() => {
    if (!editable.get() || tooLong.get()) return obstacle();
    const current = kind.get();
    return current
      ? scroller('lists', live(LISTS[current], h('div', { class: 'lists' })))
      : h('div', { class: 'notice' });
  });
}

/** @param {import('../shapes.js').Message} finding */
function showFinding(finding) {
  if (face.peek() === 'text' || !goToFinding(finding)) showInText(finding);
}

function findingList() {
  const all = [...drawingFindings(), ...findings.get()];
  if (all.length === 0)
    return h('p', { class: 'clean' }, checked.get() && [icon('ok'), t('No problems found.')]);
  const items = all.map(({ level, line, text }, index) =>
    h(
      'li',
      {},
      h(
        'button',
        { 'data-key': `finding ${index}`, onclick: () => showFinding(all[index]) },
        icon(level),
        h('span', {}, text),
        line > 0 && h('small', {}, t('line {0}', line)),
      ),
    ),
  );
  return h('ul', {}, items);
}

export function modelPane() {
  const faces = live(() =>
    tabs(
      'tabs',
      { lists: kind.get() === 'params' || isSheet.get() ? t('Grid') : t('Lists'), text: t('Text') },
      face,
    ),
  );
  const pane = h(
    'section',
    { class: 'pane', 'aria-label': t('Model'), 'data-key': 'model pane' },
    h('div', { class: 'pane-head' }, faces),
    live(() => (face.get() === 'text' ? editor() : lists())),
    live(findingList, h('section', { class: 'findings', 'aria-label': t('Problems') })),
  );
  effect(() => {
    pane.ariaBusy = String(queued.get() > 0 || draft.get() !== reading.get()?.source);
  }, false);
  return pane;
}
