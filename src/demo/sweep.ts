import { spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { CLI_BUNDLE } from '../bundles.ts';
import { stateIn } from './sandbox.ts';

const COMMAND_LIMIT_MS = 30_000;

/** Ends whatever runs in a demo's folder, and removes it. It blocks, as a UI exits on hearing that its server ends. */
export function sweep(folder: string): void {
  const env = { PATH: process.env.PATH, HOME: folder, MULLION_HOME: stateIn(folder) };
  // A server that was killed leaves sessions running, and only the next one to start knows to end them.
  for (const command of existsSync(env.MULLION_HOME) ? ['ls', 'kill-server'] : []) {
    spawnSync(process.execPath, [CLI_BUNDLE, command], { env, cwd: '/', stdio: 'ignore', timeout: COMMAND_LIMIT_MS });
  }
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
