// Which state or transition each finding is about.
import { t } from '../base/language.js';
import { model, modelOf } from '../state/model.js';
import { planOf } from './plan.js';

/**
 * @import {Message} from '../shapes.js'
 * @import {Part} from './gestures.js'
 * @import {Plan} from './plan.js'
 */

/** What comes just before the name in a message about a state. */
const BEFORE_A_STATE = /(?:\bstate|no path leads from) '/;
const ABOUT_A_TRANSITION = /\b(?:the|this) transition\b|\btwo transitions\b/;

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
    line: 0,
    column: 0,
  }));
}

/**
 * @param {Plan} plan
 * @param {Message} message
 * @returns {Part[]}
 */
function subjectsOf(plan, { text, line }) {
  if (ABOUT_A_TRANSITION.test(text)) {
    const onLine = plan.transitions.filter((each) => each.line === line);
    const named = onLine.filter(({ from, action }) => text.includes(from) && text.includes(action));
    return named.length > 0 ? named : onLine;
  }
  const lead = BEFORE_A_STATE.exec(text);
  if (!lead) return onlyDrawn(plan).filter(({ name }) => text === unconnected(name));
  return plan.states.filter(({ name }) => text.startsWith(`${name}'`, lead.index + lead[0].length));
}

/**
 * @param {Plan} plan
 * @param {Message[]} messages the gravest first
 */
export function findingsByPart(plan, messages) {
  /** @type {Map<Part, Message[]>} */
  const found = new Map();
  for (const message of messages)
    for (const part of subjectsOf(plan, message))
      found.set(part, [...(found.get(part) ?? []), message]);
  return found;
}
