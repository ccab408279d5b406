// What the library makes of the draft. Forms change the text only through here.
import { t } from '../base/language.js';
import { runJob, textOf } from '../base/server.js';
import { derived, effect, onCleanup, signal } from '../base/signal.js';
import { draft, replaceDraft } from './draft.js';

/**
 * @import {Message, Outline} from '../shapes.js'
 * @import {Draft} from './draft.js'
 */
/**
 * @template {Outline} [O=Outline]
 * @typedef {{source: Draft, outline: O}} Model
 */
/**
 * @typedef {{source: Draft, outline: Outline | null, messages: Message[]}} Reading
 * @typedef {{text: string, done?: (outline: any) => boolean | string}} Change `done` sees that the
 *   new text means what the form meant; if not, it may say why
 * @typedef {(model: Model<any>) => Change | null | Promise<Change | null>} Plan
 */

const TYPING_DELAY_MS = 200;
export const OWN_FORMATS = { spec: 'ceg', params: 'pict', machine: 'fsm' };

/** The last text that was read, with its errors if it has any. */
export const reading = signal(/** @type {Reading | null} */ (null));

/** The last text that had no errors, so that the results stay while a line is half typed. */
export const model = signal(/** @type {Model | null} */ (null));

export const kind = derived(() => model.get()?.outline.kind);
export const hasErrors = derived(() => reading.get()?.outline === null);

/** The format that forms can edit, where the model is in another. */
export const formatForForms = derived(() => {
  const outline = model.get()?.outline;
  return outline && outline.format !== OWN_FORMATS[outline.kind] ? OWN_FORMATS[outline.kind] : null;
});

export const editable = derived(() => !hasErrors.get() && !formatForForms.get());

/**
 * @template {Outline['kind']} K
 * @param {K} wanted
 */
export function modelOf(wanted) {
  const current = model.get();
  if (current?.outline.kind !== wanted) throw new Error(`a view of a ${wanted} outlived it`);
  return /** @type {Model<Extract<Outline, {kind: K}>>} */ (current);
}

/** @type {(a: {line: number}, b: {line: number}) => number} */
const byLine = (a, b) => a.line - b.line;

/**
 * @param {Draft} source
 * @param {AbortSignal} [stop]
 * @returns {Promise<Reading>}
 */
export async function read(source, stop) {
  const answer = await runJob({ action: 'outline', source }, stop);
  const outline = answer.status === 'ok' ? JSON.parse(textOf(answer)) : null;
  // Masks and COMPLETE lines come after the other constraints.
  if (outline?.kind === 'spec') outline.constraints.sort(byLine);
  // An XML document's outline is that of the text inside it, which forms cannot reach.
  const isXml = /^(.*\.)?xml$/i.test(source.from ?? source.name);
  if (isXml && Object.values(OWN_FORMATS).includes(outline?.format))
    Object.assign(outline, { format: 'xml', classes: [] });
  return { source, outline, messages: answer.messages };
}

/** @param {Reading} result */
function accept(result) {
  const { source, outline } = result;
  reading.set(result);
  if (outline) model.set({ source, outline });
  else if (model.peek()?.source.opened !== source.opened) model.set(null);
}

effect(() => {
  const source = draft.get();
  const last = reading.peek()?.source;
  if (!source || source === last) return;
  const control = new AbortController();
  const timer = setTimeout(
    async () => {
      const result = await read(source, control.signal);
      if (!control.signal.aborted && source !== reading.peek()?.source) accept(result);
    },
    source.opened === last?.opened ? TYPING_DELAY_MS : 0,
  );
  onCleanup(() => {
    clearTimeout(timer);
    control.abort();
  });
});

/** Reads the draft now, if that is still due. */
export async function catchUp() {
  for (let source; (source = draft.peek()) && source !== reading.peek()?.source;) {
    const result = await read(source);
    if (source === draft.peek() && source !== reading.peek()?.source) accept(result);
  }
}

export const changedMeanwhile = () => t('The text has changed meanwhile. Try again.');

/**
 * Makes a form's change, unless the library finds an error in the result. For a command whose turn
 * it is: see queue.js.
 * @param {Plan} plan
 * @returns {Promise<string | null>} why the change was refused
 */
export async function edit(plan) {
  await catchUp();
  const [before, stale] = [model.peek(), changedMeanwhile()];
  if (!before || before.source !== draft.peek()) return stale;
  const change = await plan(before);
  if (!change) return stale;
  if (change.text === before.source.text) return null;
  const after = await read({ ...before.source, text: change.text });
  if (!after.outline) return after.messages.find(({ level }) => level === 'error')?.text ?? stale;
  const verdict = change.done?.(after.outline) ?? true;
  if (typeof verdict === 'string') return verdict;
  if (!verdict)
    return t('The model’s language would read that as something else. Check the punctuation.');
  if (before.source !== draft.peek()) return stale;
  replaceDraft(after.source);
  accept(after);
  return null;
}
