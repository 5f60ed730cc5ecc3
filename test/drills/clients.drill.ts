import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseAnswer } from '../../src/question/answer.ts';
import { printed, RELEASE } from '../gate/samples.ts';
import { bash, createWorld, Hold, isAlive, until } from '../support/index.ts';
import { kill } from '../support/processes.ts';
import { connect, itemsOf } from './support/server.ts';

/** Answers from all the clients at once, and resolves to the one answer that was taken. */
async function answerAtOnce(world, clients, words) {
  await world.waitForStatus('main', 'waiting');
  const [question] = (await clients[0].request('find', { name: 'main' })).questions;
  const outcomes = await Promise.allSettled(
    clients.map((client, index) =>
      client.request('answer', {
        session: 'main',
        question: question.id,
        answer: parseAnswer(question, [words[index]]),
      }),
    ),
  );
  const refusals = outcomes.flatMap(({ reason }) => reason?.message ?? []);
  expect(refusals).toEqual([expect.stringContaining('has been answered')]);
  await world.waitForStatus('main', 'idle');
  return words[outcomes.findIndex(({ status }) => status === 'fulfilled')];
}

test('two clients that answer one prompt, or one gate, give one answer', async () => {
  const world = await createWorld({
    files: { 'gate.txt': printed(RELEASE) },
    settings: { permissions: { allow: ['Bash(cat:*)'] } },
  });
  await world.cli('new', '--name', 'main', '--permission-mode', 'default');
  const clients = [await connect(world), await connect(world)];
  for (const [round, words] of ['allow deny', 'deny allow', 'allow allow'].entries()) {
    const file = join(world.project, `ran-${round}`);
    world.model.on(`Round ${round}`, [{ tools: [bash(`echo once >> ${file}`)] }]);
    await world.cli('send', 'main', `Round ${round}`);
    const taken = await answerAtOnce(world, clients, words.split(' '));
    expect(existsSync(file) && readFileSync(file, 'utf8')).toBe(taken === 'allow' && 'once\n');
  }

  world.model.on('Release', [{ tools: [bash('cat gate.txt')] }, 'Your call.']);
  await world.cli('send', 'main', 'Release');
  const taken = await answerAtOnce(world, clients, ['yes', 'show']);
  const answers = (await itemsOf(clients[0], 'main')).filter(({ message }) => message?.origin.kind === 'gate');
  expect(answers.map(({ message }) => message.text)).toEqual([taken]);
});

test('a frozen UI holds up no other, and catches up when it thaws', async () => {
  const world = await createWorld();
  world.model.on('Talk', [
    { text: `${'Many words. '.repeat(20_000)}\n\nThe end.`, pace: { characters: 4000, every: 5 } },
  ]);
  await world.cli('new', '--name', 'main');
  const [frozen, other] = [world.open(['attach', 'main']), world.open(['attach', 'main'])];
  await Promise.all([frozen.waitFor('main'), other.waitFor('main')]);
  kill(frozen.pid, 'SIGSTOP');
  await other.submit('Talk');
  await other.waitFor('The end.');
  await other.submit('And again');
  await other.waitFor('Noted.');
  kill(frozen.pid, 'SIGCONT');
  await frozen.waitFor(/The end\..*And again.*Noted\./s);
});

test('a Claude Code that goes silent is shown as silent, and Esc then replaces it', async () => {
  const world = await createWorld();
  const hold = new Hold();
  world.model.on('Start', [{ text: ['Under way', hold] }]);
  world.model.on('Again', ['Back again.']);
  await world.cli('new', '--name', 'main');
  const terminal = world.open(['attach', 'main'], { cols: 100, rows: 24 });
  await terminal.waitFor('main');
  await terminal.submit('Start');
  await terminal.waitFor('Under way');
  const { pid } = (await (await connect(world)).request('state', { session: 'main' })).process;
  kill(pid, 'SIGSTOP');
  await terminal.waitFor(/silent/i);
  await terminal.press('escape');
  await until(() => !isAlive(pid));
  await terminal.submit('Again');
  await terminal.waitFor('Back again.');
  expect(terminal.screen()).not.toMatch(/silent/i);
});
