import { expect, test } from 'vitest';
import { createWorld } from '../support/index.ts';

const DEFAULTS = { permissionMode: 'plan', model: 'haiku', effort: 'low' };

test("a sub-thread, a worktree's session and a split that are made in the UI get the config's defaults", async () => {
  const world = await createWorld({ config: { defaults: DEFAULTS } });
  // It has none of them, so the others can't have them from it.
  await world.cli('new', '--name', 'lead', '--permission-mode', 'default', '--model', 'opus', '--effort', 'high');
  const terminal = world.open(['attach', 'lead'], { cols: 200, rows: 30 });
  await terminal.waitFor('lead');

  await terminal.press('ctrl+b', 't');
  await terminal.waitFor('New sub-thread');
  await terminal.press('n');
  await terminal.waitFor('Name the new sub-thread');
  await terminal.submit('api');
  await terminal.waitFor('api is a sub-thread of lead');

  await terminal.press('ctrl+b', 'W');
  await terminal.waitFor('A name for the session');
  await terminal.submit('coupons');
  await terminal.waitFor(/coupons ━/);
  await terminal.press('ctrl+b', '%');

  const others = async () => (await world.json('ls')).filter(({ name }) => name !== 'lead');
  await expect.poll(others).toMatchObject([DEFAULTS, DEFAULTS, DEFAULTS]);
});
