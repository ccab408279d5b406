// What the pointer and the keys do in the diagram.
import { drag, h } from '../base/dom.js';
import { t } from '../base/language.js';
import { signal } from '../base/signal.js';
import { ARROW_KEYS } from '../drawing/viewport.js';
import { modelOf } from '../state/model.js';
import { inTurn } from '../state/queue.js';
import { dropdown } from '../widgets/controls.js';
import { ask } from '../widgets/dialog.js';
import { toast } from '../widgets/toast.js';
import { findTransition, showState, showTransition } from './forms.js';
import { clearOf } from './geometry.js';
import { transitionLine } from './notation.js';
import { editPlan, planOf, removeState } from './plan.js';

/**
 * @import {Properties} from '../base/dom.js'
 * @import {Area, Point} from '../drawing/layout.js'
 * @import {Plan, State} from './plan.js'
 * @typedef {State | Plan['transitions'][number]} Part
 */

const KEY_STEP = 20;
const SLACK_PIXELS = 4;

/** @param {Part} part */
export const keyOf = (part) =>
  'name' in part ? `state ${part.name}` : `transition ${transitionLine(part)}`;

/**
 * Asks where tests are to start, if deleting this state would change that.
 * @param {string} name
 * @returns {Promise<string | null>} the new entry; "" if none is needed; null to keep the state
 */
async function askForEntry(name) {
  const machine = modelOf('machine');
  const [before, after] = [planOf(machine), planOf(machine)];
  removeState(after, name);
  const keepsEntry = after.states.some(({ entry }) => entry) && name !== machine.outline.entry;
  if (keepsEntry || after.states.length === 0) return '';
  const names = after.states.map((state) => state.name);
  const next = before.transitions.find(({ from, to }) => from === name && names.includes(to));
  let entry = next?.to ?? names[0];
  const question = [
    h('p', {}, t('Tests start in {0}. Without it, they need another entry.', name)),
    dropdown(
      t('New entry'),
      names.map((each) => [each]),
      entry,
      (picked) => (entry = picked),
    ),
  ];
  return (await ask(t('Delete the entry state?'), question, [t('Delete')])) === 0 ? entry : null;
}

/**
 * @param {ReturnType<typeof import('../drawing/viewport.js').viewport>} view
 * @param {() => Map<string, Area>} areas of the states as they are drawn now
 * @param {import('../base/signal.js').Readable<boolean>} editable
 */
