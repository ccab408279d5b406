// Editing loses nothing, and changes only what was asked.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import {
  button,
  doublePress,
  expectTexts,
  field,
  modelText,
  open,
  openFile,
  page,
  press,
  showTab,
  submit,
} from './page.js';
import { scratchFolder, serve, stateFolder, until } from './support.js';

const GRID = 'A: 1, 2, 3\nB: x, y\n';
const region = (name) => page.getByRole('region', { name, exact: true });
const rows = (title) => region(title).locator('.statement');
const alert = (text) => page.getByRole('alert').getByText(text).waitFor();

/** Waits for the model to be this, and comes back to the first tab. */
async function expectModel(expected) {
  await showTab('Text');
  const text = () => field('The model’s text').inputValue();
  await until(async () => (await text()) === expected).catch(async () =>
    assert.equal(await text(), expected),
  );
  await press(region('Model').getByRole('tab').first());
}

/** Changes the statement whose row starts with this text. */
async function change(title, start, values) {
  await press(rows(title).filter({ hasText: start }).first());
  await submit(values);
}

async function changeAndWait(...args) {
  await change(...args);
  await page.locator('.form').waitFor({ state: 'detached' });
}

test('a click after typing in a cell acts', async (t) => {
  const path = await open(t, 'm.pict', GRID);
  const slowly = (locator) => locator.click({ delay: 400 });
  await field('Value 1 of A').fill('7');
  await slowly(button('Save'));
  await until(() => readFileSync(path, 'utf8') === 'A: 7, 2, 3\nB: x, y\n');
  for (const [name, result] of [
    ['Export', page.getByRole('dialog')],
    ['More about B', page.getByRole('dialog')],
    ['Add constraint', field('Constraint')],
    ['Options', field('Seed')],
  ]) {
    await field('Value 2 of A').fill(name);
    await press(button(name));
    await result.waitFor();
    await page.keyboard.press('Escape');
  }
  await field('Value 2 of A').fill('2');
  await slowly(button('Delete B'));
  await expectModel('A: 7, 2, 3\n');
});

test('unsaved work is offered by the next server, and its copy goes once it is saved', async (t) => {
  const path = await open(t, 'm.pict', GRID);
  const copies = () =>
    readdirSync(stateFolder(t), { recursive: true }).filter((name) => name.endsWith('.json'));
  await field('Value 1 of A').fill('7');
  await page.keyboard.press('Enter');
  await until(() => copies().length === 1);
  await page.goto((await serve(t, path)).address);
  await press(button('Recover them'));
  await expectModel('A: 7, 2, 3\nB: x, y\n');
  await press(button('Save'));
  await until(() => readFileSync(path, 'utf8').startsWith('A: 7') && copies().length === 0);
});

test('a tab whose server has stopped offers its work as a download', async (t) => {
  const path = join(scratchFolder(t), 'm.pict');
  writeFileSync(path, GRID);
  const { address, stop } = await serve(t, path);
  await page.goto(address);
  await field('Value 1 of A').fill('7');
  await expectModel(GRID.replace('1', '7'));
  await stop();
  await press(button('Save'));
  const saved = page.waitForEvent('download');
  await press(button('Download mine'));
  assert.equal(readFileSync(await (await saved).path(), 'utf8'), GRID.replace('1', '7'));
});

test('recovered work does not overwrite what was written since', async (t) => {
  const path = await open(t, 'm.pict', GRID);
  await field('Value 1 of A').fill('7');
  await page.keyboard.press('Enter');
  await until(() =>
    readdirSync(stateFolder(t), { recursive: true }).some((name) => name.endsWith('.json')),
  );
  writeFileSync(path, 'C: 1\n');
  await page.goto((await serve(t, path)).address);
  await press(button('Recover them'));
  await field('Value 1 of A').waitFor();
  await press(button('Save'));
  await button('Overwrite theirs').waitFor();
});

