import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { writeFiles } from '../../src/demo/sandbox.ts';
import { createWorld, Hold, isAlive, until } from '../support/index.ts';
import { startMacServer } from '../support/mac.ts';

test('a Mac stays awake just while a session works, and a turn does not block on ps', async () => {
  const world = await createWorld();
  const callsOf = await startMacServer(world);
  const hold = new Hold();
  world.model.on('Take a while', [{ text: 'Done.', hold }]);
  await world.cli('new', '--name', 'main');
  await world.cli('send', 'main', 'Hello', '--wait');

  const blockingCalls = () => callsOf('ps').filter((call) => call.includes(' -p '));
  const before = blockingCalls().length;
  const reply = world.cli('send', 'main', 'Take a while', '--wait');
  await hold.reached;
  const awake = () => callsOf('caffeinate').filter((call) => isAlive(Number.parseInt(call, 10)));
  await expect.poll(awake).toEqual([expect.stringMatching(`^\\d+ -i -w ${world.serverPid()}$`)]);
  hold.release();
  await reply;
  await until(() => awake().length === 0);
  expect(blockingCalls().slice(before)).toEqual([]);
});

test('on a Mac, a date in Claude Code’s registry tells it from a later process with its id', async () => {
  const world = await createWorld();
  await startMacServer(world);
  vi.stubEnv('MULLION_TEST_MAC', world.env.MULLION_TEST_MAC).resetModules();
  onTestFinished(() => void vi.unstubAllEnvs());
  const { listOpen } = await import('../../src/session/claude/conversations/running.ts');
  const pid = world.serverPid();
  const startIn = async (TZ) => (await world.run('ps', ['-o', 'lstart=', '-p', String(pid)], { env: { TZ } })).stdout;
  const starts = {
    same: await startIn('UTC'),
    local: await startIn('IST-5:30'),
    stale: 'Mon Jan  6 09:00:00 2020',
    unreadable: 'some other form',
  };
  for (const [sessionId, procStart] of Object.entries(starts))
    writeFiles(join(world.home, '.claude/sessions'), {
      [`${sessionId}.json`]: JSON.stringify({ pid, sessionId, procStart }),
    });
  const running = await listOpen(world.env);
  expect(running.map(({ conversation }) => conversation).sort()).toEqual(['local', 'same', 'unreadable']);
});
