// The forms for a state and for a transition, which the diagram and the lists share.
import { t } from '../base/language.js';
import { changedMeanwhile, modelOf } from '../state/model.js';
import { options, setOption } from '../state/suite.js';
import { formDialog } from '../widgets/form-dialog.js';
import { nameText, transitionLine } from './notation.js';
import { editPlan, planOf } from './plan.js';

/**
 * @import {Point} from '../drawing/layout.js'
 * @import {MachineOutline, TransitionParts} from '../shapes.js'
 * @import {Field, Values} from '../widgets/form.js'
 * @import {Plan, State} from './plan.js'
 * @typedef {(change: (plan: Plan) => void) => Promise<string | null>} Editor
 */

/** @param {MachineOutline} machine */
export function dataPieces({ variables, counters }) {
  return [...variables, ...counters].map(({ name }) => nameText(name));
}

/** @param {MachineOutline} machine */
export function callPieces({ tokens, functions }) {
  return [...tokens, ...functions].map(({ name, parameters }) => ({
    text: `${nameText(name)}()`,
    hint: parameters,
  }));
}

/**
 * @param {Partial<TransitionParts>} given
 * @returns {Field[]}
 */
export function transitionFields({ from, to, action, output, guard, condition, commands, weight }) {
  const machine = modelOf('machine');
  const suggestions = planOf(machine).states.map(({ name }) => name);
  const [data, calls] = [dataPieces(machine.outline), callPieces(machine.outline)];
  const end = { required: true, half: true, suggestions };
  return [
    { name: 'from', label: t('From'), value: from, ...end },
    { name: 'to', label: t('To'), value: to, ...end, first: Boolean(from) && !to },
    {
      name: 'action',
      label: t('Action'),
      value: action,
      required: true,
      first: Boolean(to),
      example: t('insert card'),
    },
    {
      name: 'guard',
      label: t('Guard (optional)'),
      value: guard,
      type: 'code',
      example: 'tries < 3',
      pieces: data,
    },
    {
      name: 'commands',
      label: t('Calls and updates (optional)'),
      value: commands,
      type: 'code',
      example: 'press("OK"), tries = tries + 1',
      pieces: [...calls, ...data],
      separator: ', ',
    },
    {
      name: 'condition',
      label: t('Condition in words (optional)'),
      value: condition,
      example: t('the card is accepted'),
    },
    { name: 'output', label: t('Output (optional)'), value: output, half: true },
    { name: 'weight', label: t('Weight (optional)'), value: weight, half: true, example: '1' },
  ];
}

/**
 * A drawing may be of an earlier text, in which the transition had another line.
 * @param {Plan} plan
 * @param {TransitionParts & {line?: number}} wanted
 */
export function findTransition({ transitions }, wanted) {
  const text = transitionLine(wanted);
  const alike = transitions.filter((each) => transitionLine(each) === text);
  return alike.find(({ line }) => line === wanted.line) ?? alike.at(0);
}

/**
 * @param {Values} values
 * @param {TransitionParts} [old] the transition to change; else one is added
 */
export async function putTransition(values, old, apply = editPlan) {
  const parts = /** @type {TransitionParts} */ (values);
  if (old && !findTransition(planOf(modelOf('machine')), old)) return changedMeanwhile();
  return apply((plan) => {
    const found = old && findTransition(plan, old);
    if (found) Object.assign(found, parts);
    else plan.transitions.push(parts);
  });
}

/** @type {(given: Partial<TransitionParts> & {line?: number}, apply: Editor) => Promise<void>} */
export const showTransition = formDialog('transition', (given, apply) => {
  const old = given.line ? /** @type {TransitionParts} */ (given) : undefined;
  return {
    title: old ? t('Transition') : t('New transition'),
    fields: transitionFields(given),
    verb: old ? t('Apply') : t('Add'),
    submit: (values) => putTransition(values, old, apply),
  };
});

/**
 * @param {Plan} plan
 * @param {string | undefined} oldName
 * @param {State} next
 */
function putState({ states, transitions }, oldName, next) {
  if (next.entry) for (const state of states) state.entry = false;
  const old = states.find(({ name }) => name === oldName);
  if (old) Object.assign(old, next);
  else states.push(next);
  for (const each of transitions)
    for (const end of /** @type {const} */ (['from', 'to']))
      if (each[end] === oldName) each[end] = next.name;
}

/**
 * For a state, or the place for a new one.
 * @type {(given: State | {at: Point}, apply: Editor) => Promise<void>}
 */
export const showState = formDialog('state', (given, apply = editPlan) => {
  const taken = new Set(planOf(modelOf('machine')).states.map(({ name }) => name));
  let number = taken.size + 1;
  while (taken.has(`S${number}`)) number++;
  const old = 'name' in given ? given : undefined;
  const { name, entry, exit } = old ?? { name: `S${number}`, entry: taken.size === 0, exit: false };
  /** @type {Field[]} */
  const fields = [
    { name: 'name', label: t('Name'), value: name, required: true },
    { name: 'entry', label: t('Tests start here'), value: entry ? 'on' : '', type: 'switch' },
    { name: 'exit', label: t('Tests may end here'), value: exit ? 'on' : '', type: 'switch' },
  ];
  return {
    title: old ? t('State') : t('New state'),
    fields,
    verb: old ? t('Apply') : t('Add'),
    async submit(values) {
      if (values.name !== old?.name && taken.has(values.name))
        return t('Another state has this name.');
      const next = { name: values.name, entry: values.entry !== '', exit: values.exit !== '' };
      const refusal = await apply((plan) =>
        putState(plan, old?.name, old ? next : { ...next, at: given.at }),
      );
      if (refusal === null && old && options.peek().start === old.name)
        setOption('start', next.name);
      return refusal;
    },
  };
});
