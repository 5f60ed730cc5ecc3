import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { CLI_BUNDLE } from '../bundles.ts';
import type { Environment } from '../system/paths.ts';

/** Runs a command as a user would, with only the given environment. */
export async function mullion(args: readonly string[], options: { env: Environment; cwd: string }): Promise<void> {
  await promisify(execFile)(process.execPath, [CLI_BUNDLE, ...args], options);
}
