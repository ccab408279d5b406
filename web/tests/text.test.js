// The parts of the page that need no browser.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { test } from 'node:test';
import { chinese } from '../page/base/chinese.js';
import { classifier } from '../page/text/colours.js';
import { carryIds } from '../page/text/identity.js';
import { placesOf, renameAt } from '../page/text/references.js';
import { Lines } from '../page/text/statements.js';
import { serve } from './support.js';

test('a changed statement keeps its indent and its comment', () => {
  const lines = new Lines('# top\n  a -> b: "#1"  # why\n', ['ccccc', '          tttt  ccccc']);
  assert.equal(
    lines.apply(lines.replace({ line: 2 }, 'a -> c: go')),
    '# top\n  a -> c: go  # why\n',
  );
});

test('a comment never becomes part of a description', () => {
  const lines = new Lines('cause a # why\nC[1]: starts with #\n', ['kkkkk   ccccc', 'llll']);
  const text = lines.apply(
    lines.replace({ line: 1 }, 'cause a: text', true),
    lines.replace({ line: 2 }, 'C[1]: other', true),
  );
  assert.equal(text, '# why\ncause a: text\nC[1]: other\n');
});

test('a constraint goes without its neighbour or the comments inside it', () => {
  const lines = new Lines('[😀] = 1; IF [A] = 1\n# why\nTHEN [B] = 2;\n[B] = 3;\n');
  const second = { line: 1, column: 10, endLine: 3, endColumn: 14 };
  assert.equal(lines.apply(lines.remove(second)), '[😀] = 1; \n# why\n\n[B] = 3;\n');
  const last = { line: 4, column: 1, endLine: 4, endColumn: 9 };
  assert.equal(lines.apply(lines.remove(last)), lines.text.replace('[B] = 3;\n', ''));
});

test('a new statement goes with its group, or where that group belongs', () => {
  const lines = new Lines('# title\n\n# about e\neffect e');
  const groups = [[], [{ line: 4 }], []];
  const insert = (index) => lines.apply(lines.insert(groups, groups[index], 'new'));
  assert.equal(insert(0), '# title\n\nnew\n\n# about e\neffect e');
  assert.equal(insert(1), `${lines.text}\nnew`);
  assert.equal(insert(2), `${lines.text}\n\nnew`);
});

test('renaming changes the places that the outline gives', () => {
  const lines = new Lines('cause E: E\neffect x\nE(e, x) # E\ntest 𝐄: not "E"\n');
  const uses = JSON.parse('{"E": [[3, 3, 4], [4, 13, 16]]}');
  assert.equal(
    lines.apply(...renameAt(lines, placesOf(uses, { name: 'E', line: 1 }), () => '"new one"')),
    'cause E: E\neffect x\nE("new one", x) # E\ntest 𝐄: not "new one"\n',
  );
});

test('an item keeps its id when it moves, changes, or comes back', () => {
  let roll = { signatures: [], ids: [] };
  const idsOf = (text) => (roll = carryIds(roll, [...text])).ids.join();
  assert.equal(idsOf('abca'), 'a,b,c,a (2)');
  assert.equal(idsOf('xbca'), 'a,b,c,a (2)');
  assert.equal(idsOf('xca'), 'a,c,a (2)');
  assert.equal(idsOf('cbxa'), 'c,b,a,a (2)');
});

test('a statement of several lines is replaced whole, and keeps its comments', () => {
  const lines = new Lines('if a and # first\n  b then x # second\nrequire a\n', [
    'kk   kkk ccccccc',
    '    kkkk   cccccccc',
  ]);
  assert.equal(
    lines.apply(lines.replace({ line: 1, lastLine: 2 }, 'if b then x')),
    '# first\nif b then x # second\nrequire a\n',
  );
});

test('a line keeps its colours when it moves, and where it is not being changed', () => {
  const classesOf = classifier('cause a\nif a then e # x', ['kkkkk', 'kk   kkkk   ccc']);
  assert.equal(classesOf('cause a', 5), 'kkkkk');
  assert.equal(classesOf('if a or then e # x', 1), 'kk      kkkk   ccc');
  assert.equal(classesOf('if a then e # xyz', 1), 'kk   kkkk   ccccc');
});

test('every sentence, strategy and format has its Chinese', async (t) => {
  const folder = new URL('../page/', import.meta.url);
  const sentences = readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith('.js'))
    .flatMap((name) => [
      ...readFileSync(new URL(name, folder), 'utf8').matchAll(/\bt\(\s*'([^']*)'/g),
    ])
    .map((match) => match[1]);
  const catalog = await (await fetch(`${(await serve(t)).address}catalog`)).json();
  const keys = [
    ...sentences,
    ...catalog.strategies.map(({ name, kinds }) => `${kinds[0]}:${name}`),
    ...catalog.suiteFormats.map(({ name }) => `suite:${name}`),
    ...catalog.modelFormats.filter(({ readOnly }) => !readOnly).map(({ name }) => `model:${name}`),
  ];
  assert.ok(sentences.length > 100);
  assert.deepEqual(
    keys.filter((key) => !chinese[key]),
    [],
  );
});
