// Times each command of the command line, from its start to its exit.
import { test } from 'vitest';
import { bash, createWorld } from '../test/support/index.ts';
import { printMedians, Samples } from './support/figures.ts';
import { storeSession } from './support/stored-session.ts';

const RUNS = 7;
const TURNS = 200;

test('the command line', async () => {
  printMedians('ms', { '1 session': await measure(1), '100 sessions': await measure(100) });
});

async function measure(sessions: number): Promise<Samples> {
  const world = await createWorld();
  for (let index = 0; index < sessions; index++)
    storeSession({ store: world.state, name: `s${index}`, cwd: world.project, turns: TURNS });
  world.model.on('Ask', [{ tools: [bash('touch asked')] }, 'Done.']);
  const samples = new Samples();
  const time = (name: string, ...args: string[]): Promise<void> => samples.time(name, () => world.cli(name, ...args));

  for (let run = 0; run < RUNS; run++) {
    await samples.time('(Node alone)', () => world.run(process.execPath, ['-e', '']));
    await samples.time('ls, starting the server', () => world.cli('ls'));
    for (const command of ['--version', 'ls', 'runs']) await time(command);
    await time('show', 's0');
    await time('new', '--name', 'fresh', '--permission-mode', 'default');
    await world.cli('send', 'fresh', 'Hello', '--wait');
    await samples.time('send --wait', () => world.cli('send', 'fresh', 'Hello', '--wait'));
    await time('send', 'fresh', 'Ask');
    await world.waitForStatus('fresh', 'waiting');
    await time('answer', 'fresh', 'allow');
    await world.waitForStatus('fresh', 'idle');
    for (const command of ['wait', 'thread', 'stop', 'close']) await time(command, 'fresh');
    await samples.time('doctor', () => world.tryCli('doctor'));
    await time('kill-server');
  }
  return samples;
}
