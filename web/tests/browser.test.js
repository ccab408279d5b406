// The workbench as a tester uses it. Each test starts from a blank page.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import {
  addAll,
  button,
  download,
  expectTexts,
  field,
  modelText,
  open,
  openFile,
  page,
  press,
  showTab,
  submit,
  summary,
} from './page.js';
import { SWITCHES, casemill, until } from './support.js';

test('the paper’s first example, entered through the lists, has its table and six tests', async (t) => {
  await open(t);
  await press(button('Blank spec'));
  const described = (...texts) => texts.map((Description) => ({ Description }));
  await addAll(
    'Causes',
    'Add cause',
    described('it starts with #', 'it starts with *', 'a digit follows'),
  );
  await addAll('Effects', 'Add effect', described('the file changes', 'message N', 'message M'));
  const relations = {
    'AND(C[1], C[3])': 'E[1]',
    'AND(C[2], C[3])': 'E[1]',
    'AND(NEG(C[1]), NEG(C[2]))': 'E[2]',
    'NEG(C[3])': 'E[3]',
  };
  await addAll(
    'Relations',
    'Add relation',
    Object.entries(relations).map(([Condition, effect]) => ({ Condition, 'Brings about': effect })),
  );
  await press(button('Add constraint'));
  for (const piece of ['E()', 'C[1]', 'C[2]', 'Add'])
    await press(page.locator('.form').getByText(piece, { exact: true }));
  await page.getByText('E(C[1], C[2])', { exact: true }).waitFor();

  await field('Strategy').selectOption('bubble');
  await summary('6 tests');
  const fourth = page.locator('.suite tbody tr').nth(3).locator('li');
  await expectTexts(fourth, ['√it starts with *', '√a digit follows', '√the file changes']);
  await field('Describe every cause').check();
  await expectTexts(fourth.first(), ['×it starts with #']);

  await showTab('Decision table');
  const row = (index) => page.locator('.decisions tbody tr').nth(index).locator('td');
  await expectTexts(row(0), [...'111111', 'Y[1]', 'Y[1]']);
  for (const [index, bits] of [
    '00001111',
    '00110011',
    '01010101',
    '00010101',
    '11000000',
    '10101010',
  ].entries())
    await expectTexts(row(index + 1), [...bits]);
  await showTab('4. Merged');
  await field('Only valid rules').check();
  await expectTexts(row(0), [...'111111']);

  await showTab('Graph');
  await press(page.getByRole('radio', { name: '4' }));
  await expectTexts(page.locator('.box.lit:not(.gate) .code'), ['C[2]', 'C[3]', 'E[1]']);
  assert.match(
    await modelText(),
    /^C\[1\]: it starts with #\n[^]*\nR\[4\]: NEG\(C\[3\]\) = E\[3\]\n\nY\[1\]: E/,
  );
});

test('a machine that is drawn has its tour highlighted, and its ticked tests saved', async (t) => {
  await open(t);
  await press(button('Blank machine'));
  const state = (name) => page.getByRole('button', { name: `State ${name}` });
  const middle = async (locator) => {
    const { x, y, width, height } = await locator.boundingBox();
    return [x + width / 2, y + height / 2];
  };
  const dragTo = async (from, to) => {
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.mouse.move(...to, { steps: 3 });
    await page.mouse.up();
  };
  await page.getByText('Double-click here').waitFor();
  for (const [Name, x, y] of [
    ['idle', 650, 300],
    ['paid', 950, 250],
    ['gone away', 950, 450],
  ]) {
    await page.mouse.dblclick(x, y, { delay: 100 });
    if (Name !== 'idle') await field('Tests may end here').check();
    await submit({ Name });
    await state(Name).waitFor();
  }
  for (const [to, Action] of [
    ['paid', 'pay'],
    ['gone away', 'leave'],
  ]) {
    await dragTo(await middle(state('idle').locator('.handle')), await middle(state(to)));
    await submit({ Action });
    await button(`Transition ${Action} from idle to ${to}`).waitFor();
  }
  await summary('2 tests');
  const lit = page.locator('.transition.lit .label > text');
  await expectTexts(lit, await page.locator('.described .action').allTextContents());
  const [first] = await lit.allTextContents();
  await press(page.getByRole('radio', { name: '2' }));
  await expectTexts(lit, [first === 'pay' ? 'leave' : 'pay']);

  await field('Tick test 2').check();
  await press(button('Save 1 ticked test…'));
  assert.equal(JSON.parse(readFileSync(await download(t, 'jsonl'), 'utf8')).id, 2);

  const before = await modelText();
  assert.match(
    before,
    /^entry idle\n+exit paid, "gone away"\n+idle -> paid: pay\nidle -> "gone away": leave\n/,
  );
  await dragTo(await middle(state('paid')), [1100, 220]);
  await until(async () => (await field('The model’s text').inputValue()) !== before);
  await state('gone away').press('Delete');
  await summary('1 test');
  assert.doesNotMatch(await modelText(), /gone away/);
  await state('paid').press('c');
  await page.keyboard.type('idle');
  await page.keyboard.press('Tab');
  await page.keyboard.type('again\n');
  await button('Transition again from paid to idle').waitFor();
});

