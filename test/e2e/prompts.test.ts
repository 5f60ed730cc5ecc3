import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash, createWorld, Hold, tool } from '../support/index.ts';

const options = (...labels) => labels.map((label) => ({ label, description: `Use ${label}` }));

async function attach(size) {
  const world = await createWorld();
  await world.cli('new', '--name', 'main', '--permission-mode', 'default');
  const terminal = world.open(['attach', 'main'], size);
  await terminal.waitFor('❯');
  return { world, terminal };
}

test('at 40×12 a prompt leaves typing alone, shows all of a long command, and takes a reason', async () => {
  const { world, terminal } = await attach({ cols: 40, rows: 12 });
  const hold = new Hold();
  const command = Array.from({ length: 9 }, (_, index) => `touch part-${index + 1}`).join('\n');
  world.model.on('Build', [{ hold, tools: [bash(command)] }, 'Understood.']);
  await terminal.submit('Build');
  await hold.reached;
  terminal.type('an');
  hold.release();
  await terminal.waitFor('more lines');
  terminal.type('y day');
  await terminal.waitFor('❯ any day');

  await terminal.press('tab', ...Array(9).fill('pagedown'));
  await terminal.waitFor('touch part-9');
  await terminal.press('n');
  await terminal.submit('not today');
  await world.waitForRequest('not today');
  await terminal.waitFor('Understood.');
  expect(terminal.screen()).toContain('❯ any day');
  expect(existsSync(join(world.project, 'part-1'))).toBe(false);
});

test("Claude's questions are answered step by step, and go from every screen", async () => {
  const { world, terminal } = await attach({ cols: 80, rows: 24 });
  const other = world.open(['attach', 'main'], { cols: 120, rows: 30 });
  const questions = [
    { question: 'Which database?', header: 'Data', multiSelect: false, options: options('Postgres', 'SQLite') },
    { question: 'Which checks?', header: 'Checks', multiSelect: true, options: options('Lint', 'Types', 'Tests') },
  ];
  world.model.on('Plan', [{ tools: [tool('AskUserQuestion', { questions })] }, 'Settled.']);
  await terminal.submit('Plan');
  await Promise.all([terminal.waitFor('Tab to answer'), other.waitFor('Tab to answer')]);
  await terminal.press('tab', 'o');
  await terminal.submit('DuckDB');
  await terminal.press('1', '3', 'enter');
  expect((await world.waitForRequest('DuckDB')).latest).toContain('Lint, Tests');
  await other.waitForGone('Tab to answer');
});
