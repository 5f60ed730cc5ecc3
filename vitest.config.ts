import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

const tags = [{ name: 'slow', description: 'Takes seconds by itself, so `npm run test:rules` leaves it out.' }];

/** The options for tests that run the built program. The drills, the install test and the benchmark share them. */
export const withBuild = {
  globalSetup: 'test/support/build.ts',
  tags,
  // An end-to-end test runs a server, a client and several Claude Codes, often on a small shared machine.
  maxWorkers: 2,
  testTimeout: 180_000,
  hookTimeout: 60_000,
  expect: { poll: { timeout: 45_000, interval: 100 } },
};

/** A test that starts programs or mocks a module can't share its modules with the rules' tests. */
const NEEDS_ISOLATION = /\b(createWorld|TestTerminal|execa|child_process|vi\.mock)\b/;
const root = import.meta.dirname;
// The install test needs the registry, so it has a command of its own: `npm run test:install`.
const files = globSync('test/**/*.test.{ts,tsx}', { cwd: root, exclude: ['test/install/**'] });
const { programs, rules } = Object.groupBy(files, (file) =>
  file.startsWith('test/e2e/') || NEEDS_ISOLATION.test(readFileSync(join(root, file), 'utf8')) ? 'programs' : 'rules',
);

export default defineConfig({
  test: {
    maxWorkers: withBuild.maxWorkers,
    projects: [
      {
        test: {
          name: 'rules',
          include: rules,
          tags,
          // The files share their modules, which is most of the time saved. None may leave a mock behind.
          isolate: false,
          restoreMocks: true,
          unstubEnvs: true,
          setupFiles: 'test/support/real-timers.ts',
          testTimeout: 60_000,
          expect: withBuild.expect,
          provide: { buildFailure: 'A test file must name createWorld itself to get a build.' },
        },
      },
      { test: { ...withBuild, name: 'programs', include: programs, maxWorkers: undefined } },
    ],
  },
});