test('half-typed text outlasts a cell’s change, the Text tab and a reload', async (t) => {
  await open(t, 'm.pict', GRID);
  await press(button('Add constraint'));
  await field('Constraint').fill('IF [A] = ');
  await field('New parameter').fill('Colour');
  await field('Value 1 of A').fill('7');
  await expectModel('A: 7, 2, 3\nB: x, y\n');
  await field('Value 1 of B').fill('half');
  await page.reload();
  assert.equal(await field('Constraint').inputValue(), 'IF [A] = ');
  assert.equal(await field('New parameter').inputValue(), 'Colour');
  assert.equal(await field('Value 1 of B').inputValue(), 'half');
  await press(button('Cancel', page.locator('.form')));
  await press(button('Add constraint'));
  assert.equal(await field('Constraint').inputValue(), '');
});

test('the focus stays with its value when another goes, or the parameter is renamed', async (t) => {
  await open(t, 'm.pict', GRID);
  await field('Value 1 of A').fill('');
  await page.keyboard.press('Tab');
  await field('Value 3 of A').waitFor({ state: 'detached' });
  await page.keyboard.type('8\n');
  await field('Name of parameter 2').fill('C');
  await page.keyboard.press('Tab');
  await field('Value 1 of C').waitFor();
  await page.keyboard.type('z\n');
  await expectModel('A: 8, 3\nC: z, y\n');
});

test('a double-click on a bin deletes one statement', async (t) => {
  await open(t, 'm.ceg', 'cause a\ncause b\ncause c\n');
  const { x, y } = await button('Delete a').boundingBox();
  await doublePress(button('Delete a'));
  await expectTexts(rows('Causes'), ['b', 'c']);
  // A slow one: the next row's bin has moved under the pointer by its second half.
  await page.mouse.move(x + 8, y + 8);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await changeAndWait('Causes', 'c', { Name: 'd' });
  await expectModel('cause b\ncause d\n');
});

test('an open form stays with its statement', async (t) => {
  await open(t, 'm.ceg', 'cause a\ncause b\ncause c\n');
  await press(button('b'));
  await field('Description').fill('mine');
  await press(button('Delete a'));
  await expectTexts(rows('Causes'), ['c']);
  await press(button('Undo'));
  await expectTexts(rows('Causes'), ['a', 'c']);
  await press(button('Apply'));
  await expectModel('cause a\ncause b: mine\ncause c\n');
});

test('undoing another program’s change does not overwrite it unasked', async (t) => {
  const path = await open(t, 'm.pict', GRID);
  await field('Value 1 of A').waitFor();
  writeFileSync(path, 'C: 1\n');
  await page.evaluate(() => globalThis.dispatchEvent(new Event('focus')));
  await field('Value 1 of C').waitFor();
  await press(button('Undo'));
  await press(button('Save'));
  await button('Overwrite theirs').waitFor();
  assert.equal(readFileSync(path, 'utf8'), 'C: 1\n');
});

test('a deleted effect or output leaves the relations that it shares', async (t) => {
  await open(
    t,
    'm.ceg',
    'cause a\neffect e\neffect f\noutput n: 0..9\nif a then e, f, n = 1 # why\nelse n = 2\n',
  );
  await press(button('Delete e'));
  await expectTexts(rows('Effects'), ['f']);
  await press(button('Delete n'));
  await press(button('Delete all'));
  await expectModel('cause a\neffect f\nif a then f # why\n');
});

test('no statement comes to mean something else', async (t) => {
  await open(
    t,
    'm.ceg',
    'cause a\ncause A\neffect e\nif a then e\nif not A then e\nCOMPLETE(e, a)\n',
  );
  await expectTexts(rows('Constraints'), ['COMPLETE(e, a)']);
  await press(button('Delete a'));
  await expectTexts(page.locator('.quotation'), ['if a then e\nCOMPLETE(e, a)']);
  await press(button('Delete all'));
  await expectModel('cause A\neffect e\nif not A then e\n');

  const data =
    'variable plan: 1, 2\nvariable tier: free, plus\ncounter n = 0\ntoken put(it)\nfunction pay(sum): put(plan)\n';
  await open(t, 'm.fsm', `${data}entry a\na -> b: go [tier = plus] / n = 1\n`);
  await change('Counters', 'n', { Name: 'plus' });
  await alert('already means something else');
  await press(button('Cancel'));
  await change('Variables', 'plan', { Name: 'sum' });
  await alert('already means something else');
});

