// One browser page for a file of tests, and what a person does on it.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { launchBrowser, scratchFolder, serve, until } from './support.js';

const browser = await launchBrowser();
after(() => browser.close());
const context = await browser.newContext({ viewport: { width: 1366, height: 768 }, locale: 'en' });
context.setDefaultTimeout(20_000);
export const page = await context.newPage();
const faults = [];
page.on('pageerror', (error) => faults.push(error));
page.on('dialog', (dialog) => dialog.accept());
// Catching the chooser takes a moment to set up, which a key press would not wait for.
page.on('filechooser', () => {});

// With LAG=MILLISECONDS, each answer is up to that late. No test may depend on their timing.
if (process.env.LAG)
  await context.route(/\/(job|file|draft)$/, async (route) => {
    await setTimeout(Math.random() * Number(process.env.LAG));
    await route.fallback();
  });

/** Does something while the server answers nothing. */
export async function unanswered(act) {
  let answer;
  const due = new Promise((resolve) => (answer = resolve));
  await page.route('**/job', (route) => due.then(() => route.fallback()));
  await act().finally(answer);
  await page.unrouteAll({ behavior: 'wait' });
}

/** Waits until every change that was asked for has been made or refused. */
export const settled = () => page.locator('.pane[aria-busy=false]').waitFor();

/** Opens the page, on a file with this name and content if they are given. */
export async function open(t, name, content) {
  const path = name && join(scratchFolder(t), name);
  if (path) writeFileSync(path, content);
  await page.goto((await serve(t, ...(path ? [path] : []))).address);
  t.after(() => assert.deepEqual(faults.splice(0), []));
  return path;
}

/** Clicks as a person does: the page has time to change between the press and the release. */
export const press = (locator) => locator.click({ delay: 100 });
export const doublePress = (locator) => locator.dblclick({ delay: 100 });

export const button = (name, within = page) => within.getByRole('button', { name, exact: true });
export const field = (name) => page.getByLabel(name, { exact: true });
export const showTab = (name) => press(page.getByRole('tab', { name, exact: true }));
export const summary = (text) =>
  page.locator('.summary b').getByText(text, { exact: true }).waitFor();

/** Waits for the elements' texts to be these. */
export async function expectTexts(locator, expected) {
  const matches = async () =>
    JSON.stringify(await locator.allTextContents()) === JSON.stringify(expected);
  await until(matches).catch(async () =>
    assert.deepEqual(await locator.allTextContents(), expected),
  );
}

export async function modelText() {
  await showTab('Text');
  await settled();
  return field('The model’s text').inputValue();
}

/** Fills in the open form, and presses Enter. */
export async function submit(values) {
  for (const [label, value] of Object.entries(values))
    await page.locator('.form').getByLabel(label, { exact: true }).fill(value);
  await page.keyboard.press('Enter');
}

export async function addAll(title, adder, entries) {
  await press(button(adder));
  for (const [index, values] of entries.entries()) {
    await submit(values);
    await page
      .getByRole('region', { name: title, exact: true })
      .locator('.row')
      .nth(index)
      .waitFor();
  }
}

export async function download(t, format, list = 'The suite') {
  const started = page.waitForEvent('download');
  await press(page.getByRole('region', { name: list }).getByText(format, { exact: true }));
  const path = join(scratchFolder(t), (await started).suggestedFilename());
  await (await started).saveAs(path);
  return path;
}

export async function openFile(path) {
  const chooser = page.waitForEvent('filechooser');
  await page.keyboard.press('Control+o');
  await (await chooser).setFiles(path);
}