test('a parameter model built in the grid has its pairs mapped and its workbook downloaded', async (t) => {
  await open(t);
  await press(button('Blank parameter model'));
  for (const [name, values] of [
    ['OS', 'Linux, macOS'],
    ['Browser', 'Firefox'],
  ]) {
    await field('New parameter').fill(name);
    await field('Its values').fill(values);
    await page.keyboard.press('Enter');
    await field(`New value of ${name}`).waitFor();
  }
  await field('New value of Browser').fill('Safari');
  await page.keyboard.press('Enter');
  await summary('4 tests');
  await addAll('Constraints', 'Add constraint', [
    { Constraint: 'IF [OS] = "Linux" THEN [Browser] <> "Safari"' },
  ]);
  await summary('3 tests');
  await field('Value 1 of OS').fill('Debian');
  await page.keyboard.press('Enter');
  await page.getByText('IF [OS] = "Debian" THEN').waitFor();

  await showTab('Pair coverage');
  await page.getByText('The first 3 tests cover 3 of 3 pairs (100%).').waitFor();
  assert.equal(
    await page.locator('td.excluded').getAttribute('title'),
    'OS = Debian, Browser = Safari: ruled out, or not asked for',
  );
  await showTab('Compare');
  await expectTexts(page.locator('.contest tbody th'), ['tway', 'each', 'full', 'fast']);

  await press(button('Export'));
  const workbook = await download(t, 'xlsx');
  assert.match(workbook, /model-tests\.xlsx$/);
  assert.match(readFileSync(workbook, 'latin1'), /^PK[^]*xl\/worksheets\/sheet1\.xml/);
});

test('a model exported as XML comes back with its comments and its test by hand', async (t) => {
  await open(t);
  await press(page.getByText('door.ceg'));
  await press(page.locator('.suite tbody tr').first());
  await press(button('Edit test 1 by hand'));
  await submit({ Name: 'the usual case' });
  await page.locator('.suite').getByText('the usual case').waitFor();
  const text = await modelText();
  await press(button('Export'));
  const path = await download(t, 'xml');
  assert.match(
    execFileSync(casemill, ['generate', path], { encoding: 'utf8', stdio: 'pipe' }),
    /the usual case/,
  );

  await open(t);
  await button('Open a file').waitFor();
  await openFile(path);
  await page.locator('.suite').getByText('the usual case').waitFor();
  assert.equal(await modelText(), text);
});

test('a GraphWalker model is converted once the user lets its ids go', async (t) => {
  const vertices = [{ id: 'n0', name: 'v_Shop' }];
  const edges = [{ id: 'e0', name: 'e_Browse', sourceVertexId: 'n0', targetVertexId: 'n0' }];
  await open(
    t,
    'shop.json',
    JSON.stringify({ models: [{ startElementId: 'n0', vertices, edges }] }),
  );
  await showTab('Lists');
  await press(page.getByRole('button', { name: /\.fsm/ }));
  await press(button('Convert', page.getByRole('dialog')));
  await button('shop.fsm').waitFor();
});

test('lists rename and delete without touching comments, and undo takes it back', async (t) => {
  const original = '# Title\ncause a, b, c\neffect e\nif a and b then e # why\nif c then e\n';
  await open(t, 'model.ceg', original);
  await press(button('b'));
  await submit({ Name: 'a' });
  await page.getByRole('alert').getByText('already').waitFor();
  await submit({ Name: 'both' });
  await button('both').waitFor();
  await button('c').press('Delete');
  await press(button('Delete all'));
  await button('c').waitFor({ state: 'detached' });
  assert.equal(
    await modelText(),
    '# Title\ncause a\ncause both\neffect e\nif a and both then e # why\n',
  );
  await press(button('Undo'));
  await page.keyboard.press('Control+z');
  assert.equal(await modelText(), original);
});

test('a parameter that another reuses is not deleted from under it', async (t) => {
  await open(t, 'model.pict', 'A: 1, 2\nB: <A>, 3\nC: x, y\n');
  await press(button('Delete A'));
  await press(button('Delete all'));
  await summary('2 tests');
  assert.equal(await modelText(), 'C: x, y\n');
});

test('an input’s number is shown, lit and copied to its last digit', async (t) => {
  const [below, above] = ['9000000000000000.09', '9000000000000000.10'];
  await open(
    t,
    'model.ceg',
    `input n: 0.00..9999999999999999.99\neffect e\nif n > ${below} then e\n`,
  );
  const rowOf = (number) => page.locator('.suite tbody tr', { hasText: `n = ${number}` });
  await rowOf(below).waitFor();
  await press(rowOf(above));
  await press(rowOf(above).getByRole('button'));
  assert.equal(await field('Condition').inputValue(), `n = ${above}`);
  await page.keyboard.press('Escape');
  await showTab('Graph');
  await until(async () => (await page.locator('.box.lit:not(.gate)').count()) === 2);
});

