// Models and suites in other formats: import, conversion and export.
import { h } from '../base/dom.js';
import { t } from '../base/language.js';
import { catalog, runJob, textOf } from '../base/server.js';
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
 * @param {Draft} source
 * @param {string} format one of our own languages, each named as its extension is
 */
async function convert(source, format) {
  // The tests in a document are generated again from its model.
  const converting = { format, allow: 'dropped-tests' };
  const answer = await runJob({ action: 'convert', source, options: converting });
  if (toastFailure(answer)) return null;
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
  const answer = await watchJob({ action, source, options: jobOptions });
  if (toastFailure(answer)) return;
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
