// Opening and saving. Only the model named on the command line is saved in place; any other is
// opened and downloaded through the browser.
import { h } from '../base/dom.js';
import { t } from '../base/language.js';
import { catalog, exchangeFile, runJob, textOf } from '../base/server.js';
import { derived, effect } from '../base/signal.js';
import { ask } from '../widgets/dialog.js';
import { toast, toastFailure } from '../widgets/toast.js';
import { draft, forThisTab, replaceDraft } from './draft.js';
import { editsDone } from './model.js';
import { forgetOptions } from './suite.js';
import { unfinished } from './unfinished.js';

/**
 * @import {Draft} from './draft.js'
 * @typedef {{text: string, version: string, crlf: boolean, marked: boolean}} DiskFile
 */

const BOM = '\uFEFF';

/** The served file as it was last read or written. */
const disk = forThisTab('disk', /** @type {DiskFile | null} */ (null));

/** The text of any other model, as it was opened or last downloaded. */
const downloaded = forThisTab('downloaded', '');

export const unsaved = derived(() => {
  const current = draft.get();
  return (
    current !== null && current.text !== (current.served ? disk.get()?.text : downloaded.get())
  );
});

/**
 * @param {string} name
 * @param {BlobPart} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  h('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} name */
export const stemOf = (name) => name.replace(/(.)\.[^.]*$/, '$1');

/**
 * @param {string} name
 * @param {Blob} bytes
 * @param {string | null} [encoding]
 */
export async function decode(name, bytes, encoding) {
  const source = { name, text: bytes };
  const answer = await runJob({ action: 'decode', source, options: { encoding } });
  return toastFailure(answer) ? null : textOf(answer);
}

async function mayLeaveDraft() {
  if (!unsaved.peek()) return true;
  const question = t('{0} has changes that are not saved.', draft.peek()?.name ?? '');
  return (await ask(t('Leave this model?'), question, [t('Leave it')])) === 0;
}

/**
 * Makes another model the draft.
 * @param {Draft} next
 */
export async function openDraft(next) {
  if (!(await mayLeaveDraft())) return;
  if (!next.served) downloaded.set(next.text);
  forgetOptions();
  unfinished.set({});
  replaceDraft(next);
}

/** @returns {Promise<DiskFile | null>} */
async function readDisk() {
  const found = await exchangeFile();
  if ('problem' in found) {
    toast(found.problem, 'error');
    return null;
  }
  const text = await decode(catalog.file?.name ?? '', found.bytes, catalog.file?.encoding);
  if (text === null) return null;
  // Saving writes UTF-8. A file that was anything else gets a BOM, which overrides --encoding.
  const raw = new TextDecoder('utf-8', { ignoreBOM: true }).decode(await found.bytes.arrayBuffer());
  const marked = raw.replace(/\r\n?/g, '\n').trimEnd() !== text.trimEnd();
  // In UTF-16, a zero byte stands between the two.
  const crlf = raw.replaceAll('\0', '').includes('\r\n');
  return { text, version: found.version, crlf, marked };
}

/** @param {DiskFile} file */
function showDisk(file) {
  disk.set(file);
  replaceDraft({ name: '', ...catalog.file, text: file.text, served: true });
}

export async function openServedFile() {
  const file = (await mayLeaveDraft()) && (await readDisk());
  if (!file) return;
  forgetOptions();
  showDisk(file);
}

/** Takes over what another program has written, where that loses nothing. */
async function followDisk() {
  const before = draft.peek();
  if (!before?.served) return;
  const found = await exchangeFile();
  if ('problem' in found || found.version === disk.peek()?.version) return;
  const file = unsaved.peek() ? null : await readDisk();
  if (file?.text && draft.peek() === before) {
    showDisk(file);
    toast(t('{0} has changed on disk, and was read again.', before.name));
  } else toast(t('{0} has changed on disk.', before.name), 'warning');
}

/** @param {Draft} mine */
async function settleConflict(mine) {
  const choice = await ask(
    t('{0} has changed on disk.', mine.name),
    t('Another program has written to it since it was opened here.'),
    [t('Download mine'), t('Load theirs'), t('Overwrite theirs')],
  );
  if (choice === 0) download(mine.name, mine.text);
  const theirs = choice > 0 && (await readDisk());
  if (theirs && choice === 1) showDisk(theirs);
  if (theirs && choice === 2) await writeDisk(mine, theirs);
}

/**
 * @param {Draft} mine
 * @param {DiskFile} replaced
 */
async function writeDisk(mine, replaced) {
  const { crlf, marked, version } = replaced;
  const content = (marked ? BOM : '') + (crlf ? mine.text.replaceAll('\n', '\r\n') : mine.text);
  const written = await exchangeFile({ content, version });
  if ('version' in written) {
    disk.set({ ...replaced, text: mine.text, version: written.version });
    toast(t('Saved {0}.', mine.name));
  } else if (written.conflict) await settleConflict(mine);
  else if ((await ask(t('The model was not saved'), written.problem, [t('Download mine')])) === 0)
    download(mine.name, mine.text);
}

export async function save() {
  await editsDone();
  const [mine, replaced] = [draft.peek(), disk.peek()];
  if (!mine) return;
  if (mine.served && replaced) return writeDisk(mine, replaced);
  download(mine.name, mine.text);
  downloaded.set(mine.text);
}

/** Picks up this tab's draft, or else the served file, and watches over it from then on. */
export async function resumeWork() {
  if (draft.peek()) followDisk();
  else if (catalog.file) await openServedFile();
  addEventListener('focus', followDisk);
  addEventListener('beforeunload', (event) => unsaved.peek() && event.preventDefault());
  effect(() => {
    const name = draft.get()?.name;
    document.title = name ? `${unsaved.get() ? '• ' : ''}${name} – casemill` : 'casemill';
  });
}
