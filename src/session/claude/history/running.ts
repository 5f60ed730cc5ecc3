import { watch } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { configFolder } from '../../../system/claude-folder.ts';
import type { Environment } from '../../../system/paths.ts';
import { identify } from '../../../system/processes.ts';
import { parseJson } from '../../../text/json.ts';
import { maybe } from '../messages.ts';
import { pathsIn } from './list.ts';

export interface RunningClaude {
  readonly pid: number;
  readonly conversation: string;
}

const registration = z.object({ pid: z.int().positive(), sessionId: z.string(), procStart: maybe(z.string()) });

const registry = (env: Environment): string => join(configFolder(env), 'sessions');

/** Each Claude Code on this machine says which conversation it has open, in a file that a killed one leaves behind. */
export async function runningClaudes(env: Environment): Promise<RunningClaude[]> {
  const paths = (await pathsIn(registry(env))).filter((path) => path.endsWith('.json'));
  const files = await Promise.all(paths.map((path) => readFile(path, 'utf8').catch(() => '')));
  return files
    .flatMap((json) => registration.safeParse(parseJson(json)).data ?? [])
    .filter(isRunning)
    .map(({ pid, sessionId }) => ({ pid, conversation: sessionId }));
}

/** Calls back when one starts, changes or exits. Returns false if it can't yet, as before Claude Code's first run. */
export function watchClaudes(env: Environment, onChange: () => void): boolean {
  try {
    watch(registry(env), { persistent: false }, onChange).on('error', console.error);
    return true;
  } catch {
    return false;
  }
}

function isRunning({ pid, procStart = '' }: z.infer<typeof registration>): boolean {
  const startTime = identify(pid)?.startTime;
  // On Linux both count clock ticks, which tells it from a later process with the same id.
  return startTime !== undefined && (!/^\d+$/.test(procStart) || startTime.startsWith(`${procStart}_`));
}
