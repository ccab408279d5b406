// Models and suites in other formats: import, conversion and export.
import { h } from '../base/dom.js';
import { t } from '../base/language.js';
import { catalog, textOf } from '../base/server.js';
import { ask } from '../widgets/dialog.js';
import { toast, toastFailure } from '../widgets/toast.js';
import { draft } from './draft.js';
import { decode, download, openDraft, stemOf } from './files.js';
import { watchJob } from './jobs.js';
import { keepInstead } from './kept.js';
import { OWN_FORMATS, catchUp, model, read } from './model.js';
import { editsDone } from './queue.js';
import { adoptSuite, jobOnModel, jobOnSuite, kept, nextStep, options } from './suite.js';

/**
 * @import {Job} from '../base/server.js'
 * @import {Choice, Kind} from '../shapes.js'
 * @import {Draft} from './draft.js'
 */

const SUITE_ENDINGS = ['.csv', '.tsv', '.xlsx', '.jsonl', '.xml'];
const OTHER_ENDINGS = ['.txt', '.dimacs', '.gv', '.mermaid', '.plantuml', '.pu'];
const RECORDED_OPTIONS =
  'strategy strength limit seed effort start max-length max-repeat extra-states'.split(' ');

/** @param {Choice} format */
const endingOf = (format) =>
  `.${format.extension ?? (format.name === 'github-matrix' ? 'json' : 'txt')}`;

/**
 * What the library has refused to drop, if that is its error.
 * @param {import('../shapes.js').Message} error
 */
function lossOf({ kind = '', subjects }) {
  return {
    'dropped-ids': t('This format cannot hold GraphWalker’s ids, layout and division into models.'),
    'dropped-tags': t('This format cannot hold requirement tags, nor blocked elements.'),
    'dropped-tests': t('This format cannot hold the document’s generated tests.'),
    'dropped-columns': t(
      'This format cannot hold your own columns, such as “{0}”. CSV and XLSX can.',
      subjects?.[0]?.name ?? '',
    ),
  }[kind];
}

/**
 * Runs a job. Where the library refuses to drop something unless it is allowed to, the user decides.
 * @param {Job} job
 * @returns {Promise<import('../base/server.js').Answer | null>} null if it gave no result
 */
async function runWithConsent(job) {
  const answer = await watchJob(job);
  const refusal = answer.messages.find(({ level }) => level === 'error');
  const [kind, loss] = [refusal?.kind, refusal && lossOf(refusal)];
  if (!loss) return toastFailure(answer) ? null : answer;
  const verb = job.action === 'convert' ? t('Convert') : t('Export');
  if ((await ask(t('Leave that behind?'), loss, [verb])) !== 0) return null;
  const allow = [job.options?.allow, kind].filter(Boolean).join();
  return runWithConsent({ ...job, options: { ...job.options, allow } });
}

/**
 * Opens a copy of a model in the language that the forms edit, with its suite.
 * @param {Draft} source
 * @param {Kind} kind
 * @param {Record<string, string>} chosen the suite's options
 * @param {import('./suite.js').Kept | null} tests
 */
async function openConverted(source, kind, chosen, tests) {
  const format = OWN_FORMATS[kind];
  const converting = { format, allow: 'dropped-tests' };
  const answer = await runWithConsent({ action: 'convert', source, options: converting });
  if (!answer) return false;
  await openWithSuite(
    { name: `${stemOf(source.name)}.${format}`, text: textOf(answer) },
    kind,
    chosen,
    tests,
  );
  return true;
}

/**
 * @param {Draft} source
 * @param {Kind} kind
 * @param {Record<string, string>} chosen
 * @param {import('./suite.js').Kept | null} tests
 */
async function openWithSuite(source, kind, chosen, tests) {
  const before = draft.peek();
  await openDraft(source, tests === kept.peek());
  if (draft.peek() !== before) adoptSuite(kind, chosen, tests);
}

export async function convertForForms() {
  await catchUp();
  const current = model.peek();
  if (current)
    await openConverted(current.source, current.outline.kind, options.peek(), kept.peek());
}

/**
 * One of our XML documents gives the model that it holds, and its tests with their options.
 * @param {Draft} source
 * @param {Kind} kind
 * @param {boolean} inOwnLanguage
 * @param {Record<string, string> | null} made the attributes of its suite, if it has one
 */
