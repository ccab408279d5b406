// Which state or transition each finding is about.
import { t } from '../base/language.js';
import { model, modelOf } from '../state/model.js';
import { planOf } from './plan.js';

/**
 * @import {Message} from '../shapes.js'
 * @import {Part} from './gestures.js'
 * @import {Plan} from './plan.js'
 */

/** @param {string} name */
const unconnected = (name) =>
  t('the state ‘{0}’ has no transitions, so no test includes it; connect it, or delete it', name);

/** @param {Plan} plan */
const onlyDrawn = ({ states }) => states.filter(({ written }) => written === undefined);

/**
 * The library knows nothing of states that are only drawn.
 * @returns {Message[]}
 */
export function drawingFindings() {
  const plan = model.get()?.outline.kind === 'machine' ? planOf(modelOf('machine')) : null;
  if (!plan?.transitions.length) return [];
  return onlyDrawn(plan).map(({ name }) => ({
    level: 'warning',
    kind: 'unreachable-state',
    text: unconnected(name),
    subjects: [{ role: 'state', name }],
    line: 0,
    column: 0,
  }));
}

/**
 * @param {Plan} plan
 * @param {Message} message
 * @returns {Part[]}
 */
function partsOf(plan, { line, subjects: [subject] = [] }) {
  if (subject?.role === 'state') return plan.states.filter(({ name }) => name === subject.name);
  if (subject?.role !== 'transition') return [];
  const onLine = plan.transitions.filter((each) => each.line === line);
  const named = onLine.filter(
    ({ from, action }) => action === subject.name && from === (subject.detail ?? from),
  );
  return named.length > 0 ? named : onLine;
}

/**
 * @param {Plan} plan
 * @param {Message[]} messages the gravest first
 */
export function findingsByPart(plan, messages) {
  /** @type {Map<Part, Message[]>} */
  const found = new Map();
  for (const message of messages)
    for (const part of partsOf(plan, message))
      found.set(part, [...(found.get(part) ?? []), message]);
  return found;
}
