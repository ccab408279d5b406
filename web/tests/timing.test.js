// The user does not wait for the page. What they do meanwhile takes effect all the same, in order.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  button,
  field,
  modelText,
  open,
  page,
  press,
  settled,
  submit,
  unanswered,
} from './page.js';

const type = (text) => page.keyboard.type(text);

test('a key right after a click finds what the click opened, though no timer has run', async (t) => {
  await open(t, 'm.fsm', 'variable card: debit, credit\nentry a\na -> b: pay\n');
  await press(button('Add variable'));
  await page.evaluate(() => {
    const { setTimeout } = globalThis;
    globalThis.setTimeout = (act, delay, ...rest) => setTimeout(act, delay || 5000, ...rest);
  });
  await press(button('card debit, credit'));
  await submit({ Name: 'way' });
  assert.match(await modelText(), /^variable way: debit, credit\nentry/);
});

test('statements that are typed ahead of the answers are each added, and numbered', async (t) => {
  await open(t, 'm.ceg', 'E[1]: e\n');
  await press(button('Add cause'));
  await unanswered(async () => {
    await type('one\ntwo\nthr');
    await press(button('E[1] e'));
  });
  await settled();
  await type('ffect\n');
  await settled();
  assert.equal(await field('Description').inputValue(), 'thr');
  assert.equal(await modelText(), 'C[1]: one\nC[2]: two\n\nE[1]: effect\n');
});

test('a refused statement comes back into its form', async (t) => {
  await open(t, 'm.ceg', 'cause a\n');
  await press(button('Add cause'));
  await type('a\n');
  await page.getByRole('alert').getByText('already').waitFor();
  assert.equal(await field('Name').inputValue(), 'a');
});

test('deletions, an undo and a change take effect in the order given', async (t) => {
  await open(t, 'm.pict', 'A: 1\nB: 2\nC: 3\nD: 4\n');
  await button('Delete A').waitFor();
  await unanswered(async () => {
    for (const name of ['Delete A', 'Delete B', 'Delete C']) await press(button(name));
    await page.keyboard.press('Control+z');
    await field('Value 1 of D').fill('5');
    await type('\n');
  });
  assert.equal(await modelText(), 'C: 3\nD: 5\n');
});

test('a transition of a drawing that is out of date is not taken for its neighbour', async (t) => {
  await open(t, 'm.fsm', 'entry a\na -> b: x\nb -> a: y\na -> a: z\n');
  await button('Transition x from a to b').waitFor();
  await unanswered(async () => {
    await button('Transition x from a to b').press('Delete');
    await button('Transition y from b to a').press('Enter');
    await submit({ Action: 'why' });
    await type('\n');
  });
  assert.match(await modelText(), /^entry a\nb -> a: why\na -> a: z\n\n#/);
});

test('keys after “Add rule” go into the new rule', async (t) => {
  await open(t, 'm.csv', 'Rule,Age (0..99),then Fare\n1,< 18,child\n');
  await button('Add rule').waitFor();
  await unanswered(async () => {
    await press(page.locator('[data-cell="1,2"]'));
    await type('free');
    await press(button('Add rule'));
    await type('>= 18');
    await page.keyboard.press('Tab');
    await type('adult');
  });
  assert.equal(await modelText(), 'Rule,Age (0..99),then Fare\n1,< 18,free\n2,>= 18,adult\n');
});

test('a dialog comes back after a reload, with what was typed and ticked in it', async (t) => {
  await open(t, 'm.fsm', 'entry a\na -> b: go\n');
  await button('State b').press('Enter');
  await field('Name').fill('done');
  await field('Tests may end here').check();
  await page.reload();
  await press(button('Apply'));
  await button('State done, exit').press('Enter');
  await field('Name').fill('dropped');
  await press(button('Close', page.getByRole('dialog')));
  await button('State a, entry').press('Enter');
  assert.equal(await field('Name').inputValue(), 'a');
});