test('what is typed is taken as typed, or refused', async (t) => {
  await open(t, 'm.pict', 'OS: Linux (3), macOS\n');
  assert.equal(await field('Value 1 of OS').inputValue(), 'Linux');
  await field('Value 1 of OS').fill('Debian');
  await field('Value 2 of OS').fill('Windows (10)');
  await page.keyboard.press('Enter');
  await page.locator('.suite').getByText('Windows (10)', { exact: true }).waitFor();
  await field('New parameter').fill('A:B');
  await field('Its values').fill('1, 2');
  await page.keyboard.press('Enter');
  await page.getByText('cannot have “A:B”').waitFor();
  assert.equal(await field('New parameter').inputValue(), 'A:B');
  await press(button('More about OS'));
  await submit({ 'Weights, one for each value': '1, 4' });
  await expectModel('OS: Debian, Windows (10) (4)\n');

  await open(t, 'm.fsm', 'token beep()\nentry a\na -> b: go\n');
  await changeAndWait('Transitions', 'go', {
    'Calls and updates (optional)': 'beep() # note',
    'Weight (optional)': '3',
  });
  await expectModel('token beep()\nentry a\na -> b: go / beep() @3 # note\n');
});

test('it is clear where a file that was opened is saved', async (t) => {
  const path = await open(t, 'm.pict', GRID);
  await field('Value 1 of A').waitFor();
  await openFile(path);
  await press(button('Open a copy'));
  await page.getByText('saves as a download').waitFor();
  await press(button('Save'));
  await page.getByText('Saved m.pict among your downloads.').waitFor();
  await openFile(path);
  await press(button('Edit it'));
  await page.getByText('saves as a download').waitFor({ state: 'detached' });
  await field('Value 1 of A').fill('7');
  await press(button('Save'));
  await until(() => readFileSync(path, 'utf8').startsWith('A: 7'));
});

test('a refusal stays in view when the model is saved', async (t) => {
  await open(t, 'm.pict', GRID);
  await field('Name of parameter 2').fill('A');
  await page.keyboard.press('Control+s');
  await page.getByText('Saved m.pict. A change was refused').waitFor();
  assert.equal(await field('Name of parameter 2').getAttribute('aria-invalid'), 'true');
});

test('a spec’s names and choices are renamed wherever they are used', async (t) => {
  await open(t, 'm.ceg', 'C【1】: one\nE[1]: two\nR[1]: C【1】 = E[1]\n');
  await changeAndWait('Causes', 'C[1]', { Name: 'input' });
  await expectModel('cause "input": one\nE[1]: two\nR[1]: "input" = E[1]\n');
  await open(
    t,
    'm.ceg',
    'input size: s, m\ncause complete\neffect e\nif complete and size in (s, m) then e\n',
  );
  await changeAndWait('Causes', 'complete', { Name: 'test' });
  await changeAndWait('Inputs', 'size', { Name: 'cup', 'Range or values': '"very small", m' });
  await expectModel(
    'input cup: "very small", m\ncause "test"\neffect e\nif "test" and cup in ("very small", m) then e\n',
  );
});

test('a parameter and its values are renamed in conditions, but thresholds stay', async (t) => {
  const model = (name, value) =>
    `${name}: -4, ${value}\nB: <${name}>\nC: 4, 5\n{ ${name}, B } @ 2\n` +
    `IF [${name}] IN {-4, ${value}} OR IsNegative(${name}) THEN [B] <> ${value} AND [${name}] <= 4 OR [C] = 4;\n`;
  await open(t, 'm.pict', model('A', 4));
  await field('Value 2 of A').fill('8');
  await field('Name of parameter 1').fill('N');
  await expectModel(model('N', 8));
});