async function openDocument(source, kind, inOwnLanguage, made) {
  const chosen = Object.fromEntries(
    Object.entries(made ?? {})
      .map(([name, value]) => [
        name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`),
        name === 'effort' ? String(Number(value)) : value,
      ])
      .filter(([name]) => RECORDED_OPTIONS.includes(name)),
  );
  const tests = made && source;
  if (!inOwnLanguage || !(await openConverted(source, kind, chosen, tests)))
    await openWithSuite(source, kind, chosen, tests);
}

/**
 * A file as tests of the open model; or why it holds none, which is "" if there is no model.
 * @param {Draft} file
 * @returns {Promise<import('./suite.js').Kept | string>}
 */
async function asTests(file) {
  await catchUp();
  const job = jobOnModel('generate', {
    ...options.peek(),
    effort: '0',
    limit: '1',
    format: 'jsonl',
  });
  if (!job) return '';
  const { messages, figures } = await watchJob({ ...job, attached: { kept: file } });
  // An error in the model itself says nothing against the file.
  const about = messages.find(({ level, ofSuite }) => level === 'error' && ofSuite);
  return about?.text ?? { ...file, annotated: figures?.['other columns'] !== '0' };
}

/**
 * A table may be tests or a decision table. Ours start with an id, and no model does.
 * @param {Draft} file
 * @param {boolean} isModel it reads as one
 * @returns {Promise<import('./suite.js').Kept | 'model' | undefined>}
 */
async function roleOf(file, isModel) {
  const hasIds = /^(\{"id"|"?id"?[,;\t])/i.test(file.text);
  if (!hasIds && !/\.(csv|tsv|xlsx|jsonl)$/i.test(file.name)) return 'model';
  const tests = await asTests(file);
  const misfit = typeof tests === 'string' ? tests : null;
  if (typeof tests !== 'string' && (hasIds || !isModel)) return tests;
  if (misfit !== null && !hasIds) return 'model';
  const question =
    misfit === null
      ? t('{0} can be read as tests of the open model, or as a model of its own.', file.name)
      : misfit
        ? t('{0} looks like a suite, but not of the open model: {1}', file.name, misfit)
        : t('{0} looks like a suite. To keep its tests, open their model first.', file.name);
  const answers = [t('Open as a model'), ...(misfit === null ? [t('Open as tests')] : [])];
  const answer = await ask(t('Tests, or a model?'), question, answers);
  return answer === 0 ? 'model' : answer === 1 && typeof tests !== 'string' ? tests : undefined;
}

/** @param {File} file */
async function decoded(file) {
  const text = await decode(file.name, file);
  return text === null ? null : { name: file.name, text };
}

/**
 * Opens a model of any format, or a suite of the open model.
 * @param {File} file
 */
export async function importFile(file) {
  const source = await decoded(file);
  if (!source) return;
  const { outline } = await read(source);
  if (outline && /\.xml$/i.test(source.name)) {
    const answer = await watchJob({ action: 'document', source });
    if (toastFailure(answer)) return;
    return openDocument(
      source,
      outline.kind,
      outline.format === 'xml',
      JSON.parse(textOf(answer)).suite,
    );
  }
  const role = await roleOf(source, outline !== null);
  if (role === 'model') await openDraft(source);
  else if (typeof role === 'object') await keepInstead(role);
}

/**
 * @param {string[]} endings
 * @param {(file: File) => void} take
 */
function pickFile(endings, take) {
  const picker = h('input', { type: 'file', accept: endings.join() });
  picker.onchange = () => picker.files?.[0] && take(picker.files[0]);
  picker.click();
}

export function chooseFile() {
  pickFile([...catalog.modelFormats.map(endingOf), ...OTHER_ENDINGS, ...SUITE_ENDINGS], importFile);
}

export function chooseSuite() {
  pickFile(SUITE_ENDINGS, async (file) => {
    const source = await decoded(file);
    const tests = source && (await asTests(source));
    if (!tests) return;
    if (typeof tests === 'string') toast(tests, 'error');
    else await keepInstead(tests);
  });
}

/**
 * Downloads a job's result, for the text as it stands once every edit is in it.
 * @param {() => Job | null} describe
 * @param {string} ending of the file's name
 * @returns {Promise<Job | undefined>} the job, if it gave a file
 */
export async function exportResult(describe, ending) {
  await editsDone();
  await catchUp();
  const [source, job] = [draft.peek(), describe()];
  if (!job) return void toast(nextStep.peek() ?? '', 'warning');
  const answer = source && (await runWithConsent({ ...job, source }));
  if (!answer) return undefined;
  const name = stemOf(source.name) + ending;
  download(name, answer.bytes);
  toast(t('Exported {0}.', name));
  return job;
}

/**
 * @param {Choice} format
 * @param {Job['options']} more
 */
export async function exportSuite(format, more) {
  const ending = endingOf(format);
  const describe = () =>
    jobOnSuite('generate', {
      ...more,
      format: format.name,
      'other-columns': kept.peek()?.annotated,
    });
  const [job, tests] = [await exportResult(describe, `-tests${ending}`), kept.peek()];
  // Such a file gives them back, unless it lacks some.
  const holdsAll = !more?.only && !job?.options?.limit && SUITE_ENDINGS.includes(ending);
  if (tests && tests === job?.attached?.kept && holdsAll) kept.set({ ...tests, unsaved: false });
}

/** @param {Choice} format */
export function exportModel(format) {
  const job = () => {
    const source = draft.peek();
    return source && { action: 'convert', source, options: { format: format.name } };
  };
  return exportResult(job, endingOf(format));
}
