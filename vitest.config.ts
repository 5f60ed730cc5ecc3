import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.{ts,tsx}'],
    // It needs the registry, so it has a command of its own: `npm run test:install`.
    exclude: ['test/install/**'],
    globalSetup: 'test/support/build.ts',
    // An end-to-end test runs a server, a client and several Claude Codes, often on a small shared machine.
    maxWorkers: 2,
    testTimeout: 180_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 45_000, interval: 100 } },
  },
});
