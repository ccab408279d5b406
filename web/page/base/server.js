// Talking to casemill-web. Every address is relative, and so carries the token.
import { withFields } from './flags.js';
import { t } from './language.js';

/**
 * @import {Catalog, Message, Progress} from '../shapes.js'
 *
 * @typedef {{name: string, text: string | Blob, from?: string | null}} Source
 * @typedef {object} Job
 * @property {string} action
 * @property {Source} source
 * @property {Record<string, string | number | boolean | null | undefined>} [options]
 * @property {Record<string, Source>} [attached] by role, as web/job/attachments.h has them
 * @property {{skip: number, take: number}} [window] the lines of the result to send
 *
 * @typedef {object} Answer
 * @property {string} status "ok", "cancelled" or the way in which the job failed
 * @property {Message[]} messages
 * @property {Uint8Array<ArrayBuffer>} bytes
 * @property {string} [summary]
 * @property {Record<string, string>} [figures]
 * @property {number} [lines] of the whole result, where the job has a window
 * @property {boolean} [cut] there are more than `lines`
 */

const NEWLINE = 10;
const decoder = new TextDecoder();

/** @type {Catalog} */
export const catalog = await (await fetch('catalog')).json();

/** @param {Answer} answer */
export function textOf(answer) {
  return decoder.decode(answer.bytes);
}

/**
 * What a message is about.
 * @param {Message} message
 * @param {string} role
 */
export const subjectsOf = ({ subjects = [] }, role) =>
  subjects.filter((each) => each.role === role);

/** @param {string} status */
function explainFailure(status) {
  /** @type {Record<string, string>} */
  const sentences = {
    late: t('The job passed the workbench’s time limit. The command line has none.'),
    memory: t('The job passed the workbench’s memory limit. Try it on the command line.'),
    large: t('The workbench takes up to {0} MiB of a model and its kept tests.', catalog.modelMiB),
    busy: t('Too many jobs are running. Cancel one, or wait for it.'),
    gone: t('The workbench has stopped. Save your work, then run “casemill serve” again.'),
    cancelled: t('Cancelled.'),
  };
  return sentences[status] ?? t('The job ended unexpectedly.');
}

/**
 * Gives a failed answer at least one error to show.
 * @param {Partial<Answer> & {status: string}} parts
 * @returns {Answer}
 */
function complete({ messages = [], ...parts }) {
  if (parts.status !== 'ok' && !messages.some(({ level }) => level === 'error'))
    messages.push({ level: 'error', text: explainFailure(parts.status), line: 0, column: 0 });
  return {
    bytes: new Uint8Array(),
    ...parts,
    messages: messages.map((each) => ({ ...each, text: withFields(each.text, each.kind) })),
    summary: parts.summary && withFields(parts.summary),
  };
}

/**
 * Reads lines of JSON up to the one with the status, and then the result's bytes.
 * @param {ReadableStream<Uint8Array>} body
 * @param {(progress: Progress) => void} onProgress
 */
async function readAnswer(body, onProgress) {
  const reader = body.getReader();
  const lineDecoder = new TextDecoder();
  const messages = [];
  let line = '';
  let ending = null;
  let filled = 0;
  for (let chunk; (chunk = (await reader.read()).value);) {
    for (let end; !ending && (end = chunk.indexOf(NEWLINE)) >= 0; line = '') {
      const event = JSON.parse(line + lineDecoder.decode(chunk.subarray(0, end)) || '{}');
      chunk = chunk.subarray(end + 1);
      if (event.message) messages.push(event.message);
      if (event.progress) onProgress(event.progress);
      if (event.status) ending = { ...event, bytes: new Uint8Array(event.size ?? 0) };
    }
    if (ending) {
      if (filled + chunk.length <= ending.bytes.length) ending.bytes.set(chunk, filled);
      filled += chunk.length;
    } else line += lineDecoder.decode(chunk, { stream: true });
  }
  return complete(
    filled === ending?.bytes.length ? { ...ending, messages } : { status: 'crashed' },
  );
}

/**
 * Never rejects: every failure is an answer.
 * @param {Job} job
 * @param {AbortSignal} [signal]
 * @param {(progress: Progress) => void} [onProgress]
 * @returns {Promise<Answer>}
 */
export async function runJob(job, signal, onProgress = () => {}) {
  const { action, source, options, window } = job;
  const set = Object.entries({ from: source.from, ...options })
    .filter(([, value]) => value)
    .map(([name, value]) => [name, String(value)]);
  const files = Object.entries(job.attached ?? {});
  const contents = files.map(([, { text }]) => new Blob([text]));
  const attached = files.map(([role, { name, from }], index) => ({
    role,
    name,
    from,
    size: contents[index].size,
  }));
  const header = { action, name: source.name, options: Object.fromEntries(set), attached, window };
  const all = new Blob([...contents, source.text]);
  if (all.size > catalog.modelMiB * 2 ** 20) return complete({ status: 'large' });
  try {
    const body = new Blob([JSON.stringify(header), '\n', all]);
    const response = await fetch('job', { method: 'POST', body, signal });
    if (response.ok && response.body) return await readAnswer(response.body, onProgress);
    return complete({ status: { 413: 'large', 503: 'busy' }[response.status] ?? 'gone' });
  } catch {
    return complete({ status: signal?.aborted ? 'cancelled' : 'gone' });
  }
}

/**
 * Reads the model named on the command line or, given `content`, replaces that version of it.
 * @param {{content: string, version: string}} [saved]
 * @param {string} [address]
 * @returns {Promise<{bytes: Blob, version: string} | {problem: string, conflict: boolean}>}
 */
export async function exchangeFile(saved, address = 'file') {
  try {
    const response = await fetch(
      address,
      saved && { method: 'PUT', body: saved.content, headers: { 'If-Match': saved.version } },
    );
    // Another run of the server has the port, and another token.
    if (response.status === 403) return { problem: explainFailure('gone'), conflict: false };
    if (!response.ok) return { problem: await response.text(), conflict: response.status === 412 };
    return { bytes: await response.blob(), version: response.headers.get('ETag') ?? '' };
  } catch {
    return { problem: explainFailure('gone'), conflict: false };
  }
}
