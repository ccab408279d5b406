// Starting the workbench, and a browser on it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

const built = fileURLToPath(new URL('../../build/casemill', import.meta.url));
export const casemill = resolve(process.env.CASEMILL ?? built);

const belongings = new WeakMap();

/** One hook ends them all: servers first, so that nothing writes to a folder that has gone. */
function belongingsOf(test) {
  if (!belongings.has(test)) {
    const own = { stops: [], folders: [] };
    belongings.set(test, own);
    test.after(async () => {
      await Promise.all(own.stops.map((stop) => stop()));
      for (const folder of own.folders) rmSync(folder, { recursive: true });
    });
  }
  return belongings.get(test);
}

/** A folder that goes when the test ends. */
export function scratchFolder(test) {
  const folder = mkdtempSync(join(tmpdir(), 'casemill-web-'));
  belongingsOf(test).folders.push(folder);
  return folder;
}

/** Where the servers of one test keep unsaved work. */
export const stateFolder = (test) => (belongingsOf(test).state ??= scratchFolder(test));

/** Runs `casemill serve` until the test ends. */
export async function serve(test, ...args) {
  const env = { ...process.env, XDG_STATE_HOME: stateFolder(test) };
  const server = spawn(casemill, ['serve', ...args], { env, stdio: ['ignore', 'pipe', 'ignore'] });
  const ended = once(server, 'exit');
  const stop = () => server.kill() && ended;
  belongingsOf(test).stops.push(stop);
  for await (const address of createInterface(server.stdout))
    return { address, pid: server.pid, stop };
  throw new Error('casemill serve printed no address');
}

export function launchBrowser() {
  const executablePath = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find(existsSync);
  if (!executablePath) throw new Error('these tests need chromium on the PATH');
  const args = ['--disable-gpu', '--disable-background-networking', '--disable-component-update'];
  return chromium.launch({ executablePath, args });
}

/** Waits until `condition` holds. */
export async function until(condition) {
  for (const deadline = Date.now() + 20_000; !(await condition());) {
    if (Date.now() > deadline) throw new Error(`this never held: ${condition}`);
    await new Promise((wake) => setTimeout(wake, 25));
  }
}

/** A parameter model whose `full` suite no test could wait for. */
export const SWITCHES = Array.from({ length: 50 }, (_, index) => `P${index}: 0, 1\n`).join('');
