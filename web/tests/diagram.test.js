// The state diagram: what a gesture changes, what is marked, and what can be read.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  button,
  doublePress,
  expectTexts,
  field,
  modelText,
  open,
  page,
  press,
  submit,
} from './page.js';
import { until } from './support.js';

const state = (name) => page.getByRole('button', { name: new RegExp(`^State ${name}(,|$)`) });
const problems = page.getByRole('region', { name: 'Problems' });
const withoutNote = (text) => text.replace(/\n# diagram: .*\n/, '');

async function dragBy(locator, right, down) {
  const { x, y, width, height } = await locator.locator('.body').boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2 + right, y + height / 2 + down, { steps: 3 });
  await page.mouse.up();
}

const overlap = (a, b) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

test('a drag changes only positions, though the entry and an exit have no transitions', async (t) => {
  const text = 'entry start\nexit z, b\na -> b: go\n';
  await open(t, 'model.fsm', text);
  await dragBy(state('a'), 0, 90);
  await until(async () => (await modelText()).includes('# diagram: '));
  assert.equal(withoutNote(await modelText()), text);
});

test('a drag keeps the ticks', async (t) => {
  await open(t, 'model.fsm', 'entry a\nexit b\na -> b: go\n');
  await field('Tick test 1').check();
  await dragBy(state('a'), 0, 90);
  await until(async () => (await modelText()).includes('# diagram: '));
  await page.getByText('No problems found.').waitFor();
  assert.ok(await field('Tick test 1').isChecked());
});

test('deleting the entry state asks for another', async (t) => {
  await open(t, 'model.fsm', 'entry a\na -> b: go\nb -> c: on\nc -> b: back\n');
  await state('a').press('Delete');
  await press(button('Cancel'));
  await state('a').press('Delete');
  await field('New entry').selectOption('c');
  await press(button('Delete'));
  await button('State c, entry').waitFor();
  assert.equal(withoutNote(await modelText()), 'entry c\nb -> c: on\nc -> b: back\n');
});

test('unreachable and unconnected states are marked, and listed', async (t) => {
  await open(t, 'model.fsm', 'entry a\nexit b\na -> b: go\nlost -> b: back\n');
  await expectTexts(page.locator('.state.warning > text'), ['lost']);
  await expectTexts(page.locator('.transition.warning .label > text'), ['back']);
  await press(state('lost'));
  await page.locator('.details').getByText("the state 'lost'").waitFor();
  await press(button('Add state'));
  await submit({ Name: 'alone' });
  await expectTexts(page.locator('.state.warning > text'), ['lost', 'alone']);
  await problems.getByText('‘alone’ has no transitions').waitFor();
});

test('a group is framed, lit for its members’ steps, and follows their names', async (t) => {
  const text =
    'state active: new, paid\nentry new\nexit gone\nnew -> paid: pay\nactive -> gone: cancel\n';
  await open(t, 'model.fsm', text);
  await page.locator('.transition.lit').getByText('cancel', { exact: true }).last().waitFor();
  const frame = await page.locator('.group-frame').boundingBox();
  assert.ok(overlap(frame, await state('paid').boundingBox()));
  assert.ok(!overlap(frame, await state('gone').boundingBox()));
  await doublePress(state('paid'));
  await submit({ Name: 'settled' });
  await state('settled').waitFor();
  assert.equal(withoutNote(await modelText()), text.replaceAll('paid', 'settled'));
  await state('settled').press('Delete');
  await until(async () => (await modelText()).startsWith('state active: new\n'));
});

test('the loops of a state are one arrow, clear of its labels, and steps are not hidden', async (t) => {
  const loops = ['refresh the page', 'wait', 'resize'].map((action) => `a -> a: "${action}"\n`);
  await open(t, 'model.fsm', `entry a\nexit b\n${loops.join('')}a -> b: leave\n`);
  await page.locator('.steps').first().waitFor();
  const boxes = async (selector) =>
    Promise.all((await page.locator(selector).all()).map((each) => each.boundingBox()));
  const lines = await boxes('.arrow .line');
  assert.equal(lines.length, 2);
  const loop = lines.reduce((a, b) => (a.y < b.y ? a : b));
  for (const label of await boxes('.label > rect'))
    assert.ok(!overlap(label, { ...loop, y: loop.y + 4 }));
  for (const badge of await boxes('.steps'))
    for (const body of await boxes('.state .body')) assert.ok(!overlap(badge, body));
});

test('a large machine has an arrow for each pair of states, and opens on the tour', async (t) => {
  const lines = Array.from({ length: 40 }, (_, n) => [
    ...['x', 'y', 'z'].map((action) => `s${n} -> s${(n + 1) % 40}: ${action}\n`),
    ...['p', 'q'].map((action) => `s${n} -> s${n}: ${action}\n`),
  ]);
  await open(t, 'model.fsm', `entry s0\n${lines.flat().join('')}`);
  await page.locator('.steps').first().waitFor();
  assert.equal(await page.locator('.arrow .line').count(), 80);
  const view = await page.locator('.viewport').boundingBox();
  const isLegible = async (name) => {
    const box = await state(name).locator('.body').boundingBox();
    return overlap(box, view) && box.height >= 19;
  };
  await until(() => isLegible('s0'));
  assert.ok(!(await isLegible('s30')));
  await press(page.locator('.tour li').filter({ hasText: 's30' }).first().getByRole('button'));
  await until(() => isLegible('s30'));
  await doublePress(
    page.locator('.details').getByRole('button', { name: 'Transition y from s29' }),
  );
  await submit({ Action: 'why' });
  await until(async () => (await modelText()).includes('\ns29 -> s30: why\n'));
});
