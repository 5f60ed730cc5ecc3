import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withChecksum } from '../../src/store/files.ts';
import { createWorld } from '../support/index.ts';
import { filesIn } from './support/files.ts';
import { endServer } from './support/server.ts';

/** Two sessions that have each had a reply, and a closed one, with the server ended. */
async function storedWorld() {
  const world = await createWorld();
  world.model.on('First', ['The first reply.']);
  for (const name of ['api', 'docs']) {
    await world.cli('new', '--name', name);
    await world.cli('send', name, 'First', '--wait');
  }
  await world.cli('new', '--name', 'closed');
  await world.cli('close', 'closed');
  const page = join(world.state, 'journals', (await world.session('api')).id, '000000.jsonl');
  await endServer(world);
  return { world, page, index: join(world.state, 'state.json') };
}

/** The next command says what happened and names a copy of the damaged bytes, and both sessions are whole. */
async function expectRecovery(world, path, damaged, notice) {
  writeFileSync(path, damaged);
  const { stdout, stderr } = await world.cli('ls', '--json');
  expect(JSON.parse(stdout).map(({ name, status }) => `${name} ${status}`)).toEqual(['api idle', 'docs idle']);
  expect(stderr).toContain(notice);
  expect(readFileSync(/\S+\.damaged-\d+/.exec(stderr)[0])).toEqual(Buffer.from(damaged));
  expect((await world.cli('show', 'api')).stdout).toContain('The first reply.');
  await endServer(world);
}

test('a torn, empty, zeroed, misshapen or missing state.json loses no session', async () => {
  const { world, index } = await storedWorld();
  const whole = readFileSync(index);
  const damages = [whole.subarray(0, 200), '', Buffer.alloc(4096), 'null', '{"version":1,"sessions":{"a":7}}'];
  for (const damaged of [...damages, '['.repeat(100_000)]) {
    await expectRecovery(world, index, damaged, 'state.json was damaged');
  }
  rmSync(index);
  expect(await world.json('ls')).toMatchObject([{ name: 'api' }, { name: 'docs' }]);
  await world.cli('send', 'api', 'Second', '--wait');
  expect((await world.waitForRequest('Second')).text).toContain('The first reply.');
});

test('a journal with a torn end, a changed byte or no checkpoint keeps all that is whole', async () => {
  const { world, page } = await storedWorld();
  const whole = readFileSync(page, 'utf8');
  const damages = [
    whole.slice(0, -20),
    whole + '\0'.repeat(4096),
    whole.replace('"type":"busy"', '"type":"bust"'),
    whole.slice(40),
  ];
  for (const damaged of damages) await expectRecovery(world, page, damaged, 'The journal of api was damaged');
  await world.cli('send', 'api', 'Second', '--wait');
  await endServer(world);
  expect(await world.cli('show', 'api')).toMatchObject({ stdout: expect.stringMatching(/First.*Second/s), stderr: '' });

  await endServer(world);
  rmSync(join(page, '..'), { recursive: true });
  const { stdout, stderr } = await world.cli('ls');
  expect(stdout).toMatch(/api.*docs/s);
  expect(stderr).toContain('The journal of api');
  await world.cli('send', 'api', 'Third', '--wait');
  expect((await world.waitForRequest('Third')).text).toContain('The first reply.');
});

test('a store from a newer version is refused, and not a byte of it changes', async () => {
  const { world, index, page } = await storedWorld();
  const whole = readFileSync(index, 'utf8');
  const expectRefusal = async () => {
    const before = filesIn(world.state);
    const { exitCode, stderr } = await world.tryCli('ls');
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining('is from a newer Mullion (format 99')]);
    expect(filesIn(world.state)).toEqual(before);
  };
  writeFileSync(index, JSON.stringify({ version: 99, sessions: 'of another shape' }));
  appendFileSync(page, 'a line of another shape');
  await expectRefusal();
  expect((await world.tryCli('doctor')).stdout).toMatch(/✕ Store .*newer Mullion/);

  writeFileSync(index, whole);
  writeFileSync(page, withChecksum({ version: 99 }));
  await expectRefusal();
});
