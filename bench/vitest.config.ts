import { defineConfig } from 'vitest/config';
import tests from '../vitest.config.ts';

export default defineConfig({ test: { ...tests.test, include: ['bench/**/*.bench.ts'], maxWorkers: 1 } });
