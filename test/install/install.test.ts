import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { agents, createWorld, Hold, workflow } from '../support/index.ts';

const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));

test('a packed tarball installs a mullion that works', async () => {
  const world = await createWorld();
  await npm(CHECKOUT, 'pack', '--pack-destination', world.root);
  await expectToWork(world, await install(world, join(world.root, `mullion-${manifest.version}.tgz`)));
});

// This installs the last commit, not the working tree.
test('a git URL installs a mullion that works', async () => {
  const world = await createWorld();
  await expectToWork(world, await install(world, '--install-links', `git+${pathToFileURL(CHECKOUT)}`));
});

/** npm alone keeps the caller's environment, which says how to reach the registry. */
const npm = (cwd, ...args) => execa('npm', [...args, '--no-audit', '--no-fund'], { cwd });

async function install(world, ...args) {
  const prefix = join(world.root, 'prefix');
  await npm(world.root, 'install', '--global', '--prefix', prefix, ...args);
  return join(prefix, 'bin/mullion');
}

async function expectToWork(world, mullion) {
  // With no Claude Code named or on the PATH, the one that came with the package has to run.
  await world.run('ln', ['-s', process.execPath, join(world.root, 'bin/node')]);
  const env = { MULLION_CLAUDE: undefined, PATH: `${join(world.root, 'bin')}:/usr/bin:/bin` };
  const run = (...args) => world.run(mullion, args, { env });
  const hold = new Hold();
  const launch = workflow(world.model, { name: 'audit', phases: { Scan: agents(2, [{ hold, text: 'Done.' }]) } });
  world.model.on('Audit it', [{ tools: [launch] }, 'Launched.', '```js\nconst audited = true;\n```']);

  expect((await run('--version')).stdout).toBe(manifest.version);
  await run('new', '--name=main', '--permission-mode=default', 'Audit it');
  await world.waitForStatus('main', 'waiting');
  await run('answer', 'main', 'allow');
  const terminal = world.openProgram(mullion, ['attach', 'main'], { env });
  // A run that ends sooner joins the turn that launched it, and gets no turn of its own.
  await terminal.waitFor('Launched.');
  hold.release();
  await terminal.waitFor(/agent-2.*const audited = true;/s);
  await terminal.hangUp();
  await run('kill-server');

  const demo = world.openProgram(mullion, ['demo'], { env });
  await demo.waitFor('mullion demo end');
  world.adopt(demo.pid);
  await run('demo', 'end');
}
