// The dialog that offers every format for the suite and for the model.
import { h } from '../base/dom.js';
import { helpFor, t } from '../base/language.js';
import { catalog } from '../base/server.js';
import { everyCause } from '../spec/tests.js';
import { exportModel, exportSuite } from '../state/exchange.js';
import { kind } from '../state/model.js';
import { chosenTest, ticked } from '../state/suite.js';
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

/** @param {boolean} [onlyTicked] */
export function showExports(onlyTicked = false) {
  if (!kind.peek()) return;
  const ids = onlyTicked ? [...ticked.peek()].sort((a, b) => a - b) : [];
  showDialog(
    onlyTicked ? t('Save the ticked tests') : t('Export'),
    (close) => [
      formatList(t('The suite'), 'suite', (format) => {
        close();
        exportSuite(format, {
          only: ids.join(),
          'all-causes': format.name === 'text' && kind.peek() === 'spec' && everyCause.peek(),
          highlight: format.name === 'dot' && !onlyTicked ? chosenTest.peek()?.id : undefined,
        });
      }),
      !onlyTicked &&
        formatList(t('The model alone'), 'model', (format) => {
          close();
          exportModel(format);
        }),
    ],
    'wide',
  );
}