test('a machine’s values, tokens and parameters are followed into its transitions', async (t) => {
  await open(
    t,
    'm.fsm',
    'variable pay: card, cash\ntoken pay(a, b)\nentry pay\npay -> pay: pay [pay = card] / pay(pay, 1)\n',
  );
  await changeAndWait('Variables', 'pay', { Name: 'way', Values: 'visa, cash' });
  await changeAndWait('Tokens', 'pay', {
    Name: 'put',
    Parameters: 'b, new, a',
    'What its calls pass for a new parameter': '0',
  });
  await expectModel(
    'variable way: visa, cash\ntoken put(b, new, a)\nentry pay\npay -> pay: pay [way = visa] / put(1, 0, way)\n',
  );
});

test('Start follows its state’s new name', async (t) => {
  await open(t, 'm.fsm', 'entry a\na -> b: go\nb -> a: back\n');
  await press(button('Options'));
  await field('Start').selectOption('b');
  await page.getByRole('button', { name: 'State b' }).press('Enter');
  await submit({ Name: 'c' });
  await until(async () => (await field('Start').inputValue()) === 'c');
});

test('chips follow a negation, and leave a bracket when told', async (t) => {
  await open(t, 'm.ceg', 'C[1]: a\nC[2]: b\nE[1]: e\n');
  await press(button('Add relation'));
  for (const piece of ['AND()', 'NEG()', 'C[1]', 'OR()', 'C[1]', 'C[2]', ')', 'NEG()', 'C[2]'])
    await press(button(piece, page.locator('.pieces').first()));
  assert.equal(await field('Condition').inputValue(), 'AND(NEG(C[1]), OR(C[1], C[2]), NEG(C[2]))');
});

test('comments and colours are where the library read them', async (t) => {
  const text = 'input tool: C#, F#1 # why\ncause input: # one\neffect e\nif tool = F#1 then e\n';
  await open(t, 'm.ceg', text);
  await changeAndWait('Relations', 'tool', { Condition: 'tool != F#1' });
  assert.equal(await modelText(), text.replace('tool =', 'tool !='));
  await expectTexts(page.locator('.word-comment'), ['# why']);
  await expectTexts(page.locator('.word-keyword'), ['input', 'cause', 'effect', 'if', 'then']);
});

test('a relation can be an else', async (t) => {
  await open(t, 'm.ceg', 'cause a\noutput n: 0..9\nif a then n = 1\n');
  await press(button('Add relation'));
  await page.getByLabel('(else)').check();
  await submit({ 'Brings about': 'n = 2' });
  await rows('Relations').nth(1).waitFor();
  assert.match(await modelText(), /\nif a then n = 1\nelse n = 2\n$/);
});

test('a renamed model keeps its format, and needs a name', async (t) => {
  await open(t);
  await press(button('Blank spec'));
  await press(button('model.ceg'));
  await submit({ 'File name': '  ' });
  await alert('Fill in');
  await submit({ 'File name': 'release 2.1' });
  await button('release 2.1.ceg').waitFor();
});

test('the grid shows a long name whole', async (t) => {
  await open(t, 'm.pict', 'Operating system of the client: Linux, macOS\n');
  assert.ok(
    await field('Name of parameter 1').evaluate((input) => input.scrollWidth <= input.clientWidth),
  );
});

test('groups of states and conditions in words are edited in the lists', async (t) => {
  await open(t, 'm.fsm', 'entry a\na -> b: go\nb -> c: stop\n');
  await press(button('Add group'));
  await submit({ Name: 'on', States: 'a, b' });
  await expectTexts(rows('Groups of states'), ['ona, b']);
  await press(button('Cancel'));
  await changeAndWait('Transitions', 'stop', {
    From: 'on',
    'Condition in words (optional)': 'it is late',
  });
  await changeAndWait('Groups of states', 'on', { Name: 'busy' });
  await expectModel('state busy: a, b\n\nentry a\na -> b: go\nbusy -> c: stop when "it is late"\n');
});
