import { defineConfig } from 'vitest/config';
import { withBuild } from '../vitest.config.ts';

const AN_HOUR_MS = 3_600_000;

export default defineConfig({
  test: {
    ...withBuild,
    include: ['bench/**/*.bench.ts'],
    maxWorkers: 1,
    testTimeout: AN_HOUR_MS,
    disableConsoleIntercept: true,
  },
});
