// Keys that work everywhere, and the dialog that lists all keys.
import { h, keyed } from '../base/dom.js';
import { t } from '../base/language.js';
import { redo, undo } from '../state/draft.js';
import { chooseFile, importFile } from '../state/exchange.js';
import { save } from '../state/files.js';
import { cancelJobs } from '../state/jobs.js';
import { showDialog } from '../widgets/dialog.js';
import { showExports } from './export.js';

export function showShortcuts() {
  const keysAndMeanings = [
    ['Ctrl S', t('Save')],
    ['Ctrl O', t('Open')],
    ['Ctrl E', t('Export')],
    ['Ctrl Z', t('Undo')],
    ['Ctrl Y', t('Redo')],
    ['Ctrl .', t('Cancel the running jobs')],
    ['F6', t('Go to the other pane')],
    ['← → ↑ ↓', t('Choose a tab or a test; move a state or the drawing')],
    ['Space', t('Tick the chosen test')],
    ['Enter', t('Edit a statement, a state or a transition')],
    ['Delete', t('Delete it')],
    ['C', t('Connect the selected state')],
    ['+ − 0', t('Zoom a drawing in, out, or to fit')],
    ['Esc', t('Close a form')],
  ];
  const rows = keysAndMeanings.map(([keys, meaning]) => [
    h(
      'dt',
      {},
      keys.split(' ').map((key) => h('kbd', {}, key)),
    ),
    h('dd', {}, meaning),
  ]);
  showDialog(t('Keyboard shortcuts'), () => h('dl', { class: 'shortcuts' }, rows));
}

function switchPane() {
  const other = keyed(document, 'model pane')?.contains(document.activeElement)
    ? 'results pane'
    : 'model pane';
  const tab = keyed(document, other)?.querySelector('[role=tab][aria-selected=true]');
  if (tab instanceof HTMLElement) tab.focus();
}

/** A cell of the grid commits when it loses the focus. */
function saveAll() {
  const focused = document.activeElement;
  if (focused instanceof HTMLInputElement) {
    focused.blur();
    focused.focus();
  }
  save();
}

/** @param {KeyboardEvent} event */
function commandFor({ key, ctrlKey, metaKey, shiftKey, altKey, target }) {
  if (key === 'F6') return switchPane;
  if (!(ctrlKey || metaKey) || altKey) return undefined;
  // Until a field's text is committed, undo is the field's own.
  const typing =
    target instanceof HTMLInputElement &&
    target.type === 'text' &&
    target.value !== target.defaultValue;
  const history = typing ? {} : { z: shiftKey ? redo : undo, y: redo };
  /** @type {Record<string, (() => void) | undefined>} */
  const commands = { s: saveAll, o: chooseFile, e: showExports, '.': cancelJobs, ...history };
  return commands[key.toLowerCase()];
}

export function listenForShortcuts() {
  addEventListener('keydown', (event) => {
    const command = document.querySelector('dialog[open]') ? undefined : commandFor(event);
    if (!command) return;
    event.preventDefault();
    command();
  });
  addEventListener(
    'dragover',
    (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault(),
  );
  addEventListener('drop', (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    importFile(file);
  });
}
