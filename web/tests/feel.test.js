// The results that casemill expects of DMN tables, against feelin, a FEEL interpreter that shares
// nothing with it. feelin judges each cell; the hit policies are written out here.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { evaluate, unaryTest } from 'feelin';
import { casemill, scratchFolder } from './support.js';

const TABLES = Number(process.env.FEEL_TABLES ?? 6);
const TIERS = ['gold', 'silver', 'tin "x"'];
const RANKS = [30, 10, 40, 20];
const TYPES = { x: 'number', n: 'integer', tier: 'string', ok: 'boolean', day: 'date' };

/** Picks one of its arguments, by Park and Miller's generator. */
function picker(seed) {
  let state = seed * 7919 + 1;
  return (...items) => items[(state = (state * 48271) % 2147483647) % items.length];
}

// Constants are halves and quarters, which feelin's binary numbers hold exactly.
function randomCells(pick) {
  const number = () => pick('-2.5', '0', '1', '2.25', '4', '10');
  const date = () => `date("${pick('2023-12-31', '2024-02-29', '2024-03-01')}")`;
  const tier = () => JSON.stringify(pick(...TIERS));
  const order = () => pick('<', '<=', '>', '>=');
  const range = (low, high) => `${pick('[', '(', ']')}${low}..${high}${pick(']', ')', '[')}`;
  const numeric = () =>
    pick(`${order()} ${number()}`, number(), range(pick(-2.5, 0, 1), pick(2.25, 4, 10)));
  const negated = (tests) => pick(tests, tests, `not(${tests})`);
  const constant = {
    number: () => negated(pick(numeric(), `${numeric()}, ${numeric()}`)),
    string: () => negated(pick(tier(), `${tier()}, ${tier()}`)),
    boolean: () => pick('true', 'false'),
    date: () => negated(pick(`${order()} ${date()}`, date())),
  };
  const computed = {
    ...constant,
    number: () => pick(constant.number(), `${order()} n`, `? ${order()} n + 1 and ? != 4`),
  };
  return { constant, computed };
}

/** Every other table has only constants, as those have a path of their own. */
function randomTable(seed, policy) {
  const pick = picker(seed);
  const plain = seed % 2 === 0;
  const cells = randomCells(pick)[plain ? 'constant' : 'computed'];
  const columns = [
    ['number', plain ? 'x' : pick('x - 2 * n', 'max(x, n)', 'if ok then x else -x', 'abs(x) / 4')],
    ['number', 'n'],
    ['string', 'tier'],
    pick(['date', 'day'], ['boolean', plain ? 'ok' : 'ok or x between 0 and 4']),
  ];
  const ranked = /PRIORITY|OUTPUT/.test(policy);
  const output = () => (plain || ranked ? pick(...RANKS) : pick(...RANKS, 'n * 2', 'floor(x)'));
  const rules = Array.from({ length: pick(3, 4, 6) }, () => ({
    entries: columns.map(([type]) => pick('-', cells[type](), cells[type]())),
    output: String(output()),
  }));
  return { columns, rules, ranked, fallback: pick(null, 20) };
}

function tableXml({ columns, rules, ranked, fallback }, policy, aggregation) {
  const box = (tag, feel) => `<${tag}><text><![CDATA[${feel}]]></text></${tag}>`;
  return [
    '<definitions>',
    ...Object.entries(TYPES).map(
      ([name, type]) =>
        `<inputData name="${name}"><variable name="${name}" typeRef="${type}"/></inputData>`,
    ),
    `<decision name="r"><decisionTable hitPolicy="${policy}" aggregation="${aggregation}">`,
    ...columns.map(([, feel]) => `<input>${box('inputExpression', feel)}</input>`),
    `<output>${ranked ? box('outputValues', RANKS.join()) : ''}`,
    `${fallback === null ? '' : box('defaultOutputEntry', fallback)}</output>`,
    ...rules.map(
      ({ entries, output }) =>
        `<rule>${entries.map((entry) => box('inputEntry', entry)).join('')}` +
        `${box('outputEntry', output)}</rule>`,
    ),
    '</decisionTable></decision></definitions>',
  ].join('\n');
}

/** What feelin makes of the table; undefined for a conflict. */
function decide({ columns, rules, fallback }, policy, aggregation, causes) {
  const context = { ...causes, day: causes.day && evaluate(`date("${causes.day}")`).value };
  const subjects = columns.map(([, feel]) => evaluate(feel, context).value);
  const matches = (entry, column) =>
    unaryTest(entry, { ...context, '?': subjects[column] }).value === true;
  const hits = rules
    .filter(({ entries }) => entries.every(matches))
    .map(({ output }) => evaluate(output, context).value);
  const byRank = [...hits].sort((a, b) => RANKS.indexOf(a) - RANKS.indexOf(b));
  const isList = /COLLECT|ORDER/.test(policy) && !aggregation;
  if (hits.length === 0) return isList && fallback !== null ? [fallback] : fallback;
  if (aggregation) return evaluate(`${aggregation.toLowerCase()}(hits)`, { hits }).value;
  if (isList) return policy === 'OUTPUT ORDER' ? byRank : hits;
  if (policy === 'UNIQUE') return hits.length === 1 ? hits[0] : undefined;
  if (policy === 'ANY') return hits.every((hit) => hit === hits[0]) ? hits[0] : undefined;
  return policy === 'FIRST' ? hits[0] : byRank[0];
}

function run(...args) {
  const options = { encoding: 'utf8', stdio: 'pipe' };
  return execFileSync(casemill, [...args, '--allow', 'conflict', '--format', 'jsonl'], options)
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** Values that no suite of casemill's would have, too. */
function randomCauses(pick) {
  return {
    x: pick(-2.5, 0, 0.125, 2.25, 4, 4.0625, 1e6),
    n: pick(-3, 0, 1, 4, 10, 5000),
    tier: pick(...TIERS, 'unheard of'),
    ok: pick(true, false),
    day: pick('1801-01-01', '2023-12-31', '2024-02-29', '2024-03-01'),
  };
}

const POLICIES = [
  ...['UNIQUE', 'ANY', 'FIRST', 'PRIORITY', 'RULE ORDER', 'OUTPUT ORDER'].map((name) => [name, '']),
  ...['', 'SUM', 'MIN', 'MAX', 'COUNT'].map((aggregation) => ['COLLECT', aggregation]),
];

for (const [index, [policy, aggregation]] of POLICIES.entries())
  test(`expected results agree with feelin under ${policy} ${aggregation}`, (t) => {
    const folder = scratchFolder(t);
    const [model, inputs] = [join(folder, 'table.dmn'), join(folder, 'inputs.jsonl')];
    for (let seed = index * TABLES; seed < (index + 1) * TABLES; seed++) {
      const table = randomTable(seed, policy);
      const xml = tableXml(table, policy, aggregation);
      const expect = (causes) => decide(table, policy, aggregation, causes);
      const pick = picker(seed);
      const others = Array.from({ length: 20 }, () => randomCauses(pick)).filter(
        (causes) => expect(causes) !== undefined,
      );
      if (others.length === 0) continue;
      writeFileSync(model, xml);
      writeFileSync(inputs, others.map((causes) => `${JSON.stringify({ causes })}\n`).join(''));
      const tests = [...run('generate', model), ...run('evaluate', model, inputs)];
      assert.ok(tests.length > others.length);
      for (const { causes, effects } of tests)
        assert.equal(
          JSON.stringify(effects.r),
          JSON.stringify(expect(causes)),
          `${JSON.stringify({ causes, effects })} in\n${xml}`,
        );
    }
  });
