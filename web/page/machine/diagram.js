// The state diagram, with the chosen tour highlighted.
import { h, live, svg } from '../base/dom.js';
import { t } from '../base/language.js';
import { derived, effect } from '../base/signal.js';
import { layOut } from '../drawing/layout.js';
import { viewport } from '../drawing/viewport.js';
import { outcome } from '../results/outcome.js';
import { testPicker } from '../results/picker.js';

import { editable, modelOf } from '../state/model.js';
import { chosenTest } from '../state/suite.js';
import { button, iconButton, spacer, toolbar } from '../widgets/controls.js';
import { arrange, rim } from './geometry.js';
import { gestures, keyOf } from './gestures.js';
import { planOf } from './plan.js';
import { arrowShape, labelSize, stateShape, stateSize, transitionShape } from './shapes.js';
import { dataOf, tourOf } from './tests.js';

/**
 * @import {Step} from '../shapes.js'
 * @import {Area} from './geometry.js'
 */

function sketch() {
  const plan = planOf(modelOf('machine'));
  const numbers = new Map(plan.states.map(({ name }, index) => [name, index]));
  const sizes = plan.states.map(({ name }) => stateSize(name));
  const nodes = sizes.map((size, index) => ({
    ...size,
    rank: plan.states[index].entry ? 'source' : undefined,
  }));
  const edges = plan.transitions.map((each) => ({
    from: numbers.get(each.from) ?? 0,
    to: numbers.get(each.to) ?? 0,
    ...labelSize(each),
  }));
  return { nodes, edges, gap: edges.length > 12 ? 16 : 40, about: { plan, sizes, arrows: edges } };
}

/** @param {Omit<Step, 'calls'>} step */
const identity = ({ from, to, action, output, edge }) =>
  JSON.stringify([from, to, action, output || '', edge || '']);

/**
 * The numbers of the steps that take each transition.
 * @param {Step[]} steps
 */
function stepNumbers(steps) {
  /** @type {Map<string, number[]>} */
  const numbers = new Map(steps.map((step) => [identity(step), []]));
  steps.forEach((step, index) => numbers.get(identity(step))?.push(index + 1));
  return numbers;
}

/**
 * @param {ReturnType<typeof gestures>} hands
 * @param {import('./plan.js').Plan | undefined} plan
 */
function tools(hands, plan) {
  const part =
    plan &&
    [...plan.states, ...plan.transitions].find((each) => keyOf(each) === hands.selected.get());
  const disabled = !editable.get();
  const from = part && 'name' in part ? part.name : undefined;
  return [
    button(t('Add state'), () => hands.addState(), { icon: 'add', disabled }),
    button(t('Connect'), () => hands.addTransition({ from }), { icon: 'arrow', disabled }),
    iconButton('edit', t('Edit the selection'), () => part && hands.open(part), {
      disabled: disabled || !part,
    }),
    iconButton('remove', t('Delete the selection'), () => part && hands.remove(part), {
      disabled: disabled || !part,
    }),
    button(t('Lay out again'), hands.tidy, {
      class: 'quiet',
      disabled: disabled || !plan?.states.some(({ at }) => at),
    }),
  ];
}

export function diagramView() {
  const layout = layOut(sketch);
  const view = viewport(t('State diagram'));
  /** @type {Map<string, Area>} */
  let areas = new Map();
  const hands = gestures(view, () => areas);
  const placed = derived(() => layout.result.get()?.value);
  effect(() => {
    placed.get();
    hands.moved.set(new Map());
  });

  view.show(() => {
    const result = placed.get();
    if (!result) return null;
    const { plan, sizes, arrows } = result.about;
    const suggested = sizes.map((size, index) => ({ ...size, at: result.nodes[index] }));
    const pinned = plan.states.map(({ name, at }) => hands.moved.get().get(name) ?? at);
    const { states, routes } = arrange(suggested, pinned, arrows, result.edges);
    areas = new Map(plan.states.map(({ name }, index) => [name, states[index]]));

    const steps = chosenTest.get()?.steps ?? [];
    const numbers = stepNumbers(steps);
    const [visited, connected] = [steps, plan.transitions].map(
      (list) => new Set(list.flatMap(({ from, to }) => [from, to])),
    );
    const shapes = [
      ...plan.transitions.map((each, index) =>
        transitionShape(
          each,
          routes[index],
          numbers.get(identity(each)) ?? [],
          hands.behaviour(each),
        ),
      ),
      ...plan.states.map((state, index) => {
        const look = { lit: visited.has(state.name), loose: !connected.has(state.name) };
        return stateShape(state, states[index], look, hands.behaviour(state));
      }),
    ];
    effect(() => {
      for (const shape of shapes)
        shape.classList.toggle('selected', shape.dataset.key === hands.selected.get());
      view.element.classList.toggle('editable', editable.get());
    });
    const pending = live(
      () => {
        const { from = '', to } = hands.connecting.get() ?? {};
        const area = areas.get(from);
        return area && to && arrowShape([rim(area, to), rim(area, to), rim(area, to), to]);
      },
      svg('g', { class: 'transition lit pending' }),
    );
    return [shapes, pending];
  });

  const hint = live(
    () => {
      const plan = placed.get()?.about.plan;
      if (!plan || plan.transitions.length > 0) return null;
      return plan.states.length === 0
        ? t('Double-click here to add the first state.')
        : t('Add another state, then drag from the dot on one to the other.');
    },
    h('p', { class: 'hint' }),
  );
  view.element.append(hint);

  return [
    toolbar(
      live(() => tools(hands, placed.get()?.about.plan)),
      spacer(),

      view.buttons,
    ),
    outcome(layout, view.element),
    testPicker((test) => [tourOf(test), dataOf(test)]),
  ];
}
