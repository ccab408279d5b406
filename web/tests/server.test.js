// The server's guards, limits and saving, tried on a server that each test starts.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { SWITCHES, casemill, scratchFolder, serve, until } from './support.js';

const MODEL = 'A: 1, 2\nB: x, y, z\n';

function begin(address, path, { method = 'GET', headers, body } = {}) {
  const { origin, port, pathname } = new URL(address);
  const all = Object.entries({ Origin: origin, ...headers }).filter(([, value]) => value);
  const target = { host: '127.0.0.1', port, path: path.startsWith('/') ? path : pathname + path };
  return request({ ...target, method, headers: Object.fromEntries(all), agent: false }).end(body);
}

async function send(...details) {
  const [response] = await once(begin(...details), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

const jobOf = (header, model = MODEL) => ({
  method: 'POST',
  body: `${JSON.stringify({ action: 'generate', name: 'model.pict', ...header })}\n${model}`,
});

const rowsFrom = (skip) =>
  jobOf({ options: { strategy: 'full', format: 'jsonl' }, window: { skip, take: 2 } }, SWITCHES);
const longJob = rowsFrom(10 ** 14);

/** The processes that the server has started. */
function workersOf(pid) {
  return fs.readdirSync('/proc').filter((entry) => {
    try {
      return fs.readFileSync(`/proc/${entry}/status`, 'utf8').includes(`\nPPid:\t${pid}\n`);
    } catch {
      return false;
    }
  });
}

test('the server listens on loopback alone, with a new token each time', async (t) => {
  const [first, second] = [new URL((await serve(t)).address), new URL((await serve(t)).address)];
  assert.match(first.pathname, /^\/[0-9a-f]{32}\/$/);
  assert.notEqual(first.pathname, second.pathname);
  const port = Number(first.port).toString(16).toUpperCase().padStart(4, '0');
  const listening = fs
    .readFileSync('/proc/net/tcp', 'utf8')
    .match(new RegExp(`\\w+:${port}(?= 0+:0000 0A)`, 'g'));
  assert.deepEqual(listening, [`0100007F:${port}`]);
});

test('a request needs the token, and this server as its Host and Origin', async (t) => {
  const { address } = await serve(t);
  const { port } = new URL(address);
  const statusOf = async (...details) => (await send(address, ...details)).status;
  assert.equal(await statusOf(''), 200);
  assert.equal(await statusOf('', { headers: { Host: `localhost:${port}`, Origin: null } }), 200);
  assert.equal(await statusOf('job', jobOf({})), 200);
  for (const path of ['/', '/main.js', `/${'0'.repeat(32)}/catalog`])
    assert.equal(await statusOf(path), 403);
  assert.equal(await statusOf('catalog', { headers: { Host: `other.invalid:${port}` } }), 403);
  for (const Origin of ['http://other.invalid', `http://127.0.0.1:${port}0`, 'null', null])
    assert.equal(await statusOf('job', { ...jobOf({}), headers: { Origin } }), 403);
});

test('only the page is served, and it may load nothing from elsewhere', async (t) => {
  const { address } = await serve(t);
  assert.match((await send(address, '')).headers['content-security-policy'], /default-src 'none'/);
  for (const path of ['../CMakeLists.txt', 'base/../main.js', 'file'])
    assert.equal((await send(address, path)).status, 404);
  assert.equal((await send(address, 'file', { method: 'PUT', body: 'x' })).status, 405);
});

test('no request can name a file or a command', async (t) => {
  const { address } = await serve(t);
  const path = join(scratchFolder(t), 'other.pict');
  fs.writeFileSync(path, 'Unseen: 1, 2\n');
  for (const option of ['keep', 'suite', 'data-from', 'junit', 'html', 'memory', 'threads'])
    assert.match(
      (await send(address, 'job', jobOf({ options: { [option]: path } }))).body,
      /does not offer/,
    );
  for (const action of ['run', 'scaffold', 'coverage'])
    assert.match((await send(address, 'job', jobOf({ action }))).body, /no known action/);
  assert.doesNotMatch((await send(address, 'job', jobOf({ name: path }))).body, /Unseen/);
});

test('a bad request leaves the server up', async (t) => {
  const { address } = await serve(t);
  const drawing = '{"nodes": [], "edges": [{"from": -1, "to": 7}], "gap": 9}';
  const bad = [
    { method: 'POST' },
    { method: 'POST', body: '[[[\n' },
    jobOf({ window: { skip: -1, take: 1 } }),
    jobOf({}, '\0\xff'),
    jobOf({ action: 'layout' }, drawing),
    jobOf({ action: 'pairs', name: 'model.fsm' }, 'entry a\na -> a: go\n'),
  ];
  for (const job of bad) assert.match((await send(address, 'job', job)).body, /"status":"invalid"/);
  const huge = { method: 'POST', headers: { 'Content-Length': 9 << 20 } };
  assert.equal((await send(address, 'job', huge)).status, 413);
  assert.match((await send(address, 'job', jobOf({}))).body, /"status":"ok"/);
});

test('a window holds just its lines of a suite too large to send', async (t) => {
  const { address } = await serve(t);
  const lines = (await send(address, 'job', rowsFrom(5000))).body.trim().split('\n');
  const [ending, ...tests] = lines.slice(-3).map((line) => JSON.parse(line));
  assert.equal(ending.cut, true);
  assert.deepEqual(
    tests.map(({ id }) => id),
    [5001, 5002],
  );
});

test('the map of pairs counts as `compare` does', async (t) => {
  const { address } = await serve(t);
  const model =
    'A: ~0, 1, 2 | two\nB: x, y, z\nC: on, off WHEN [B] = "x"\n$R: p, q\nIF [A] = 1 THEN [B] <> "y";\n';
  const resultOf = async (action, options) => {
    const { body } = await send(address, 'job', jobOf({ action, options }, model));
    return JSON.parse(body.replace(/^[^]*"status":"ok".*\n/, ''));
  };
  const { strategies } = await resultOf('compare', { format: 'json' });
  assert.ok(strategies.length > 1);
  for (const { name, measures } of strategies) {
    const marks = (await resultOf('pairs', { strategy: name })).first.flat();
    const { covered, total } = measures.find((measure) => measure.name === 'pairs');
    assert.deepEqual(
      [marks.filter((n) => n > 0).length, marks.filter(Boolean).length],
      [covered, total],
    );
  }
});

test('every suite format that the menus offer can be exported', async (t) => {
  const { address } = await serve(t);
  const { suiteFormats, examples } = JSON.parse((await send(address, 'catalog')).body);
  const paths = { spec: 'door.ceg', params: 'browsers.pict', machine: 'checkout.fsm' };
  for (const { name: format, kinds } of suiteFormats)
    for (const name of kinds.map((kind) => paths[kind])) {
      const job = jobOf(
        { name, options: { format } },
        examples.find(({ path }) => path === name).text,
      );
      assert.match(
        (await send(address, 'job', job)).body,
        /"status":"ok".*"size":[1-9]/,
        `${name} as ${format}`,
      );
    }
});

test('closing the connection ends the job', async (t) => {
  const { address, pid } = await serve(t);
  const pending = begin(address, 'job', longJob).on('error', () => {});
  await until(() => workersOf(pid).length === 1);
  pending.destroy();
  await until(() => workersOf(pid).length === 0);
});

test('a job that dies or runs out of time is reported, and the next one runs', async (t) => {
  const { address, pid } = await serve(t);
  for (const [signal, status] of [
    ['SIGKILL', 'crashed'],
    ['SIGALRM', 'late'],
  ]) {
    const answer = send(address, 'job', longJob);
    await until(() => workersOf(pid).length === 1);
    process.kill(Number(workersOf(pid)[0]), signal);
    assert.match((await answer).body, new RegExp(`"status":"${status}"}\n$`));
  }
  assert.match((await send(address, 'job', jobOf({}))).body, /"status":"ok"/);
});

test('stopping the server ends its jobs', async (t) => {
  const { address, pid, stop } = await serve(t);
  send(address, 'job', longJob).catch(() => {});
  await until(() => workersOf(pid).length === 1);
  const [worker] = workersOf(pid);
  assert.deepEqual(await stop(), [0, null]);
  assert.equal(fs.existsSync(`/proc/${worker}`), false);
});

test('a save replaces only the version that it names, and keeps the mode', async (t) => {
  const folder = scratchFolder(t);
  const path = join(folder, 'model.pict');
  fs.writeFileSync(path, MODEL, { mode: 0o600 });
  const { address } = await serve(t, path);
  const put = (version, body) =>
    send(address, 'file', { method: 'PUT', headers: { 'If-Match': version }, body });
  const opened = await send(address, 'file');
  assert.equal(opened.body, MODEL);
  assert.equal((await put(null, 'A: 0\n')).status, 428);
  const saved = await put(opened.headers.etag, 'A: 3\n');
  assert.equal(fs.readFileSync(path, 'utf8'), 'A: 3\n');
  assert.equal(fs.statSync(path).mode & 0o777, 0o600);

  fs.writeFileSync(path, 'A: 4\n');
  assert.equal((await put(saved.headers.etag, 'A: 5\n')).status, 412);
  assert.equal(fs.readFileSync(path, 'utf8'), 'A: 4\n');
  assert.deepEqual(fs.readdirSync(folder), ['model.pict']);
});

test('a wrong command line is refused with its cause', async (t) => {
  const taken = new URL((await serve(t)).address).port;
  const refusals = [
    [[scratchFolder(t)], /regular file/],
    [['--port', 'eighty'], /--port takes a number/],
    [['--port', taken], /cannot listen/],
    [['a.ceg', 'b.ceg'], /one model/],
  ];
  for (const [args, cause] of refusals) {
    const { status, stderr } = spawnSync(casemill, ['serve', ...args], {
      encoding: 'utf8',
      timeout: 10_000,
    });
    assert.match(stderr, cause);
    assert.equal(status, 2);
  }
});
