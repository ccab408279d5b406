// The suite and the other results: they show what is so, and a suite outlasts its model's changes.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { withFields } from '../page/base/flags.js';
import {
  button,
  download,
  expectTexts,
  field,
  open,
  openFile,
  page,
  press,
  showTab,
  summary,
} from './page.js';
import { casemill, scratchFolder, serve, stateFolder, until } from './support.js';

const examples = new URL('../../examples/', import.meta.url);
const example = (name) => readFileSync(new URL(name, examples), 'utf8');
const openExample = (t, name) => open(t, name, example(name));
const problems = page.getByRole('region', { name: 'Problems' });
const rows = () => page.locator('.suite tbody tr');
const badges = page.locator('.promise .badge');

function fileWith(t, name, content) {
  const path = join(scratchFolder(t), name);
  writeFileSync(path, content);
  return path;
}

async function retype(change) {
  await showTab('Text');
  const text = field('The model’s text');
  await text.fill(change(await text.inputValue()));
}

async function setOptions(values) {
  await press(page.getByRole('button', { name: /^Options/ }));
  for (const [label, value] of Object.entries(values)) {
    await field(label).fill(value);
    await page.keyboard.press('Enter');
  }
}

const tableRow = (head) =>
  page
    .locator('.decisions tr')
    .filter({ has: page.getByText(head, { exact: true }) })
    .locator('td');

test('last week’s suite keeps its ids, and what a change adds, corrects and drops is named', async (t) => {
  await open(t, 'shop.pict', 'OS: Linux, Mac\nPay: card, cash\n');
  await summary('4 tests');
  await openFile(
    fileWith(t, 'old.csv', 'id,OS,Pay\n7,Mac,cash\n3,Linux,card\n9,Mac,card\n4,Linux,cash\n'),
  );
  await expectTexts(rows(), ['7Maccash', '3Linuxcard', '9Maccard', '4Linuxcash']);
  await retype(
    () => 'OS: Linux, Mac, BSD\nPay: card, cash\nIF [OS] = "Mac" THEN [Pay] = "card";\n',
  );
  await expectTexts(badges, ['3 kept', '2 added', '1 dropped']);
  await expectTexts(rows().locator('th'), ['3', '9', '4', '10Added', '11Added']);

  await showTab('Changes');
  await expectTexts(page.getByRole('table', { name: 'Dropped' }).locator('th'), ['7']);
  await page.getByText('Combinations lost: 1. Gained: 2.').waitFor();
  await press(button('Show test 11'));
  await expectTexts(page.locator('.suite tr:focus th'), ['11Added']);

  await press(button('Accept the changes'));
  await expectTexts(badges, ['5 kept']);
  await page.reload();
  await press(button('Export'));
  assert.match(readFileSync(await download(t, 'csv'), 'utf8'), /^id,OS,Pay\r?\n3,Linux,card/);
});

test('a kept file’s own columns stay with their tests, through changes and exports', async (t) => {
  await open(t, 'm.pict', 'OS: Linux, Mac\n');
  await summary('2 tests');
  await openFile(fileWith(t, 'old.csv', 'Owner,ID,OS\n"Ops, night",7,Mac\n=web,3,Linux\n'));
  await retype(() => 'OS: Linux, Mac, BSD\n');
  await press(button('Accept the changes'));
  await expectTexts(badges, ['3 kept']);
  await press(button('Export'));
  assert.equal(
    readFileSync(await download(t, 'csv'), 'utf8'),
    '\uFEFFid,OS,Owner\n7,Mac,"Ops, night"\n3,Linux,\'=web\n8,BSD,\n',
  );
  await page.getByText('not saved').waitFor();
  await press(button('Export'));
  await press(page.getByText('jsonl', { exact: true }));
  await page.getByRole('dialog').getByText('such as “Owner”').waitFor();
});

test('kept tests are not left unasked, and are recovered and saved with the model', async (t) => {
  const path = await open(t, 'm.pict', 'OS: Linux, Mac\n');
  await field('Strategy').selectOption('full');
  await press(button('Keep these tests'));
  await press(button('Stop keeping'));
  await press(button('Cancel', page.getByRole('dialog')));
  await press(button('New'));
  await press(button('Blank spec'));
  await page.getByText('The kept tests are in no file yet.').waitFor();
  await until(() =>
    readdirSync(stateFolder(t), { recursive: true }).some((name) => name.endsWith('.json')),
  );

  await page.goto((await serve(t, path)).address);
  await press(button('Recover them'));
  await expectTexts(badges, ['2 kept']);
  assert.equal(await field('Strategy').inputValue(), 'full');
  const saved = page.waitForEvent('download');
  await press(button('Save'));
  assert.equal(readFileSync(await (await saved).path(), 'utf8'), 'id,OS\n1,Linux\n2,Mac\n');
  await page.getByText('not saved').waitFor({ state: 'detached' });
});

