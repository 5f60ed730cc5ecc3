import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reply } from '../support/hosted.ts';
import { bash, createWorld, tool } from '../support/index.ts';
import { until } from '../support/until.ts';

async function attach(mode, settings) {
  const world = await createWorld({ settings });
  await world.cli('new', '--name', 'main', '--permission-mode', mode);
  const terminal = world.open(['attach', 'main'], { cols: 140, rows: 40 });
  await terminal.waitFor('❯');
  return { world, terminal };
}

test('/add-dir opens a folder to Claude, and a key moves its running command to the background', async () => {
  const { world, terminal } = await attach('default', { permissions: { allow: ['Bash'] } });
  world.write({ '../my api/notes.txt': 'Port 8080' });
  const read = tool('Read', { file_path: join(world.project, '../my api/notes.txt') });
  world.model.on('Look', [{ tools: [read] }, 'Seen.']);
  await terminal.submit('/add-dir ../my api');
  await terminal.waitFor(/Claude can work in .*my api too/);
  expect(await reply(world, 'main', 'Look')).toBe('Seen.');
  await world.waitForRequest('Port 8080');

  await terminal.press('ctrl+b', 'B');
  await terminal.waitFor('No command or subagent is running');
  const build = bash('touch begun; until [ -e done ]; do sleep 0.1; done');
  world.model.on('Build', [{ tools: [build] }, 'Moving on.', 'It is built.']);
  await terminal.submit('Build');
  await terminal.waitFor('◐ Bash touch begun');
  await until(() => existsSync(join(world.project, 'begun')));
  await terminal.press('ctrl+b', 'B');
  await terminal.waitFor('Moving on.');
  await terminal.submit('/add-dir ~');
  await terminal.waitFor('once Claude Code next starts');
  world.write({ done: '' });
  await terminal.waitFor('It is built.');
});

test.each([
  [{}, /main ━.* auto mode/],
  [{ permissions: { disableAutoMode: 'disable' } }, /main.* asks first.*Claude asks first instead/s],
])('a plan can go ahead in auto mode, unless the settings rule that out: %j', async (settings, shown) => {
  const { world, terminal } = await attach('plan', settings);
  world.model.on('Plan it', ({ text }) => [
    { tools: [tool('Write', { file_path: /\/\S+\/plans\/\S+\.md/.exec(text)[0], content: 'Add a cache.' })] },
    { tools: [tool('ToolSearch', { query: 'select:ExitPlanMode' })] },
    { tools: [tool('ExitPlanMode', {})] },
    'Going ahead.',
  ]);
  await terminal.submit('Plan it');
  await terminal.waitFor('Yes, in auto mode');
  await world.cli('answer', 'main', 'auto');
  await terminal.waitFor('Going ahead.');
  await terminal.waitFor(shown);
});
