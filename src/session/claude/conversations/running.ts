// Claude Code's registry of its running processes: a file for each, which names the conversation that it has open.
import { watch } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { log, logFailure } from '../../../system/log.ts';
import { configFolder, type Environment } from '../../../system/paths.ts';
import { type ProcessInfo, processTable } from '../../../system/processes.ts';
import { parseJson } from '../../../text/json.ts';
import type { OpenConversation } from '../../conversations.ts';
import { logUnreadable, pathsIn } from '../files.ts';
import { maybe } from '../stream/messages.ts';

const registration = z.object({ pid: z.int().positive(), sessionId: z.string(), procStart: maybe(z.string()) });

const registry = (env: Environment): string => join(configFolder(env), 'sessions');

/** The registered processes that still live. One that is killed leaves its file behind. */
export async function listOpen(env: Environment): Promise<OpenConversation[]> {
  const paths = (await pathsIn(registry(env))).filter((path) => path.endsWith('.json'));
  const files = await Promise.all(
    paths.map((path) => readFile(path, 'utf8').catch((error) => logUnreadable(path, error) ?? '')),
  );
  const registered = files.flatMap((json) => registration.safeParse(parseJson(json)).data ?? []);
  if (registered.length === 0) return [];
  const table = await processTable();
  return registered
    .filter(({ pid, procStart }) => isSameProcess(table.get(pid), procStart))
    .map(({ pid, sessionId }) => ({ pid, conversation: sessionId }));
}

/** Calls back when one starts, changes or exits. Returns false if it can't yet, as before Claude Code's first run. */
export function watchOpen(env: Environment, onChange: () => void): boolean {
  try {
    watch(registry(env), { persistent: false }, onChange).on(
      'error',
      logFailure('warn', "Can't watch for other Claude Codes"),
    );
    return true;
  } catch (error) {
    log.debug("Can't watch for other Claude Codes yet", error);
    return false;
  }
}

const DATE = /^\w{3} \w{3} +\d+ [\d:]{8} \d{4}$/;
const TIME_ZONE_STEP_MS = 15 * 60_000;
const DAY_MS = 24 * 60 * 60_000;

/**
 * Tells a registered Claude Code from a later process with its id. `procStart` is clock ticks on Linux and the date
 * from `ps` on a Mac. One that can't be compared counts as a match, since two writers would lose messages.
 */
function isSameProcess(info: ProcessInfo | undefined, procStart = ''): boolean {
  if (!info) return false;
  const ticks = /^(\d+)_/.exec(info.startTime)?.[1];
  if (ticks) return !/^\d+$/.test(procStart) || procStart === ticks;
  if (!DATE.test(procStart.trim())) return true;
  // The date names no time zone.
  const gap = Math.abs(Date.parse(`${procStart} UTC`) - info.startedAt());
  return gap < DAY_MS && gap % TIME_ZONE_STEP_MS === 0;
}
