// A decision table in the grid.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Sheet, copiedText, pastedCells } from '../page/table/sheet.js';
import { button, doublePress, expectTexts, modelText, open, page, press } from './page.js';
import { until } from './support.js';

const FARES = 'Rule,Age (0..99),then Fare\n1,< 18,child\n2,18..64,adult\n3,>= 65,senior\n';
const cell = (row, column) => page.locator(`[data-cell="${row},${column}"]`);
const marked = page.locator('.cell:is(.error, .warning):not(.gap)');
const remarks = page.locator('.sheet-remarks');
const sound = () => page.getByText('No problems found.').waitFor();

async function typeIn(row, column, text) {
  await press(cell(row, column));
  await page.keyboard.type(text);
}

function paste(text) {
  return page.locator('.sheet > input').evaluate((input, pasted) => {
    const view = input.ownerDocument.defaultView;
    const clipboardData = new view.DataTransfer();
    clipboardData.setData('text/plain', pasted);
    input.dispatchEvent(new view.ClipboardEvent('paste', { clipboardData, cancelable: true }));
  }, text);
}

test('a sheet keeps the cells that were not changed, and text stays text', () => {
  const sheet = new Sheet('Title\n a ;"b\n""c""";then d\n1;";  ;x\n');
  assert.deepEqual([sheet.get([1, 1]), sheet.get([2, 1])], ['b "c"', '"']);
  assert.deepEqual([...sheet.rowsByLine().keys()], [1, 2, 4]);
  sheet.set([2, 0], '=1;2');
  assert.equal(sheet.text, 'Title\n a ;"b\n""c""";then d\n"\'=1;2";";  ;x\n');
  assert.equal(sheet.get([2, 0]), '=1;2');
  const block = [
    ['"N/A"', '-'],
    ['=x', ''],
  ];
  assert.deepEqual(pastedCells(copiedText(block)), block);
  assert.deepEqual(pastedCells('"N/A"\t"a\r\nb"\r\n'), [['"N/A"', 'a\nb']]);
});

test('a gap has the entries of the rule that fills it, whatever its conditions are called', async (t) => {
  const names = 'Age (0..9),Bed and board,"Plan (free, plus, pro)",then Fee';
  await open(t, 'm.csv', `${names}\n-,Y,-,1\n-,N,pro,2\n!= 4,N,"free, plus",3\n`);
  await expectTexts(page.locator('.cell.gap'), ['4', 'N', 'free, plus', '?', '']);
});

test('a conflict is marked on its cells as one types, and Save acts at once', async (t) => {
  const path = await open(t, 'fares.csv', FARES);
  await typeIn(2, 1, '18..65');
  await expectTexts(marked, ['2', '18..65', 'adult', '3', '>= 65', 'senior']);
  await remarks.getByText('both apply when Age = 65').waitFor();
  await press(button('Save'));
  await until(() => readFileSync(path, 'utf8') === FARES.replace('64', '65'));
});

test('a gap is shown as the missing rule, which a click adds', async (t) => {
  await open(t, 'fares.csv', FARES);
  await typeIn(2, 1, '21..64');
  await expectTexts(page.locator('.cell.gap'), ['gap', '>= 18 and <= 20', '?', '']);
  await expectTexts(marked, ['Age (0..99)']);
  await press(page.getByRole('region', { name: 'Problems' }).getByText('no rule applies'));
  await press(button('Add this rule'));
  await cell(4, 0).getByText('4').waitFor();
  await page.keyboard.type('student');
  await sound();
  assert.match(await modelText(), /senior\n4,>= 18 and <= 20,student\n$/);
});

test('rules may be columns, and an entry that cannot be read stays, marked', async (t) => {
  await open(t, 'post.csv', readFileSync(new URL('../../examples/postage.csv', import.meta.url)));
  await typeIn(2, 2, '>= 2');
  await expectTexts(marked, [
    'R1',
    'R2',
    'home',
    'home',
    '<= 2',
    '>= 2',
    'N',
    'N',
    'letter',
    'parcel',
  ]);
  await page.keyboard.type(', < 9');
  await expectTexts(marked, ['>= 2, < 9']);
  await page.keyboard.press('Escape');
  await sound();
});

test('marks find their cells past a title and a margin, and from right to left', async (t) => {
  const rows = ['Fares', '', ',then Fare,Age (0..99),Rule', ',child,<= 18,1', ',adult,>= 18,2'];
  await open(t, 'fares.csv', rows.join('\n'));
  await expectTexts(marked, ['child', '<= 18', '1', 'adult', '>= 18', '2']);
});

test('cells from a spreadsheet are pasted as one step, over the whole table or into it', async (t) => {
  await open(t);
  await press(button('Decision table'));
  await press(cell(1, 1));
  await page.keyboard.press('Control+a');
  await paste('Plan\tthen Fee\r\nfree, trial\t0\r\n');
  await press(cell(2, 0));
  await paste('plus\t5\r\npro\t9\r\n');
  await cell(3, 1).getByText('9').waitFor();
  assert.equal(await modelText(), 'Plan,then Fee\n"free, trial",0\nplus,5\npro,9\n');
  await press(button('Undo'));
  await until(async () => (await modelText()) === 'Plan,then Fee\n"free, trial",0\n');
});

test('rules and columns are added, moved and deleted', async (t) => {
  await open(t, 'fares.csv', FARES);
  await press(button('Add action'));
  await page.getByLabel('Row 1, column 4').waitFor();
  await page.keyboard.type('Seat\nX');
  await press(button('Move the rule later'));
  await cell(2, 3).getByText('X').waitFor();
  await press(cell(3, 2));
  await press(button('Delete column'));
  await cell(0, 2).getByText('then Seat').waitFor();
  await press(cell(1, 1));
  await doublePress(button('Delete row'));
  await cell(1, 1).getByText('< 18').waitFor();
  assert.equal(await modelText(), 'Rule,Age (0..99),then Seat\n1,< 18,X\n2,>= 65,\n');
});

test('of a thousand rules only those in view are drawn, and a finding leads to its cell', async (t) => {
  const rules = Array.from({ length: 1000 }, (_, n) => `${n + 1},${10 * n}..${10 * n + 9},${n}\n`);
  rules[900] = '901,8999..9009,900\n';
  await open(t, 'bands.csv', `Rule,Score (0..9999),then Band\n${rules.join('')}`);
  await press(page.getByRole('region', { name: 'Problems' }).getByText('both apply'));
  await cell(901, 1).waitFor();
  assert.ok((await page.locator('.cell').count()) < 400);
  await page.keyboard.type('9000..9009');
  await sound();
});