test('every kept test that a rule’s change corrects is listed, with what diff says', async (t) => {
  await open(t, 'm.ceg', 'cause a, b, c, d, e, f\neffect go\nR-1: if a then go\n');
  await field('Strategy').selectOption('full');
  await summary('64 tests');
  await press(button('Keep these tests'));
  await expectTexts(badges, ['64 kept']);
  await retype((text) => text.replace('if a', 'if not a'));
  await showTab('Changes');
  await expectTexts(badges, ['64 kept', '64 corrected']);
  assert.equal(await page.getByRole('table', { name: 'Corrected' }).locator('tr').count(), 64);
  await page.getByRole('table', { name: 'go' }).getByText('by R-1').first().waitFor();
  await retype((text) => text.replace('if not a', 'if a or a and b'));
  await page.getByText('proven to behave as the saved one').waitFor();
});

test('a suite is not taken for a decision table, nor for tests of another model', async (t) => {
  await open(t, 'm.pict', 'A: 1, 2\nB: 3, 4\n');
  await summary('4 tests');
  await openFile(fileWith(t, 'other.csv', 'id,OS,Pay\n1,Mac,cash\n'));
  await page
    .getByRole('dialog')
    .getByText(/not of the open model: other\.csv, line 1/)
    .waitFor();
  await press(button('Cancel', page.getByRole('dialog')));
  await openFile(fileWith(t, 'postage.csv', example('postage.csv')));
  await page.getByRole('tab', { name: 'Decision table' }).waitFor();
});

test('XML comes back with its tests and options, and a new model’s fields are clear', async (t) => {
  await openExample(t, 'browsers.pict');
  await setOptions({ Strength: '3', Seed: '5', Limit: '10' });
  await summary('10 tests');
  const cut = problems.getByText(/“Limit” cuts the suite .* uncovered \d+ of \d+ pairs/);
  await cut.waitFor();
  await problems.getByText('left out:').first().waitFor();
  const tests = await rows().allTextContents();
  await press(button('Export'));
  const path = await download(t, 'xml');

  await press(button('New'));
  await press(page.getByText('signup.pict'));
  await until(async () => (await field('Strength').inputValue()) === '');
  await openFile(path);
  await expectTexts(badges, ['10 kept']);
  await expectTexts(rows(), tests);
  await cut.waitFor();
  for (const [label, value] of Object.entries({ Strength: '3', Seed: '5', Limit: '10' }))
    assert.equal(await field(label).inputValue(), value);

  await field('Strategy').selectOption('full');
  await problems.getByText('The suite stops at the limit of 10').waitFor();
});

test('the decision table shows ranges when merged, and comparisons before', async (t) => {
  const path = await openExample(t, 'fare.ceg');
  await showTab('Decision table');
  await showTab('4. Merged');
  await field('Method').selectOption('merge');
  const args = ['generate', path, '--strategy', 'merge', '--format', 'decision-table'];
  const printed = execFileSync(casemill, args, { encoding: 'utf8', stdio: 'pipe' });
  const ages = /^age +(.*)/m.exec(printed)[1].replaceAll('-', '–');
  await expectTexts(tableRow('age'), ages.split(/ {2,}/));

  for (const name of ['m.ceg', 'm.csv']) {
    const table = 'age (0..9),then go\n< 3,X\n>= 3,\n';
    await open(
      t,
      name,
      name === 'm.csv' ? table : 'input age: 0..9\neffect go\nif age < 3 or age > 6 then go\n',
    );
    await showTab('Decision table');
    await showTab('2. Effects set');
    await expectTexts(tableRow('age < 3'), name === 'm.csv' ? [...'01'] : [...'0101']);
    if (name === 'm.ceg') await expectTexts(tableRow('age').last(), ['∅']);
  }
});

test('pairs have one figure, also where a parameter needs none', async (t) => {
  const rest = 'B: 1, 2\nC: x, y\n';
  for (const [text, pairs] of [
    [`A @ 1: a, b, c\n${rest}`, 4],
    [`A @ 1: a, b, c\n${rest}COVER { A, B } @ 2\n`, 10],
    [`A: a, b, c\n${rest}{ A, B } @ 1\n`, 10],
  ]) {
    await open(t, 'm.pict', text);
    await showTab('Pair coverage');
    await page.getByText(`cover ${pairs} of ${pairs} pairs (100%)`).waitFor();
    await showTab('Compare');
    await page
      .locator('.contest tbody tr')
      .first()
      .getByTitle(`${pairs} of ${pairs}`)
      .first()
      .waitFor();
  }
});

test('a count of many digits is shown as a power', async (t) => {
  await open(t, 'm.pict', Array.from({ length: 12 }, (_, i) => `P${i}: 0,1,2,3,4,5,6\n`).join(''));
  await showTab('Compare');
  await expectTexts(page.getByTitle('13,841,287,201').first(), ['1.3 × 1010']);
});

