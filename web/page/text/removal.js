// Deleting a statement, along with those that cannot stand without it. The library finds them: they
// are the ones in which it reports errors once the statement is gone.
import { h } from '../base/dom.js';
import { t } from '../base/language.js';
import { edit, editsDone, model, read } from '../state/model.js';
import { ask } from '../widgets/dialog.js';
import { toast } from '../widgets/toast.js';
import { linesOf } from './statements.js';

/** @import {Statement} from '../shapes.js' */

/**
 * @param {import('../state/model.js').Model} whole
 * @param {Statement[]} doomed the statement first
 * @param {Statement[]} all
 */
async function findDependents(whole, doomed, all) {
  const lines = linesOf(whole);
  const gone = new Set(doomed);
  for (let size = 0; size < gone.size;) {
    size = gone.size;
    // Blanks keep the other statements in their places.
    const blanks = [...gone].map((each) =>
      lines.change(each, (text) => each.shared?.rest ?? text.replace(/./gu, ' ')),
    );
    const { messages } = await read({ ...whole.source, text: lines.apply(...blanks) });
    for (const { level, line, column } of messages) {
      const at = lines.offset(line, column);
      const blamed = all.find(
        (each) =>
          each.line <= line && line <= (each.endLine ?? each.line) && at <= lines.span(each).end,
      );
      if (level === 'error' && blamed) gone.add(blamed);
    }
  }
  return [...gone].slice(1);
}

/**
 * @param {Statement} statement
 * @param {Statement[]} all of the model that it is from
 * @param {Statement[]} [users] those that would mean something else without it, yet give no error
 */
export async function removeStatement(statement, all, users = []) {
  const before = model.peek();
  await editsDone();
  if (!before || before !== model.peek()) return;
  const lines = linesOf(before);
  const dependents = await findDependents(before, [statement, ...users], all);
  if (dependents.length > 0) {
    const list = h(
      'pre',
      { class: 'quotation' },
      dependents.map((each) => `${lines.textOf(each)}\n`),
    );
    const question = [h('p', {}, t('These statements use it, and will be deleted with it:')), list];
    if ((await ask(t('Delete this?'), question, [t('Delete all')])) !== 0) return;
  }
  const text = lines.apply(...[statement, ...dependents].map((each) => lines.remove(each)));
  const refusal = await edit((now) => (now === before ? { text } : null));
  if (refusal) toast(refusal, 'error');
}
