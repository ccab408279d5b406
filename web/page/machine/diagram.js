// The state diagram, with the chosen tour highlighted and the findings marked.
import { h, live, svg } from '../base/dom.js';
import { t } from '../base/language.js';
import { derived, effect, signal } from '../base/signal.js';
import { around, layOut } from '../drawing/layout.js';
import { viewport } from '../drawing/viewport.js';
import { outcome } from '../results/outcome.js';
import { testPicker } from '../results/picker.js';
import { editable, modelOf } from '../state/model.js';
import { chosen, chosenTest, findings } from '../state/suite.js';
import { button, checkbox, iconButton, spacer, toolbar } from '../widgets/controls.js';
import { icon } from '../widgets/icons.js';
import { drawingFindings, findingsByPart } from './findings.js';
import { arrange, rim } from './geometry.js';
import { gestures, keyOf } from './gestures.js';
import { endsOf } from './plan.js';
import {
  arrowShape,
  bundleShapes,
  foldedLines,
  groupFrame,
  labelLines,
  stateShape,
  transitionName,
  transitionText,
} from './shapes.js';
import { isLarge, sketchOf, transitionsTaken } from './sketch.js';
import { dataOf, tourOf } from './tests.js';

/**
 * @import {Area, Point, Route} from '../drawing/layout.js'
 * @import {Message, Step} from '../shapes.js'
 * @import {Part} from './gestures.js'
 * @import {Plan} from './plan.js'
 * @import {Row} from './shapes.js'
 * @import {Bundle, Drawn} from './sketch.js'
 * @typedef {ReturnType<typeof gestures>} Hands
 * @typedef {ReturnType<typeof sceneOf>} Scene
 */

const FRAME_MARGIN = 12;

/** @param {Bundle} bundle */
const bundleKey = ({ transitions: [{ from, to }] }) => `arrow ${JSON.stringify([from, to])}`;

/**
 * The layout, with what the user, the chosen tour and the findings add to it.
 * @param {{nodes: Point[], edges: Route[], about: ReturnType<typeof sketchOf>['about']}} layout
 * @param {Map<string, Point>} moved
 * @param {Step[]} steps
 */
function sceneOf({ nodes, edges, about }, moved, steps) {
  const { machine, plan, sizes, arrows } = about;
  const suggested = sizes.map((size, index) => ({ ...size, at: nodes[index] }));
  const pinned = plan.states.map(({ name, at }) => moved.get(name) ?? at);
  const { states, routes } = arrange(suggested, pinned, arrows, edges);
  const areas = new Map(plan.states.map(({ name }, index) => [name, states[index]]));
  return { ...about, areas, routes, steps, taken: transitionsTaken(machine, plan, steps) };
}

/**
 * @param {Scene} scene
 * @param {string} name
 * @returns {Area[]} a state's own, or the frame around a group; none if it is not drawn
 */
function extentOf(scene, name) {
  const own = scene.areas.get(name);
  const members = scene.plan.states.find((state) => state.name === name)?.members;
  if (!own || !members) return own ? [own] : [];
  return [around([own, ...members.flatMap((member) => extentOf(scene, member))], FRAME_MARGIN)];
}

/**
 * A step's label and states.
 * @param {Scene} scene
 * @param {number} step
 * @returns {Area[]}
 */
function areasOfStep({ bundles, arrows, routes, areas, steps, taken }, step) {
  const index = bundles.findIndex(({ transitions }) =>
    transitions.some((each) => each === taken[step]),
  );
  const ends = [steps[step].from, steps[step].to].flatMap((name) => areas.get(name) ?? []);
  const at = routes[index]?.label;
  return at ? [{ ...arrows[index], at }, ...ends] : ends;
}

/**
 * @param {Bundle} bundle
 * @param {Map<Drawn | undefined, number[]>} numbers of the steps that take each transition
 * @param {Map<Part, Message[]>} found
 * @param {Hands} hands
 * @returns {Row[]}
 */
