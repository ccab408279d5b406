// Models and suites in other formats: import, conversion and export.
import { h } from '../base/dom.js';
import { t } from '../base/language.js';
import { catalog, textOf } from '../base/server.js';
import { ask } from '../widgets/dialog.js';
import { toast, toastFailure } from '../widgets/toast.js';
import { draft } from './draft.js';
import { decode, download, openDraft, stemOf } from './files.js';
import { watchJob } from './jobs.js';
import { OWN_FORMATS, editsDone, model, read } from './model.js';
import { options } from './suite.js';

/**
 * @import {Choice} from '../shapes.js'
 * @import {Draft} from './draft.js'
 */

/** @param {Choice} format */
const endingOf = (format) =>
  `.${format.extension ?? (format.name === 'github-matrix' ? 'json' : 'txt')}`;

/**
 * Runs a job. Where the library refuses to drop something unless it is allowed to, the user decides.
 * @param {import('../base/server.js').Job} job
 * @returns {Promise<import('../base/server.js').Answer | null>} null if it gave no result
 */
async function runWithConsent(job) {
  let answer = await watchJob(job);
  const refusal = answer.messages.find(({ level }) => level === 'error')?.text ?? '';
  const [, reason, kind] = /^(.*);[^;]*--allow (dropped-\w+)$/s.exec(refusal) ?? [];
  if (kind) {
    if ((await ask(t('Leave that behind?'), reason, [t('Convert')])) !== 0) return null;
    answer = await watchJob({
      ...job,
      options: { ...job.options, allow: ['dropped-tests', kind].join() },
    });
  }
  return toastFailure(answer) ? null : answer;
}

/**
 * @param {Draft} source
 * @param {string} format one of our own languages, each named as its extension is
 */
async function convert(source, format) {
  // The tests in a document are generated again from its model.
  const converting = { format, allow: 'dropped-tests' };
  const answer = await runWithConsent({ action: 'convert', source, options: converting });
  if (!answer) return null;
  return { name: `${stemOf(source.name)}.${format}`, text: textOf(answer) };
}

/** Opens a copy of the model in the language that the forms edit. */
export async function convertForForms() {
  const current = model.peek();
  const copy = current && (await convert(current.source, OWN_FORMATS[current.outline.kind]));
  if (copy) await openDraft(copy);
}

/**
 * Opens a model of any format. One of our XML documents gives the model that it holds.
 * @param {File} file
 */
export async function importFile(file) {
  const text = await decode(file.name, file);
  if (text === null) return;
  const source = { name: file.name, text };
  const { outline } = await read(source);
  const held = outline?.format === 'xml' && (await convert(source, OWN_FORMATS[outline.kind]));
  await openDraft(held || source);
}

export function chooseFile() {
  const accept = [...catalog.modelFormats.map(endingOf), '.txt', '.dimacs', '.tsv', '.gv'].join();
  const picker = h('input', { type: 'file', accept });
  picker.onchange = () => picker.files?.[0] && importFile(picker.files[0]);
  picker.click();
}

/**
 * @param {'generate' | 'convert' | 'compare'} action
 * @param {string} ending of the file's name
 * @param {import('../base/server.js').Job['options']} jobOptions
 */
export async function exportResult(action, ending, jobOptions) {
  await editsDone();
  const source = draft.peek();
  if (!source) return;
  const answer = await runWithConsent({ action, source, options: jobOptions });
  if (!answer) return;
  const name = stemOf(source.name) + ending;
  download(name, answer.bytes);
  toast(t('Exported {0}.', name));
}

/**
 * @param {Choice} format
 * @param {import('../base/server.js').Job['options']} more
 */
export function exportSuite(format, more) {
  const ending = `-tests${endingOf(format)}`;
  return exportResult('generate', ending, { ...options.peek(), ...more, format: format.name });
}

/** @param {Choice} format */
export function exportModel(format) {
  return exportResult('convert', endingOf(format), { format: format.name });
}
