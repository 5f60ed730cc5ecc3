import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { GUARD_MS } from '../../src/app/question/guard.ts';
import { bash, createWorld, Hold, tool } from '../support/index.ts';

const options = (...labels) => labels.map((label) => ({ label, description: `Use ${label}` }));

async function attach(size, mode = 'default') {
  const world = await createWorld({ env: { EDITOR: 'sed -i.old s/Steps/Stages/' } });
  await world.cli('new', '--name', 'main', '--permission-mode', mode);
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
  await terminal.waitFor(/\^B Tab to answer.*❯ any day/s);

  await terminal.answer('ctrl+b', 'tab');
  for (const line of command.split('\n')) {
    if (!terminal.screen().includes(line)) await terminal.press('pagedown');
    await terminal.waitFor(line);
  }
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
  await terminal.answer('tab', 'o');
  await terminal.submit('DuckDB');
  await terminal.press('1', '3', 'enter');
  expect((await world.waitForRequest('DuckDB')).latest).toContain('Lint, Tests');
  await other.waitForGone('Tab to answer');
});

async function proposePlan(world, terminal, content) {
  world.model.on('Plan it', ({ text }) => [
    { tools: [tool('Write', { file_path: /\/\S+\/plans\/\S+\.md/.exec(text)[0], content })] },
    { tools: [tool('ToolSearch', { query: 'select:ExitPlanMode' })] },
    { tools: [tool('ExitPlanMode', {})] },
    'Going ahead.',
  ]);
  await terminal.submit('Plan it');
  await terminal.waitFor('Go ahead with this plan?');
}

test('a long plan is read with the wheel and accepted with a click', async () => {
  const { world, terminal } = await attach({ cols: 80, rows: 24 }, 'plan');
  const content = `# Steps\n\n${Array.from({ length: 30 }, (_, index) => `- Step **${index + 1}** of the plan`).join('\n')}`;
  await proposePlan(world, terminal, content);
  await terminal.wheel('down', 10, 'Go ahead with this plan?');
  await terminal.waitFor(/Step 30 of the plan.*↓ end/s);
  await sleep(GUARD_MS);
  await terminal.click('accept its edits');
  await terminal.waitFor('Going ahead.');
  const { latest } = await world.waitForRequest('approved your plan');
  expect(latest).toContain(`## Approved Plan:\n${content}`);
});

test('a plan is changed in the editor, and Claude gets that version', async () => {
  const { world, terminal } = await attach({ cols: 80, rows: 30 }, 'plan');
  await proposePlan(world, terminal, '# Steps\n\n- Add the table\n');
  await terminal.answer('tab', 'ctrl+g');
  await terminal.waitFor(/\(edited by you\)\s+Stages/);
  await sleep(GUARD_MS);
  await terminal.press('y');
  const { latest } = await world.waitForRequest('approved your plan');
  expect(latest).toContain('(edited by user):\n# Stages\n\n- Add the table');
  await terminal.waitFor('You edited the plan.');
});
