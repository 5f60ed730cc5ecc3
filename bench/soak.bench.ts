// Works the built product for a long time, and reads what its heaps hold after a full collection.
import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { SERVER_BUNDLE } from '../src/bundles.ts';
import { agents, bash, createWorld, MULLION, until, workflow } from '../test/support/index.ts';
import { printTable, rounded } from './support/figures.ts';
import { longReply } from './support/reply.ts';
import { SIZE } from './support/sides.ts';

const MINUTES = Number(process.env.MINUTES ?? 10);
const READINGS = 5;
const NAMES = ['a', 'b', 'c', 'd', 'e'];

test('the heaps', async () => {
  const world = await createWorld();
  const folder = join(world.root, 'heaps');
  // Not the usual SIGUSR2, which execa's clean-up catches and raises a second time.
  const flags = ['--heapsnapshot-signal=SIGURG', `--diagnostic-dir=${folder}`];
  mkdirSync(folder);
  world.run(process.execPath, [...flags, SERVER_BUNDLE, world.state], { reject: false });
  await until(() => world.serverPid());
  for (const name of NAMES)
    await world.cli('new', '--name', name, '--permission-mode', 'acceptEdits', '--', '--allowedTools=Workflow');
  const terminal = world.openProgram(process.execPath, [...flags, MULLION, 'attach', ...NAMES.slice(1)], SIZE);
  await terminal.waitFor('❯');

  let rounds = 0;
  const run = workflow(world.model, { name: 'soak', phases: { Scan: agents(4, ['Looked.']) } });
  const pace = { characters: 200, every: 5 };
  world.model.on('Do the work', () => [{ ...longReply(rounds, 5), pace, tools: [bash('seq 2000')] }, 'Done.']);
  world.model.on('Start a soak', [{ tools: [run] }, 'Launched.']);
  async function round(): Promise<void> {
    const text = ['Do the work', 'Do the work', 'Start a soak', 'Do the work', 'Do the work', '/clear'][rounds++ % 6];
    const sent = Promise.all(NAMES.map((name) => world.cli('send', name, text, '--wait')));
    await terminal.press('x', 'backspace', 'pageup', 'ctrl+end', `alt+${1 + (rounds % NAMES.length)}`, 'ctrl+b', 'o');
    terminal.resize(SIZE.cols - (rounds % 7), SIZE.rows);
    await sent;
    // What the bench itself keeps would fill its own heap.
    [terminal.raw, world.model.requests.length] = ['', 0];
  }

  const rows = [];
  for (let reading = 1; reading <= READINGS; reading++) {
    for (const end = Date.now() + (MINUTES * 60_000) / READINGS; Date.now() < end; ) await round();
    rows.push([rounds * NAMES.length, await heapOf(terminal.pid, folder), await heapOf(world.serverPid(), folder)]);
  }
  printTable(['Messages', 'Client, MB', 'Server, MB'], rows);
});

async function heapOf(pid: number, folder: string): Promise<string> {
  process.kill(pid, 'SIGURG');
  const path = join(folder, await until(() => readdirSync(folder)[0]));
  const { snapshot, nodes } = await until(() => wholeJson(path), undefined, { every: 1000 });
  rmSync(path);
  const fields = snapshot.meta.node_fields;
  const sizes = nodes.filter((_, index) => fields[index % fields.length] === 'self_size');
  return rounded(sizes.reduce((sum, size) => sum + size, 0) / 1e6);
}

function wholeJson(path: string) {
  const text = readFileSync(path, 'utf8');
  return text.trimEnd().endsWith('"]}') && JSON.parse(text);
}
