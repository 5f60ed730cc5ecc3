import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { MAX_GATE_LENGTH } from '../../src/gate/extract.ts';
import { printed, RELEASE } from '../gate/samples.ts';
import { bash, createWorld, Hold, until } from '../support/index.ts';
import { loggedProblems } from '../support/log.ts';
import { kill } from '../support/processes.ts';
import { exchange, requestFrame, stalledSocket } from './support/raw.ts';
import { connect, peakMegabytes } from './support/server.ts';

/** The kernel refuses a server or a command more memory than this. */
const MEMORY_MEGABYTES = 768;
/** V8 maps this much for compiled code as it starts. The kernel counts it all, though little is ever used. */
const CODE_RANGE_MEGABYTES = 512;
const REFUSAL_MS = 10_000;
const CAP = `--data=${(MEMORY_MEGABYTES + CODE_RANGE_MEGABYTES) * 2 ** 20}:`;

/** A session in mid-turn, on a server whose memory is capped. */
async function cappedWorld(options) {
  const world = await createWorld(options);
  const hold = new Hold();
  world.model.on('Hold on', [{ hold, text: 'Held.' }]);
  await world.cli('new', '--name', 'main', 'Hold on');
  await hold.reached;
  const pid = world.serverPid();
  await world.run('prlimit', ['--pid', `${pid}`, CAP]);
  const client = await connect(world);
  const send = (text, more) => client.request('send', { session: 'main', id: randomUUID(), text, ...more });
  const expectUnharmed = async () => {
    expect([world.serverPid(), (await world.session('main')).status]).toEqual([pid, 'working']);
    expect(loggedProblems(world.state)).toBe('');
    console.log(`The server's peak: ${Math.round(peakMegabytes(pid))} MB`);
  };
  return { world, client, hold, send, expectUnharmed };
}

async function expectRefusal(attempt, reason) {
  const started = performance.now();
  expect(await attempt().catch(({ message }) => message)).toContain(reason);
  expect(performance.now() - started, reason).toBeLessThan(REFUSAL_MS);
}

test('whatever is too large or too deep is refused quickly, with the limit named', async () => {
  const { world, client, send, expectUnharmed } = await cappedWorld();
  const image = { name: 'big.png', mediaType: 'image/png', data: 'A'.repeat(36_000_000) };
  const keeping = (json) => `{"id":1,"method":"keep","params":{"commandId":"1","params":{"key":"k","value":${json}}}}`;

  await expectRefusal(() => send('x'.repeat(10_000_001)), '10 million characters');
  await expectRefusal(() => send('Look', { images: [image] }), '25 MB');
  await expectRefusal(() => send('x'.repeat(200 * 2 ** 20)), '80 MB');
  await expectRefusal(() => exchange(world, keeping('['.repeat(1e6) + ']'.repeat(1e6))), '256 deep');
  await expectRefusal(() => exchange(world, keeping(`[${'{},'.repeat(2e7)}0]`)), 'a million values');
  await expectRefusal(() => client.request('saveLayout', { layout: 'x'.repeat(2 ** 20) }), '1 MB');
  await expectRefusal(() => client.request('runShell', { session: 'main', command: 'x'.repeat(100_001) }), '100');
  await expectRefusal(() => client.request('rename', { session: 'main', name: 'x'.repeat(65) }), '64');
  await expectRefusal(() => world.run('sh', ['-c', `yes | prlimit ${CAP} mullion send main -`]), '16 MB');
  await expectUnharmed();
});

test('the queue has a limit by count and by size, and the largest message is taken', async () => {
  const { world, client, send, expectUnharmed } = await cappedWorld();
  // Stopped, Claude Code takes nothing, so all that is sent stays in the queue.
  kill((await client.request('state', { session: 'main' })).process.pid, 'SIGSTOP');
  await send('x'.repeat(10_000_000));
  await send('y'.repeat(9_000_000));
  await expectRefusal(() => send('z'.repeat(2_000_000)), '20 million characters');
  for (let count = 2; count < 100; count++) await send(`Message ${count}`);
  await expectRefusal(() => send('One more'), '100 messages are queued');
  expect((await world.cli('show', 'main')).stdout).toContain('Message 99');
  await expectUnharmed();
});

test('a client that floods the server, or never reads, is cut short and holds up nobody', async () => {
  const { world, client, send, expectUnharmed } = await cappedWorld();
  const [id] = (await client.request('state', { session: 'main' })).recentMessages;
  const waiter = await connect(world);
  for (let count = 0; count < 1000; count++) waiter.request('reply', { session: 'main', id }).catch(() => {});
  await expectRefusal(() => waiter.request('list', {}), '1000 requests');

  await send('x'.repeat(1_000_000));
  const flooder = await stalledSocket(world);
  const requests = Array.from({ length: 100_000 }, (_, index) => requestFrame(index, 'state', { session: 'main' }));
  flooder.write(Buffer.concat(requests));
  let slowest = 0;
  await until(async () => {
    const started = performance.now();
    await client.request('ping', {});
    slowest = Math.max(slowest, performance.now() - started);
    return flooder.destroyed;
  });
  expect(slowest).toBeLessThan(2000);

  const babbler = await stalledSocket(world);
  babbler.resume().write(Buffer.alloc(2 ** 20, 'nonsense'));
  await until(() => babbler.destroyed);
  await expectUnharmed();
});

test('a watcher that has stalled costs the server nothing more, however much it misses', async () => {
  const { world, client, send, expectUnharmed } = await cappedWorld();
  kill((await client.request('state', { session: 'main' })).process.pid, 'SIGSTOP');
  const watchers = await Promise.all(Array.from({ length: 40 }, () => stalledSocket(world)));
  for (const watcher of watchers) watcher.write(requestFrame(1, 'watch', { session: 'main' }));
  // A watch that was taken late would start from a snapshot of the messages below.
  await until(() => watchers.every((watcher) => watcher.readableLength > 0));
  const before = peakMegabytes(world.serverPid());
  // Written out for each of them, this would be 760 MB.
  for (let count = 0; count < 95; count++) await send('x'.repeat(200_000));
  expect(peakMegabytes(world.serverPid()) - before).toBeLessThan(250);

  await send('The last one');
  let heard = '';
  watchers[0].setEncoding('utf8').on('data', (text) => {
    heard += text;
  });
  await until(() => heard.includes('The last one'));
  await expectUnharmed();
});

test('a gate that is too long or too deep does no harm', async () => {
  const files = {
    long: printed({ ...RELEASE, statement: 'x'.repeat(MAX_GATE_LENGTH) }),
    deep: printed(RELEASE).replace('"gate":', `"more":${'['.repeat(10_000)}${']'.repeat(10_000)},"gate":`),
  };
  const world = await createWorld({ files, settings: { permissions: { allow: ['Bash'] } } });
  await world.cli('new', '--name', 'main');
  for (const name of Object.keys(files)) {
    world.model.on(`Print ${name}`, [{ tools: [bash(`cat ${name}`)] }, 'Printed.']);
    expect(await world.tryCli('send', 'main', `Print ${name}`, '--wait')).toMatchObject({ stdout: 'Printed.' });
  }
  expect(loggedProblems(world.state)).toBe('');
});