function rowsOf(bundle, numbers, found, hands) {
  const { transitions, folded } = bundle;
  const rows = transitions.map((each) => ({
    name: transitionName(each),
    lines: folded ? [] : labelLines(each),
    details: [transitionText(each), each.commands].filter(Boolean).join(' / '),
    steps: numbers.get(each) ?? [],
    findings: found.get(each) ?? [],
    behaviour: hands.behaviour(each),
  }));
  if (!folded) return rows;
  const steps = rows.flatMap((row) => row.steps).sort((a, b) => a - b);
  const shown = transitions.find((each) => numbers.get(each)?.[0] === steps[0]) ?? transitions[0];
  return [
    {
      name: t('{0} transitions from {1} to {2}', transitions.length, shown.from, shown.to),
      lines: foldedLines(shown, transitions.length),
      details: rows.map(({ details }) => details).join('\n'),
      steps,
      findings: rows.flatMap((row) => row.findings),
      behaviour: hands.selectable(bundleKey(bundle)),
    },
  ];
}

/** @param {Scene} scene */
function stepNumbers({ taken }) {
  const numbers = taken.map((_, index) => index + 1);
  return Map.groupBy(numbers, (number) => taken[number - 1]);
}

/**
 * @param {Scene} scene
 * @param {Map<Part, Message[]>} found
 * @param {Hands} hands
 */
function shapesOf(scene, found, hands) {
  const { machine, plan, bundles, routes, areas, steps } = scene;
  const numbers = stepNumbers(scene);
  const visited = endsOf(steps);
  const connected = endsOf([...plan.transitions, ...machine.outline.transitions]);
  const arrows = bundles.map((bundle, index) =>
    bundleShapes(rowsOf(bundle, numbers, found, hands), routes[index]),
  );
  const states = plan.states.map((state) => {
    const look = {
      lit: visited.has(state.name),
      loose: !connected.has(state.name) && !state.members,
      findings: found.get(state) ?? [],
    };
    const area = /** @type {Area} */ (areas.get(state.name));
    return stateShape(state, area, look, hands.behaviour(state));
  });
  effect(() => {
    const isSelected = (/** @type {SVGElement} */ { dataset }) =>
      dataset.key === hands.selected.get();
    for (const shape of [...states, ...arrows.flatMap(({ labels }) => labels)])
      shape.classList.toggle('selected', isSelected(shape));
    for (const { arrow, labels } of arrows)
      arrow.classList.toggle('selected', labels.some(isSelected));
  });
  const [lit, unlit] = [true, false].map((wanted) =>
    arrows.filter(({ arrow }) => arrow.classList.contains('lit') === wanted),
  );
  return [
    plan.states
      .flatMap(({ name, members }) => (members ? extentOf(scene, name) : []))
      .map(groupFrame),
    [...unlit, ...lit].map(({ arrow }) => arrow),
    unlit.flatMap(({ labels }) => labels),
    states,
    lit.flatMap(({ labels }) => labels),
  ];
}

/**
 * @param {Plan | undefined} plan
 * @param {string} key
 */
const partWith = (plan, key) =>
  plan && [...plan.states, ...plan.transitions].find((each) => keyOf(each) === key);

/** @param {Message[]} messages */
const findingLines = (messages = []) =>
  messages.map(({ level, text }) => h('p', { class: 'remarked' }, icon(level), text));

/**
 * What the drawing has no room for: the selection's findings, and the transitions of a folded label.
 * @param {Scene} scene
 * @param {Map<Part, Message[]>} found
 * @param {Hands} hands
 */
function detailsOf(scene, found, hands) {
  const key = hands.selected.get();
  const part = partWith(scene.plan, key);
  const bundle = scene.bundles.find(
    (each) =>
      each.folded && (bundleKey(each) === key || each.transitions.some((one) => one === part)),
  );
  if (!bundle) return part && findingLines(found.get(part));
  const numbers = stepNumbers(scene);
  const items = bundle.transitions.map((each) =>
    h(
      'li',
      { ...hands.behaviour(each), 'aria-label': transitionName(each) },
      transitionText(each),
      numbers.has(each) && h('b', {}, ' ', t('Steps: {0}', numbers.get(each)?.join(', ') ?? '')),
      findingLines(found.get(each)),
    ),
  );
  const [{ from, to }] = bundle.transitions;
  return [h('h3', {}, `${from} → ${to}`), h('ul', {}, items)];
}

