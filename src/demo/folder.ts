// The demo's folder: where it is, how long it lasts, and removing it.

import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLI_BUNDLE } from '../bundles.ts';
import { Refusal } from '../system/refusal.ts';
import { stateIn } from './sandbox.ts';

/** How long the demo lives on with no terminal in it. */
export const IDLE_MINUTES = 15;

const GROUP_AND_OTHER_BITS = 0o077;

/** The one folder that holds this user's demo. Its name is fixed, so that any later command finds it. */
export function demoFolder(): string {
  const uid = process.getuid?.();
  const folder = join(realpathSync(tmpdir()), `mullion-demo-${uid}`);
  const found = lstatSync(folder, { throwIfNoEntry: false });
  if (found && !(found.isDirectory() && found.uid === uid && (found.mode & GROUP_AND_OTHER_BITS) === 0)) {
    throw new Refusal(`${folder} is not your own private folder. Remove it, or set TMPDIR to another place.`);
  }
  return folder;
}

const COMMAND_TIMEOUT_MS = 30_000;

/** Ends whatever runs in a demo's folder, and removes it. It blocks, as a UI exits on hearing that its server ends. */
export function removeDemo(folder: string): void {
  const env = { PATH: process.env.PATH, HOME: folder, MULLION_HOME: stateIn(folder) };
  if (existsSync(env.MULLION_HOME))
    spawnSync(process.execPath, [CLI_BUNDLE, 'kill-server'], {
      env,
      cwd: '/',
      stdio: 'ignore',
      timeout: COMMAND_TIMEOUT_MS,
    });
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
