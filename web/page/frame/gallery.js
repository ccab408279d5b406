// Where to start: a blank model of each kind, or an example.
import { h } from '../base/dom.js';
import { language, t } from '../base/language.js';
import { catalog } from '../base/server.js';
import { chooseFile } from '../state/exchange.js';
import { openDraft, openServedFile } from '../state/files.js';
import { OWN_FORMATS } from '../state/model.js';
import { button } from '../widgets/controls.js';
import { showDialog } from '../widgets/dialog.js';
import { icon } from '../widgets/icons.js';

const FIRST_TABLE = 'Rule,Age (0..120),then Fare\n1,< 18,child\n2,>= 18,adult\n';

/** @param {string} text */
const isForeign = (text) => Number(/\p{Script=Han}/u.test(text) !== (language.get() === 'zh'));

/**
 * The first sentence of the comment that opens an example.
 * @param {string} text
 */
function summaryOf(text) {
  const comment = /^(#.*\n)*/.exec(text)?.[0].replace(/^#/gm, '') ?? '';
  return /^.*?([.。](?=\s|$)|。|$)/s.exec(comment)?.[0].trim();
}

/**
 * @param {import('../shapes.js').Kind} kind
 * @param {string[]} words its title, what it is for, and the label for a blank one
 * @param {() => void} leave
 */
function card(kind, [title, purpose, blankLabel], leave) {
  const extension = `.${OWN_FORMATS[kind]}`;
  /** @param {import('../state/draft.js').Draft} draft */
  const opener = (draft) => () => {
    leave();
    openDraft(draft);
  };
  const examples = catalog.examples
    .filter(({ path }) => path.endsWith(extension))
    .sort((a, b) => isForeign(a.text) - isForeign(b.text) || a.text.length - b.text.length)
    .map(({ path, text }) => {
      const name = path.replace(/.*\//, '');
      const content = [h('code', {}, name), h('span', {}, summaryOf(text))];
      return h(
        'li',
        {},
        h('button', { class: 'example', onclick: opener({ name, text }) }, content),
      );
    });
  return h(
    'section',
    { class: 'card', 'aria-label': title },
    h('h3', {}, icon(kind), title),
    h('p', {}, purpose),
    button(blankLabel, opener({ name: `model${extension}`, text: '' }), { icon: 'add' }),
    kind === 'spec' &&
      button(t('Decision table'), opener({ name: 'table.csv', text: FIRST_TABLE }), {
        icon: 'add',
      }),
    h('h4', {}, t('Examples')),
    h('ul', {}, examples),
  );
}

/** @param {() => void} leave */
function gallery(leave) {
  return h(
    'div',
    { class: 'gallery' },
    card(
      'spec',
      [
        t('Causes and effects'),
        t('Business rules and logic. Get the few tests that reveal the most faults.'),
        t('Blank spec'),
      ],
      leave,
    ),
    card(
      'params',
      [
        t('Parameters'),
        t('Options and configurations. Get every pair of values in a handful of tests.'),
        t('Blank parameter model'),
      ],
      leave,
    ),
    card(
      'machine',
      [
        t('State machine'),
        t('Screens and protocols. Get short tours through every transition.'),
        t('Blank machine'),
      ],
      leave,
    ),
  );
}

export function showGallery() {
  const { file } = catalog;
  showDialog(
    t('Start a model'),
    (close) => [
      gallery(close),
      file &&
        h(
          'div',
          { class: 'actions' },
          button(
            t('Back to {0}', file.name),
            () => {
              close();
              openServedFile();
            },
            { icon: 'open' },
          ),
        ),
    ],
    'wide',
  );
}

export function startView() {
  return h(
    'main',
    { class: 'start' },
    h('h2', {}, t('Describe what to test. The tests follow.')),
    h(
      'p',
      {},
      t(
        'Choose an example and change it, or start from nothing. Export the suite when you like it.',
      ),
    ),
    gallery(() => {}),
    h(
      'p',
      {},
      button(t('Open a file'), chooseFile, { icon: 'open' }),
      ' ',
      t('PICT, ACTS, DMN, CSV tables, Mermaid, PlantUML, SCXML, DOT, GraphWalker and more.'),
    ),
  );
}
