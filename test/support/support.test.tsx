import { Box, Text } from 'ink';
import { expect, test } from 'vitest';
import { drawComponent } from './component.tsx';
import { createWorld, familyOf, survivorsOf } from './index.ts';
import { claudeSays, stateAfter, userSays } from './session.ts';

test('a terminal carries keys and clicks in, and cells out', async () => {
  const world = await createWorld();
  const terminal = world.openProgram('sh', [
    '-c',
    String.raw`stty raw -echo; printf '🙂漢 \033[1;31mready\033[m '; cat -v`,
  ]);

  await terminal.waitFor('ready');
  expect(terminal.cell('ready')).toMatchObject({ text: 'r', color: 'red', bold: true });
  await terminal.press('ctrl+b', '%', 'alt+left', 'escape', '+');
  await terminal.click('ready');
  await terminal.waitFor('^B%^[[1;3D^[[27u+^[[<0;6;1M^[[<0;6;1m');
  await expect(terminal.waitFor('absent', { timeout: 0 })).rejects.toThrow(/absent.*\n.*ready/);
  await terminal.hangUp();
});

test('a world ends all that it started', async () => {
  const world = await createWorld();
  const terminal = world.openProgram('sh', ['-c', 'nohup sleep 600 >/dev/null & echo started; wait']);
  await terminal.waitFor('started');
  const family = familyOf([terminal.pid]);

  await world.dispose();
  expect(family).toHaveLength(2);
  expect(survivorsOf(family)).toEqual([]);
});

test.each([20, 160])('a component is drawn %i columns wide', (width) => {
  const ends = (
    <Box justifyContent="space-between">
      <Text>a</Text>
      <Text>z</Text>
    </Box>
  );
  expect(drawComponent(ends, width)).toBe(`a${' '.repeat(width - 2)}z`);
});

test('events fold into a state', () => {
  const { items } = stateAfter([...userSays('Hi'), ...claudeSays('Hello')]);
  expect(items.map(({ kind }) => kind)).toEqual(['message', 'text']);
});
