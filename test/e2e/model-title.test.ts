import { expect, test } from 'vitest';
import { createWorld } from '../support/index.ts';

test('with opusplan the title names the model that the mode uses', async () => {
  const world = await createWorld({ settings: { model: 'opusplan' } });
  await world.cli('new', '--name', 'main', '--permission-mode', 'acceptEdits');
  const terminal = world.open(['attach', 'main'], { cols: 120, rows: 24 });
  await terminal.waitFor('sonnet · accepts edits');
  await terminal.press('shift+tab');
  await terminal.waitFor('opus · plan mode');
  await world.cli('send', 'main', 'Plan', '--wait');
  expect((await world.waitForRequest('Plan')).model).toContain('opus');
  await terminal.waitFor(/opus · plan mode · \d+%/);
  await terminal.press('shift+tab');
  await terminal.waitFor(/sonnet · (auto mode|asks first)/);
});

test('the fastMode setting applies and shows, until /fast turns it off for good', async () => {
  const world = await createWorld({ settings: { fastMode: true } });
  const speedOf = async (text) => {
    await world.cli('send', 'main', text, '--wait');
    return (await world.waitForRequest(text)).body.speed;
  };
  await world.cli('new', '--name', 'main');
  const terminal = world.open(['attach', 'main'], { cols: 120, rows: 24 });
  await terminal.waitFor('opus fast');
  expect(await speedOf('First')).toBe('fast');
  await world.cli('send', 'main', '/fast off', '--wait');
  await terminal.waitForGone('opus fast');
  await terminal.hangUp();
  await world.cli('kill-server');
  expect(await speedOf('Second')).toBeUndefined();
});
