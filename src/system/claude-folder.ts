import { join } from 'node:path';
import { type Environment, homeOf } from './paths.ts';

/** Where Claude Code keeps its settings and conversations. */
export const configFolder = (env: Environment): string => env.CLAUDE_CONFIG_DIR || join(homeOf(env), '.claude');
