import { expect, test } from 'vitest';
import { Emulator } from '../support/emulator.ts';
import { createWorld } from '../support/index.ts';

const QUERY = '\x1b[?69$p';
const SIZE = { cols: 80, rows: 24 };

test('Terminal.app is not asked about margins, and where it goes unrecognised its stray p is erased', async () => {
  const world = await createWorld();
  await world.cli('new', '--name', 'main');
  const known = world.open(['attach', 'main'], { ...SIZE, env: { TERM_PROGRAM: 'Apple_Terminal' } });
  await known.waitFor('❯');
  expect(known.raw).not.toContain(QUERY);

  const unknown = world.open(['attach', 'main'], SIZE);
  await unknown.waitFor('❯');
  await unknown.until(() => unknown.raw.includes(QUERY));
  const { raw } = unknown;
  const [silent, printing] = [new Emulator(SIZE), new Emulator(SIZE)];
  await silent.write(raw.replace(QUERY, ''));
  await printing.write(raw.replace(QUERY, 'p'));
  expect(printing.screen()).toBe(silent.screen());
});