test('renaming a state keeps the comments of the exit lines', async (t) => {
  await open(t, 'model.fsm', 'entry a\nexit b # won\nexit c # lost\na -> b: x\na -> c: y\n');
  await page.getByRole('button', { name: 'State b' }).press('Enter');
  await submit({ Name: 'd' });
  await button('Transition x from a to d').waitFor();
  assert.match(await modelText(), /^entry a\nexit d, c # won\n# lost\na -> d: x\n/);
});

test('a machine’s forms give a transition its calls and data', async (t) => {
  await open(t, 'model.fsm', 'entry a\nexit b\na -> b: pay # why\n');
  await addAll('Tokens', 'Add token', [{ Name: 'insert', Parameters: 'kind' }]);
  await addAll('Functions', 'Add function', [
    { Name: 'use', Parameters: 'it', Calls: 'insert(it)' },
  ]);
  await addAll('Variables', 'Add variable', [{ Name: 'card', Values: 'debit, credit' }]);
  await button('Transition pay from a to b').press('Enter');
  await submit({ 'Calls and updates (optional)': 'use(card)' });
  await summary('2 tests');
  await press(button('card debit, credit'));
  await submit({ Name: 'bank card' });
  await button('bank card debit, credit').waitFor();
  assert.match(await modelText(), /\na -> b: pay \/ use\("bank card"\) # why\n/);
});

test('an error shows at its line, and unsaved work survives a reload', async (t) => {
  await open(t, 'model.ceg', 'cause rain\neffect wet\nif rain then wet\n');
  const typed = `${await modelText()}require not rian\n`;
  await field('The model’s text').fill(typed);
  await expectTexts(page.locator('.gutter .error'), ['4']);
  await page.reload();
  await page.getByRole('region', { name: 'Problems' }).getByText("did you mean 'rain'").waitFor();
  assert.equal(await modelText(), typed);
  await page.getByText('not saved').waitFor();
});

test('saving keeps the line ends, and notices a file changed on disk', async (t) => {
  const path = await open(t, 'model.pict', 'A: 1, 2\r\n');
  await field('Value 2 of A').fill('3');
  await page.keyboard.press('Control+s');
  await page.getByText('Saved model.pict.').waitFor();
  assert.equal(readFileSync(path, 'utf8'), 'A: 1, 3\r\n');

  await field('Value 2 of A').fill('4');
  writeFileSync(path, 'B: 5\n');
  await press(button('Save'));
  await button('Overwrite theirs').waitFor();
  assert.equal(readFileSync(path, 'utf8'), 'B: 5\n');
  await press(button('Overwrite theirs'));
  await until(() => readFileSync(path, 'utf8') === 'A: 1, 4\n');
});

test('users’ text stays text, in English and in Chinese', async (t) => {
  const markup = '<img src=x><b>粗</b>';
  await open(t, 'model.ceg', `cause a: ${markup}\neffect e\nif a then e\n`);
  await page.locator('.suite').getByText(markup).waitFor();
  await press(button('中文'));
  await summary('2 个用例');
  await showTab('因果图');
  await page.locator('.box text').getByText('<img').waitFor();
  assert.equal(await page.locator('main img').count(), 0);
});

test('a huge suite is paged, and a long job can be cancelled', async (t) => {
  await open(t, 'model.pict', SWITCHES);
  await field('Strategy').selectOption('full');
  await field('Page').fill('1001');
  await page.keyboard.press('Enter');
  await expectTexts(page.locator('.suite tbody th').first(), ['50001']);

  await field('Page').fill('999999999999');
  await page.keyboard.press('Enter');
  await press(button('Cancel'));
  await button('Run again').waitFor();
});

test('rules with values are listed and drawn, and a quantity is renamed everywhere', async (t) => {
  const rules = 'A-1: if half > 3 and\n  a < 9 then fee = half\nelse fee = 0\n';
  await open(t, 'm.ceg', `input a: 0..9\noutput fee: 0.0..9.9\nlet half = a / 2\n${rules}`);
  await page.locator('.words').getByText('fee = 3.5').first().waitFor();
  await showTab('Graph');
  await page.locator('.box.cause', { hasText: 'half > 3' }).waitFor();
  await press(page.getByRole('region', { name: 'Quantities', exact: true }).getByText('a / 2'));
  await submit({ Name: 'part' });
  await page.locator('.box.cause', { hasText: 'part > 3' }).waitFor();
  await press(page.getByRole('region', { name: 'Relations', exact: true }).getByText('a < 9'));
  await submit({ Condition: 'part > 2' });
  await page.locator('.box.cause', { hasText: 'part > 2' }).waitFor();
  assert.match(
    await modelText(),
    /let part = a \/ 2\nA-1: if part > 2 then fee = part\nelse fee = 0/,
  );
});
