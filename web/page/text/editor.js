// The text editor: a plain textarea, over a coloured copy of the lines that are in view.
import { h, live } from '../base/dom.js';
import { t } from '../base/language.js';
import { derived, effect, onCleanup, signal } from '../base/signal.js';
import { draft, redo, typeText, undo } from '../state/draft.js';
import { model } from '../state/model.js';
import { findings } from '../state/suite.js';
import { classifier, runsOf } from './colours.js';
import { Lines } from './statements.js';

/** @import {Message} from '../shapes.js' */

const LINE_HEIGHT = 20; // as in editing.css
const LONGEST_COLOURED_LINE = 2000;

/** A place for the editor to show, once it is in view. */
export const wantedPlace = signal(/** @type {{line: number, column?: number} | null} */ (null));

/**
 * Shows text that changed elsewhere, with the caret at the end of the change.
 * @param {HTMLTextAreaElement} area
 * @param {string} text
 */
function takeOver(area, text) {
  const old = area.value;
  let same = 0;
  while (same < Math.min(old.length, text.length) && old.at(-1 - same) === text.at(-1 - same))
    same++;
  const caret = old ? text.length - same : 0;
  area.value = text;
  area.setSelectionRange(caret, caret);
}

/**
 * @param {string} line
 * @param {() => string} classes
 * @param {Message | undefined} message
 */
function colouredLine(line, classes, message) {
  const words =
    line.length > LONGEST_COLOURED_LINE
      ? line
      : runsOf(line, classes(), message?.column ?? 0).map(({ type, blamed, text }) =>
          h('span', { class: `word-${type}${blamed ? ' blamed' : ''}` }, text),
        );
  const remark = message && h('span', { class: 'remark' }, message.text);
  return h('div', { class: `line ${message?.level ?? ''}` }, words, remark);
}

export function editor() {
  const view = signal({ top: 0, left: 0, height: 0 });
  const lines = derived(() => new Lines(draft.get()?.text ?? ''));
  const classesOf = derived(() =>
    classifier(model.get()?.source.text ?? '', model.get()?.outline.classes ?? []),
  );
  const messages = derived(
    () =>
      new Map(
        findings
          .get()
          .toReversed()
          .map((m) => [m.line, m]),
      ),
  );
  const measure = () =>
    view.set({ top: area.scrollTop, left: area.scrollLeft, height: area.clientHeight });
  const area = h('textarea', {
    'aria-label': t('The model’s text'),
    'data-key': 'text',
    wrap: 'off',
    spellcheck: 'false',
    autocapitalize: 'off',
    oninput: () => typeText(area.value),
    onscroll: measure,
    onbeforeinput(event) {
      if (!event.inputType.startsWith('history')) return;
      event.preventDefault();
      (event.inputType === 'historyUndo' ? undo : redo)();
    },
  });
  const resizing = new ResizeObserver(measure);
  resizing.observe(area);
  onCleanup(() => resizing.disconnect());

  effect(() => {
    if (area.value !== lines.get().text) takeOver(area, lines.get().text);
  });
  effect(() => {
    const place = wantedPlace.get();
    if (!place || view.get().height === 0) return;
    const caret = lines.peek().offset(place.line, place.column);
    area.setSelectionRange(caret, caret);
    area.focus();
    area.scrollTop = place.line * LINE_HEIGHT - area.clientHeight / 2;
    wantedPlace.set(null);
  });

  const backdrop = live(() => {
    const { top, left, height } = view.get();
    const first = Math.max(0, Math.floor(top / LINE_HEIGHT) - 1);
    const seen = lines.get().lines.slice(first, first + Math.ceil(height / LINE_HEIGHT) + 2);
    const messageAt = (/** @type {number} */ index) => messages.get().get(first + index + 1);
    const down = first * LINE_HEIGHT - top;
    return [
      h(
        'div',
        { class: 'code', style: { translate: `${-left}px ${down}px` } },
        seen.map((line, index) =>
          colouredLine(line, () => classesOf.get()(line, first + index), messageAt(index)),
        ),
      ),
      h(
        'div',
        { class: 'gutter', style: { translate: `0 ${down}px` } },
        seen.map((_, index) =>
          h(
            'div',
            { class: messageAt(index)?.level, title: messageAt(index)?.text },
            first + index + 1,
          ),
        ),
      ),
    ];
  });
  backdrop.ariaHidden = 'true';
  return h('div', { class: 'editor' }, backdrop, area);
}
