import { defineConfig } from 'vitest/config';
import { withBuild } from '../../vitest.config.ts';

export default defineConfig({
  test: { ...withBuild, include: ['test/install/*.test.ts'], testTimeout: 900_000 },
});
