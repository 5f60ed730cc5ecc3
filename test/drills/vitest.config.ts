import { defineConfig } from 'vitest/config';
import { withBuild } from '../../vitest.config.ts';

/** Property tests and fuzzing. They are quick, so `npm test` has them too. */
const PROPERTIES = [
  'test/store/*.test.ts',
  'test/rpc/*.test.ts',
  'test/session/claude/stream.test.ts',
  'test/screen/input/decode.test.ts',
  'test/gate/extract.test.ts',
  'test/workflow/run.test.ts',
];

export default defineConfig({
  test: { ...withBuild, include: ['test/drills/*.drill.ts', ...PROPERTIES], testTimeout: 900_000 },
});
