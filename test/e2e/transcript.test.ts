import { join } from 'node:path';
import { expect, test } from 'vitest';
import { storeSession } from '../../bench/support/stored-session.ts';
import { bash, createWorld, Hold, tool } from '../support/index.ts';

const SIZE = { cols: 80, rows: 24 };

/** What the terminal was last asked to put on its clipboard. */
const clipboard = (terminal) =>
  Buffer.from([...terminal.raw.matchAll(/\x1b\]52;\w*;([\w+/=]*)/g)].at(-1)?.[1] ?? '', 'base64').toString();

test('a reply streams under a view that stays put, and what it holds can be opened and copied', async () => {
  const world = await createWorld({ files: { 'pay.ts': 'charge();\ncharge();\n' } });
  const [hold, file_path] = [new Hold(), join(world.project, 'pay.ts')];
  const points = Array.from({ length: 40 }, (_, index) => `- Point ${index + 1}\n`).join('');
  const sentence = `Start ${'of a **sentence** that wraps '.repeat(5)}finish`;
  const ending = `\n${sentence}\n\n\`\`\`sh\nnpm test\n\`\`\`\n\nAll fixed.`;
  world.model.on('Fix it', [
    { tools: [tool('Read', { file_path }), bash('seq 5000')] },
    { tools: [tool('Edit', { file_path, old_string: 'charge();\ncharge();', new_string: 'chargeOnce();' })] },
    { text: [points, hold, ending] },
  ]);
  await world.cli('new', '--name', 'main', '--permission-mode', 'acceptEdits');
  const terminal = world.open(['attach', 'main'], SIZE);
  await terminal.waitFor('press Enter');
  await terminal.submit('Fix it');
  await terminal.waitFor('Point 40');

  await terminal.press('pageup', 'pageup', 'pageup');
  await terminal.waitFor('+ chargeOnce();');
  hold.release();
  await terminal.waitForGone('◐');
  expect(terminal.screen()).toContain('+ chargeOnce();');
  await terminal.click('Read pay.ts');
  await terminal.waitFor(/│.*charge\(\);/);
  await terminal.click('More below');
  await terminal.waitFor('All fixed.');

  const end = terminal.find('finish');
  await terminal.drag('Start of', { ...end, x: end.x + 5 });
  await expect.poll(() => clipboard(terminal)).toBe(sentence);
  await terminal.press('ctrl+b', 'Y');
  await expect.poll(() => clipboard(terminal)).toBe('npm test');
  await terminal.press('ctrl+b', 'y');
  await expect.poll(() => clipboard(terminal)).toBe(points + ending);

  await terminal.press('ctrl+b', '/');
  terminal.type('4321');
  await terminal.waitFor('│ 4321');
  await terminal.press('enter', 'V', 'j', 'y');
  await expect.poll(() => clipboard(terminal)).toBe('4321\n4322');

  await terminal.press('ctrl+end', 'ctrl+b', 'f');
  terminal.type('4876');
  await terminal.waitFor('4876 4877');
  await terminal.press('enter');
  await terminal.waitFor('│ 4876');
});

test('Tab and Enter in copy mode never answer a waiting prompt', async () => {
  const world = await createWorld();
  world.model.on('Build it', [{ tools: [bash('touch built')] }]);
  await world.cli('new', '--name', 'main', '--permission-mode', 'default', 'Build it');
  await world.waitForStatus('main', 'waiting');
  const terminal = world.open(['attach', 'main'], SIZE);
  await terminal.waitFor('Bash touch built ▸');
  await terminal.press('ctrl+b', '[', 'g', 'tab', 'enter');
  await terminal.waitFor('Bash touch built ▾');
  expect((await world.session('main')).status).toBe('waiting');
});

test('a match in another session, far back in its history, is found and shown', async () => {
  const world = await createWorld();
  storeSession({ store: world.state, name: 'long', cwd: world.project, turns: 2000 });
  storeSession({ store: world.state, name: 'short', cwd: world.project, turns: 3 });
  const terminal = world.open(['attach', 'short'], SIZE);
  await terminal.waitFor('Answer 3.');
  await terminal.press('ctrl+b', 'f');
  terminal.type('question 77.');
  await terminal.waitFor('Question 77. Why');
  await terminal.press('enter');
  await terminal.waitFor(/❯ Question 77\..*Answer 77\./s);
  // A search that is still running would move the view back.
  await terminal.waitFor(/Find: question 77\. +q leaves/);
  await terminal.press('g');
  await terminal.waitFor('❯ Question 1.');
  await terminal.press('G', 'q');
  await terminal.waitFor('Answer 2000.');
});
