import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { mullion } from './mullion.ts';
import { stateIn } from './sandbox.ts';

/** Ends whatever runs in a demo's folder, and removes it. */
export async function sweep(folder: string): Promise<void> {
  const env = { PATH: process.env.PATH, HOME: folder, MULLION_HOME: stateIn(folder) };
  if (existsSync(env.MULLION_HOME)) {
    // A server that was killed leaves sessions running, and only the next one to start knows to end them.
    for (const command of ['ls', 'kill-server']) await mullion([command], { env, cwd: '/' }).catch(() => {});
  }
  await rm(folder, { recursive: true, force: true, maxRetries: 5 });
}
