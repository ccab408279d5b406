// The dialog that offers every format for the suite and for the model.
import { h } from '../base/dom.js';
import { helpFor, t } from '../base/language.js';
import { catalog } from '../base/server.js';
import { signal } from '../base/signal.js';
import { everyCause } from '../spec/tests.js';
import { exportModel, exportSuite } from '../state/exchange.js';
import { kind } from '../state/model.js';
import { chosenTest, ticked } from '../state/suite.js';
import { tabs } from '../widgets/controls.js';
import { showDialog } from '../widgets/dialog.js';

/** @import {Choice} from '../shapes.js' */

/**
 * @param {string} title
 * @param {'suite' | 'model'} table
 * @param {(format: Choice) => void} choose
 */
function formatList(title, table, choose) {
  const formats = catalog[`${table}Formats`].filter(
    ({ kinds, readOnly }) => !readOnly && kinds.some((each) => each === kind.peek()),
  );
  const buttons = formats.map((format) =>
    h(
      'button',
      { class: 'example', onclick: () => choose(format) },
      h('code', {}, format.name),
      h('span', {}, helpFor(table, format)),
    ),
  );
  return h(
    'section',
    { 'aria-label': title },
    h('h3', {}, title),
    h('div', { class: 'formats' }, buttons),
  );
}

export function showExports() {
  if (!kind.peek()) return;
  const scope = signal('ticked');
  const ids = () => (scope.peek() === 'ticked' ? [...ticked.peek()].sort((a, b) => a - b) : []);
  const scopes = () => {
    const count = ticked.get().size;
    const labels = {
      ticked: t('The ticked test|The {0} ticked tests', count),
      all: t('All tests'),
    };
    return count > 0 && h('div', { class: 'cluster' }, tabs('segments', labels, scope));
  };
  showDialog(
    t('Export'),
    (close) => [
      scopes(),
      formatList(t('The suite'), 'suite', (format) => {
        close();
        const only = ids().join();
        exportSuite(format, {
          only,
          'all-causes': format.name === 'text' && kind.peek() === 'spec' && everyCause.peek(),
          highlight: format.name === 'dot' && !only ? chosenTest.peek()?.id : undefined,
        });
      }),
      formatList(t('The model alone'), 'model', (format) => {
        close();
        exportModel(format);
      }),
    ],
    'wide',
  );
}