export function gestures(view, areas, editable) {
  const selected = signal('');
  /** States that the user has moved, until the text and the layout have caught up. */
  const moved = signal(/** @type {Map<string, Point>} */ (new Map()));
  const connecting = signal(/** @type {{from: string, to: Point} | null} */ (null));
  const mayEdit = () => editable.peek();

  /**
   * Pins every state where it is, so that the drawing does not jump.
   * @param {(plan: Plan) => void} [change]
   */
  function apply(change, drawn = areas()) {
    return editPlan((plan) => {
      for (const state of plan.states) state.at = drawn.get(state.name)?.at ?? state.at;
      change?.(plan);
    });
  }

  /** @param {() => Promise<string | null>} change */
  async function report(change) {
    const refusal = await inTurn(change);
    if (refusal) toast(refusal, 'error');
  }

  /**
   * @param {string} name
   * @param {Point} at
   */
  function move(name, at) {
    view.keepFitted(false);
    moved.set(new Map(moved.peek()).set(name, at));
  }

  /** @param {Part} part */
  const open = (part) => ('name' in part ? showState(part, apply) : showTransition(part, apply));

  /** @param {Part} part */
  function remove(part) {
    view.focus();
    return report(async () => {
      const entry = 'name' in part ? await askForEntry(part.name) : '';
      if (entry === null) return null;
      return apply((plan) => {
        const gone = 'name' in part ? removeState(plan, part.name) : findTransition(plan, part);
        plan.transitions = plan.transitions.filter((each) => each !== gone);
        if (entry) for (const state of plan.states) state.entry = state.name === entry;
      });
    });
  }

  /** Writes down where the states are now, wherever they are drawn by its turn. */
  function pin() {
    const drawn = areas();
    return report(() => apply(undefined, drawn));
  }

  /** @param {Point} [at] by default, to the right of the last state */
  function addState(at) {
    const others = [...areas().values()];
    const last = others.at(-1);
    /** @type {Point} */
    const beside = last ? [last.at[0] + last.width / 2 + 150, last.at[1]] : [0, 0];
    view.keepFitted(!at);
    return showState(
      { at: at ?? clearOf({ at: beside, width: 90, height: 40 }, others).at },
      apply,
    );
  }

  /** @param {Partial<Plan['transitions'][number]>} ends */
  const addTransition = (ends) => showTransition(ends, apply);

  /**
   * @param {PointerEvent} start
   * @param {string} name
   */
  function dragState(start, name) {
    const [x, y] = areas().get(name)?.at ?? [0, 0];
    const [x0, y0] = view.pointOf(start);
    const fromHandle = start.target instanceof Element && start.target.matches('.handle');
    let begun = false;
    /** @param {PointerEvent} event */
    function follow(event) {
      begun ||=
        Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > SLACK_PIXELS;
      const [x1, y1] = view.pointOf(event);
      if (begun && fromHandle) connecting.set({ from: name, to: [x1, y1] });
      else if (begun) move(name, [x + x1 - x0, y + y1 - y0]);
    }
    drag(start, follow, (event) => {
      connecting.set(null);
      if (!fromHandle) return begun && pin();
      const [x1, y1] = view.pointOf(event);
      const [to] =
        [...areas()].findLast(
          ([, { at, width, height }]) =>
            2 * Math.abs(x1 - at[0]) < width + 16 && 2 * Math.abs(y1 - at[1]) < height + 16,
        ) ?? [];
      return addTransition({ from: name, to: begun ? to : undefined });
    });
  }

  /**
   * @param {KeyboardEvent} event
   * @param {Part} part
   */
  function press(event, part) {
    const name = 'name' in part ? part.name : null;
    const [at, step] = [name && areas().get(name)?.at, ARROW_KEYS[event.key]];
    if (event.key === 'Enter') open(part);
    else if (event.key === 'Delete' || event.key === 'Backspace') remove(part);
    else if (name && event.key === 'c') addTransition({ from: name });
    else if (name && at && step)
      move(name, [at[0] + KEY_STEP * step[0], at[1] + KEY_STEP * step[1]]);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  /**
   * @param {string} key
   * @returns {Properties}
   */
  const selectable = (key) => ({
    role: 'button',
    tabindex: 0,
    'data-key': key,
    onfocus: () => selected.set(key),
    ondblclick: (event) => event.stopPropagation(),
  });

  /**
   * @param {Part} part
   * @returns {Properties}
   */
  function behaviour(part) {
    return {
      ...selectable(keyOf(part)),
      onkeydown: (event) =>
        void (mayEdit() && !event.ctrlKey && !event.metaKey && press(event, part)),
      onkeyup: (event) => void (ARROW_KEYS[event.key] && moved.peek().size > 0 && pin()),
      ondblclick(event) {
        event.stopPropagation();
        if (mayEdit()) open(part);
      },
      onpointerdown(event) {
        if (!mayEdit()) return;
        event.stopPropagation();
        if ('name' in part) dragState(event, part.name);
      },
    };
  }

  view.element.ondblclick = (event) => mayEdit() && addState(view.pointOf(event));
  view.element.addEventListener(
    'focusin',
    ({ target }) => target instanceof SVGSVGElement && selected.set(''),
  );

  function tidy() {
    view.keepFitted();
    return report(() => editPlan(({ states }) => states.forEach((state) => delete state.at)));
  }

  return {
    selected,
    moved,
    connecting,
    selectable,
    behaviour,
    open,
    remove,
    addState,
    addTransition,
    tidy,
  };
}