test('ticks outlast an edit that leaves their tests, and Export heeds them', async (t) => {
  await open(t, 'm.pict', 'A: 1, 2\nB: 3, 4\n');
  await press(field('Tick test 2'));
  await retype((text) => `# a remark\n${text}`);
  await showTab('Changes');
  await page.getByText('proven to behave').waitFor();
  await press(button('Export'));
  assert.equal(JSON.parse(readFileSync(await download(t, 'jsonl'), 'utf8')).id, 2);
  await press(button('Export'));
  await showTab('All tests');
  assert.equal(readFileSync(await download(t, 'jsonl'), 'utf8').split('\n').length, 5);
  await showTab('Tests');
  await retype(() => 'A: 5, 6\nB: 3, 4\n');
  await page.getByText('Tick tests to save just those.').waitFor();
});

test('the graph’s strip scrolls to the chosen test', async (t) => {
  await open(t, 'm.ceg', 'cause a, b, c, d, e, f\neffect go\nif a then go\n');
  await field('Strategy').selectOption('full');
  await summary('64 tests');
  await press(rows().nth(47).locator('td').first());
  await showTab('Graph');
  await until(async () => {
    const strip = await page.locator('.numbers').boundingBox();
    const chosen = await page.getByRole('radio', { checked: true }).boundingBox();
    return chosen.x + chosen.width <= strip.x + strip.width;
  });
});

test('the trace leads from a requirement to its test, whose comparisons the graph lights', async (t) => {
  await openExample(t, 'loan.ceg');
  await showTab('Trace');
  const referred = page
    .getByRole('table', { name: 'Requirements' })
    .getByRole('row', { name: 'L-2' });
  await press(referred.getByRole('button').first());
  await page.locator('.suite tr:focus').getByText('status = refer').waitFor();
  await showTab('Graph');
  await expectTexts(page.locator('.box.cause.lit .code'), ['ltv > 80']);
  await showTab('Trace');
  await setOptions({ Limit: '1' });
  await page.getByText('no test', { exact: true }).first().waitFor();
});

test('messages name the page’s fields, and leave the user’s text alone', () => {
  for (const [text, shown, kind] of [
    ['lower --max-length, or set a --limit', 'lower “Longest test”, or set a “Limit”'],
    ['use --strategy mcdc', 'use the strategy mcdc'],
    ["--start names '--seed', which", "“Start” names '--seed', which"],
    ['left out: flag = --limit', 'left out: flag = --limit', 'left-out'],
    [
      'mend them, or add --allow conflict',
      'mend them, or add the option “Leave conflicts untested”',
    ],
    ['raise it with --memory', 'raise it with --memory (on the command line)'],
  ])
    assert.equal(withFields(text, kind), shown);
});

test('GraphWalker’s examples are converted, once the user lets go what .fsm cannot hold', async (t) => {
  for (const name of ['webshop.json', 'kettle.graphml']) {
    await openExample(t, name);
    await showTab('Lists');
    await press(button('Convert to .fsm'));
    for (const loss of [/requirement tags/, /ids/])
      await press(button('Convert', page.getByRole('dialog').filter({ hasText: loss })));
    await page
      .locator('header')
      .getByText(/\.fsm$/)
      .waitFor();
  }
});

// With SCREENSHOTS=FOLDER, each view is saved there to be looked at.
test('every view of every example shows a result', async (t) => {
  const folder = process.env.SCREENSHOTS;
  if (folder) mkdirSync(folder, { recursive: true });
  const results = page.getByRole('region', { name: 'Results' });
  for (const name of readdirSync(examples).filter((each) => each.includes('.'))) {
    await openExample(t, name);
    await page.locator('.summary b').getByText(/^\d/).waitFor();
    const views = await results.locator('.tabs [role=tab]').allTextContents();
    const steps = ['1. Initial', '2. Effects set', '4. Merged'];
    for (const view of views.flatMap((each) =>
      each === 'Decision table' ? [each, ...steps] : each,
    )) {
      const { x, y } = await results.locator(`[role=tab][data-key="${view}"]`).boundingBox();
      await page.mouse.click(x + 9, y + 9, { delay: 100 });
      await results.locator(`[data-key="${view}"][aria-selected=true]`).waitFor();
      await results.locator('.view [aria-busy=true]').waitFor({ state: 'detached' });
      assert.deepEqual(await results.locator('.notice').allTextContents(), [], `${name}, ${view}`);
      if (folder) await page.screenshot({ path: join(folder, `${name} ${view}.png`) });
    }
  }
});

test('what is attached to a job must lie within the request, and names no file', async (t) => {
  const { address } = await serve(t);
  const answer = async (attached, body) => {
    const header = JSON.stringify({ action: 'generate', name: 'm.pict', attached: [attached] });
    const headers = { Origin: new URL(address).origin };
    return (
      await fetch(`${address}job`, { method: 'POST', headers, body: `${header}\n${body}` })
    ).text();
  };
  const model = 'A: 1, 2\n';
  for (const wrong of [{ size: 99 }, { size: -1 }, { role: 'data-from' }])
    assert.match(await answer({ role: 'kept', name: 'a', size: 0, ...wrong }, model), /malformed/);
  const name = fileWith(t, 'real.csv', 'id,A\n77,1\n');
  const kept = await answer({ role: 'kept', name, size: 10 }, `id,A\n55,2\n${model}`);
  assert.match(kept, /"last old id":"55"/);
});