/**
 * @param {Hands} hands
 * @param {Plan | undefined} plan
 * @param {boolean} disabled
 */
function tools(hands, plan, disabled) {
  const part = partWith(plan, hands.selected.get());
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

/** @param {Plan | undefined} plan */
function hintFor(plan) {
  if (!plan || plan.transitions.length > 0) return null;
  return plan.states.length === 0
    ? t('Double-click here to add the first state.')
    : t('Add another state, then drag from the dot on one to the other.');
}

export function diagramView() {
  const large = derived(() => isLarge(modelOf('machine')));
  const tourAlone = signal(false);
  const layout = layOut(() =>
    sketchOf(
      modelOf('machine'),
      large.get() && tourAlone.get() ? chosenTest.get()?.steps : undefined,
    ),
  );
  const placed = derived(() => layout.result.get()?.value);
  const mayEdit = derived(() => editable.get() && !placed.get()?.about.partial);
  const view = viewport(t('State diagram'));
  const hands = gestures(view, () => scene.peek()?.areas ?? new Map(), mayEdit);
  effect(() => {
    placed.get();
    hands.moved.set(new Map());
  });
  /** @type {import('../base/signal.js').Readable<Scene | null>} */
  const scene = derived(() => {
    const result = placed.get();
    return result ? sceneOf(result, hands.moved.get(), chosenTest.get()?.steps ?? []) : null;
  });
  const found = derived(() => {
    const plan = placed.get()?.about.plan;
    return plan ? findingsByPart(plan, [...findings.get(), ...drawingFindings()]) : new Map();
  });

  const pending = live(
    () => {
      const { from = '', to } = hands.connecting.get() ?? {};
      const area = scene.peek()?.areas.get(from);
      return area && to && arrowShape([rim(area, to), rim(area, to), rim(area, to), to]);
    },
    svg('g', { class: 'arrow lit pending' }),
  );
  view.show(() => {
    const shown = scene.get();
    view.element.classList.toggle('editable', mayEdit.get());
    view.element.classList.toggle('crowded', large.get() && Boolean(shown?.steps.length));
    if (!shown) return null;
    const tour = shown.steps.slice(0, 300).flatMap((_, step) => areasOfStep(shown, step));
    view.prefer(tour.length > 0 ? tour : [...shown.areas.values()]);
    return [shapesOf(shown, found.get(), hands), pending];
  });
  effect(() => {
    chosen.get();
    tourAlone.get();
    view.refocus();
  });

  /** @param {number} step */
  function showStep(step) {
    const shown = scene.peek();
    if (!shown?.steps[step]) return;
    const transition = shown.taken[step];
    hands.selected.set(transition ? keyOf(transition) : '');
    view.reveal(areasOfStep(shown, step));
  }

  const details = live(
    () => {
      const shown = scene.get();
      return shown && detailsOf(shown, found.get(), hands);
    },
    h('aside', { class: 'details', 'aria-label': t('The selection') }),
  );
  for (const type of ['pointerdown', 'dblclick', 'wheel'])
    details.addEventListener(type, (event) => event.stopPropagation());
  view.element.append(
    live(() => hintFor(placed.get()?.about.plan), h('p', { class: 'hint' })),
    details,
  );

  return [
    toolbar(
      live(() => tools(hands, placed.get()?.about.plan, !mayEdit.get())),
      spacer(),
      live(() => large.get() && checkbox(t('Only this tour'), tourAlone.peek(), tourAlone.set)),
      view.buttons,
    ),
    outcome(layout, view.element),
    testPicker((test) => [tourOf(test, showStep), dataOf(test)]),
  ];
}
