import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { STATE_VERSION } from '../../src/store/state-file.ts';
import { createWorld } from '../support/index.ts';
import { loggedProblems } from '../support/log.ts';

const STORES = fileURLToPath(new URL('../fixtures/stores', import.meta.url));
const VERSIONS = Array.from({ length: STATE_VERSION }, (_, index) => index + 1);

test.each(VERSIONS)('a store of format %i opens with its thread, runs, gate, history and layout', async (version) => {
  const world = await createWorld();
  cpSync(join(STORES, `${version}`), world.state, { recursive: true });
  const show = async (name) => (await world.cli('show', name)).stdout;

  const { stdout, stderr } = await world.cli('ls', '--json');
  const sessions = JSON.parse(stdout);
  expect(stderr).toBe('');
  expect(sessions).toMatchObject([
    { name: 'lead', status: 'idle', cwd: '/home/dev/shop' },
    { name: 'flow', status: 'failed' },
    { name: 'release', status: 'waiting' },
    { name: 'long', status: 'failed' },
    { name: 'api', status: 'idle', thread: sessions[0].id },
  ]);
  expect(await show('lead')).toMatch(/Split it.*Report from api.*The endpoint is in\./s);
  expect(await show('release')).toMatch(/Ship this release\?\n❯ show.*Tag and publish/s);
  expect(await show('long')).toMatch(/Count.*\b3000\n.*Counted\..*Go on.*Still queued\n {2}\(not sent\)/s);
  expect(await world.json('runs')).toMatchObject([
    { name: 'review', status: 'completed', agents: [{ state: 'done' }, { state: 'failed' }, { state: 'done' }] },
    { name: 'migrate', status: 'stopped', agents: [{ state: 'stopped' }] },
  ]);

  const terminal = world.open(['attach'], { cols: 160, rows: 40 });
  for (const text of ['The endpoint is in.', 'Tag and publish', '❯ A draft']) await terminal.waitFor(text);
  expect(readdirSync(world.state, { recursive: true }).join()).not.toContain('damaged');
  expect(loggedProblems(world.state)).toBe('');
});
