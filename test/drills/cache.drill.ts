import { chmodSync, cpSync, readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { VERSION } from '../../src/system/version.ts';
import { createWorld, MULLION, NOBODY } from '../support/index.ts';

test('an install that the user can’t write to is cached in the user’s own folder, afresh for each build', async () => {
  const world = await createWorld();
  const install = join(world.root, 'install');
  for (const name of ['bin', 'dist'])
    cpSync(join(MULLION, '../..', name), join(install, name), {
      recursive: true,
      filter: (path) => !path.includes('-cache'),
    });
  // Root can write anywhere, so it runs as someone else. Anyone else is kept out by the folder's mode.
  const user = process.getuid() === 0 ? NOBODY : {};
  chmodSync(world.root, 0o777);
  chmodSync(join(install, 'dist'), 0o555);
  const cache = join(world.root, 'own/cache/client.js.command-cache');
  const run = async () => {
    const options = { ...user, cwd: '/', env: { MULLION_HOME: join(world.root, 'own') } };
    const { stdout } = await world.run(process.execPath, [join(install, 'bin/mullion.js'), '--version'], options);
    expect(stdout).toBe(VERSION);
    return statSync(cache).ino;
  };

  const first = await run();
  expect(await run()).toBe(first);
  utimesSync(join(install, 'dist/client.js'), 1, 1);
  expect(await run()).not.toBe(first);
  expect(statSync(cache).mode & 0o077).toBe(0);
  expect(readdirSync(join(install, 'dist')).join()).not.toContain('-cache');
  chmodSync(join(install, 'dist'), 0o755);
});
