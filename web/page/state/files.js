// Opening and saving. Only the model named on the command line is saved in place; any other is
// opened and downloaded through the browser.
import { h } from '../base/dom.js';
import { t } from '../base/language.js';
import { catalog, exchangeFile, runJob, textOf } from '../base/server.js';
import { derived, effect } from '../base/signal.js';
import { ask } from '../widgets/dialog.js';
import { dismissToasts, toast, toastFailure } from '../widgets/toast.js';
import { draft, forThisTab, replaceDraft } from './draft.js';
import { editsDone, inTurn, queued } from './queue.js';
import { keepCopy, lookForWork, offered } from './recovery.js';
import { choices, forgetOptions, kept } from './suite.js';
import { onShow } from './unfinished.js';

/**
 * @import {Draft} from './draft.js'
 * @typedef {{text: string, version: string, basis: string, crlf: boolean, marked: boolean}}
 *   DiskFile `basis` is the last version that this page did not write itself
 */

const BOM = '\uFEFF';

/** The served file as it was last read or written. */
const disk = forThisTab('disk', /** @type {DiskFile | null} */ (null));

/** The text of any other model, as it was opened or last downloaded. */
const downloaded = forThisTab('downloaded', '');

/** The model's text as it was last opened or saved. */
export const savedText = derived(() => (draft.get()?.served ? disk.get()?.text : downloaded.get()));

const edited = derived(() => {
  const current = draft.get();
  return current !== null && current.text !== savedText.get();
});

export const unsaved = derived(() => edited.get() || Boolean(kept.get()?.unsaved));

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

/** @param {boolean} [withTests] the kept tests go along */
async function mayLeaveDraft(withTests = false) {
  await editsDone();
  const name = draft.peek()?.name ?? '';
  const question = [
    (edited.peek() || onShow.size > 0) && t('{0} has changes that are not saved.', name),
    !withTests && kept.peek()?.unsaved && t('The kept tests are in no file yet.'),
  ]
    .filter(Boolean)
    .join(' ');
  if (!question) return true;
  return (await ask(t('Leave this model?'), question, [t('Leave it')])) === 0;
}

/** Clears what belonged to the last model, and returns the next one's `opened`. */
function begin() {
  forgetOptions();
  dismissToasts();
  return Math.max(Date.now(), (draft.peek()?.opened ?? 0) + 1);
}

/**
 * Makes another model the draft. A browser does not say which file was chosen, so if it looks like
 * the served one, the user does.
 * @param {Draft} next
 * @param {boolean} [withTests] the caller gives it the tests that are kept now
 */
export async function openDraft(next, withTests) {
  if (!(await mayLeaveDraft(withTests))) return;
  const file = next.name === catalog.file?.name && (await readDisk());
  if (file && file.text === next.text) {
    const choice = await ask(
      t('Edit {0} itself?', next.name),
      t(
        'The workbench was started on this file, and can save it in place. A copy is saved as a download.',
      ),
      [t('Open a copy'), t('Edit it')],
    );
    if (choice === 1) showDisk(file, begin());
    if (choice !== 0) return;
  }
  downloaded.set(next.text);
  replaceDraft({ ...next, opened: begin() });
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
  const known = disk.peek();
  const basis = known?.version === found.version ? known.basis : found.version;
  return { text, version: found.version, basis, crlf, marked };
}

/**
 * @param {DiskFile} file
 * @param {Draft['opened']} opened
 */
function showDisk(file, opened) {
  disk.set(file);
  const { text, basis } = file;
  replaceDraft({ name: '', ...catalog.file, text, served: true, basis, opened });
}

export async function openServedFile() {
  const file = (await mayLeaveDraft()) && (await readDisk());
  if (file) showDisk(file, begin());
}

/** Takes over what another program has written, where that loses nothing. */
async function followDisk() {
  const before = draft.peek();
  if (!before?.served) return;
  const found = await exchangeFile();
  if ('problem' in found || found.version === disk.peek()?.version) return;
  const file = edited.peek() ? null : await readDisk();
  if (file?.text && draft.peek() === before) {
    showDisk(file, before.opened);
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
  if (theirs && choice === 1) showDisk(theirs, mine.opened);
  if (theirs && choice === 2) await writeDisk(mine, theirs);
}

/** The server writes no file but the model, so kept tests are saved through the browser. */
function saveKept() {
  const tests = kept.peek();
  if (!tests?.unsaved) return [];
  const name = `${stemOf(draft.peek()?.name ?? '')}-tests.csv`;
  // Without a BOM, Excel reads UTF-8 as the system's legacy encoding.
  download(name, (/\P{ASCII}/u.test(tests.text) ? BOM : '') + tests.text);
  kept.set({ ...tests, name, unsaved: false });
  return [t('The kept tests are in {0}, among your downloads.', name)];
}

/** @param {string} saved what became of the model */
function finishSaving(saved) {
  const sentence = [saved, ...saveKept()].join(' ');
  const refusal = [...onShow].find((entry) => entry.refusal)?.refusal;
  if (refusal)
    toast(`${sentence} ${t('A change was refused, and is not in it: {0}', refusal)}`, 'warning');
  else if (onShow.size > 0)
    toast(`${sentence} ${t('A form is still open, and is not in it.')}`, 'warning');
  else toast(sentence);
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
    disk.set({ ...replaced, text: mine.text, version: written.version, basis: mine.basis ?? '' });
    finishSaving(t('Saved {0}.', mine.name));
  } else if (written.conflict) await settleConflict(mine);
  else if ((await ask(t('The model was not saved'), written.problem, [t('Download mine')])) === 0)
    download(mine.name, mine.text);
}

export const save = () => inTurn(saveNow);

async function saveNow() {
  const [mine, replaced] = [draft.peek(), disk.peek()];
  if (!mine) return;
  // Undo may have gone back past what another program wrote.
  if (mine.served && replaced)
    return mine.basis === replaced.basis ? writeDisk(mine, replaced) : settleConflict(mine);
  download(mine.name, mine.text);
  downloaded.set(mine.text);
  finishSaving(t('Saved {0} among your downloads.', mine.name));
}

/** Makes the work that is on offer the draft. */
export async function recoverWork() {
  const work = offered.peek();
  if (!work || !(await mayLeaveDraft())) return;
  const file = disk.peek();
  const basis = file && file.version === work.version ? file.basis : 'unknown';
  if (!work.draft.served) downloaded.set('');
  replaceDraft({ ...work.draft, basis, opened: begin() });
  choices.set(work.choices ?? {});
  kept.set(work.kept ?? null);
  offered.set(null);
}

/** @returns {import('./recovery.js').Work | null} */
function unsavedWork() {
  const [mine, file] = [draft.get(), disk.get()];
  if (!mine || !unsaved.get()) return null;
  const version = mine.basis === file?.basis ? file?.version : undefined;
  return { draft: mine, version, kept: kept.get(), choices: choices.get() };
}

/** Picks up this tab's draft, or else the served file, and watches over it from then on. */
export async function resumeWork() {
  if (draft.peek()) followDisk();
  else await Promise.all([catalog.file && openServedFile(), lookForWork()]);
  const work = offered.peek();
  if (work?.draft.text === draft.peek()?.text && !work?.kept?.unsaved) offered.set(null);
  keepCopy(unsavedWork);
  addEventListener('focus', followDisk);
  addEventListener('beforeunload', (event) => {
    if (unsaved.peek() || queued.peek() > 0) event.preventDefault();
  });
  effect(() => {
    const name = draft.get()?.name;
    document.title = name ? `${unsaved.get() ? '• ' : ''}${name} – casemill` : 'casemill';
  });
}
