// Retention: Claude Code deletes a conversation whose file has not changed for `cleanupPeriodDays`, and renewing one
// gives it a later time. `claude --continue` goes by the same time, so what it would take is kept ahead.
import { statSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { log } from '../../../system/log.ts';
import type { SessionInfo } from '../../state.ts';
import { CONVERSATION_FOLDERS, conversationFile, isConversationFile, pathsInSync } from '../files.ts';
import { parseLines, parseRawEntry, readBytesSync } from './parser.ts';

const DAY_MS = 24 * 60 * 60 * 1000;
const DEFAULT_RETENTION_DAYS = 30;
/** Ages, as shares of the retention period. A renewed file is not made new, so that it stays behind those in use. */
const RENEW_AT_AGE = 1 / 4;
const RENEWED_AGE = 1 / 8;
/** Some file systems round a file's time down to two seconds. */
const TIME_STEP_MS = 2000;
const HEAD_BYTES = 64 * 1024;

const retentionSettings = z.object({ effective: z.object({ cleanupPeriodDays: z.number().positive().optional() }) });

/** Gives an ageing conversation, its file checkpoints and its checklist a later time. */
export function renew({ claudeFolder, conversation, retentionDays }: SessionInfo): void {
  if (!claudeFolder || !conversation) return;
  const timeAtAge = (age: number): number => Date.now() - (retentionDays ?? DEFAULT_RETENTION_DAYS) * DAY_MS * age;
  const isDue = (path: string): boolean => (modifiedAt(path) ?? Infinity) < timeAtAge(RENEW_AT_AGE);
  const renewedAt = timeAtAge(RENEWED_AGE);
  try {
    for (const folder of CONVERSATION_FOLDERS.map((name) => join(claudeFolder, name, conversation)))
      if (isDue(folder)) advanceTo(folder, renewedAt);
    const file = conversationFile({ CLAUDE_CONFIG_DIR: claudeFolder }, conversation);
    if (!file || !isDue(file)) return;
    for (const [index, path] of [file, ...continuedInstead(file)].entries())
      advanceTo(path, renewedAt + index * TIME_STEP_MS);
  } catch (error) {
    log.warn(`Can't renew the conversation ${conversation}`, error);
  }
}

export const retentionDaysIn = (settings: unknown): number | undefined =>
  retentionSettings.safeParse(settings).data?.effective.cleanupPeriodDays;

/**
 * The conversations that `--continue` takes rather than this one, oldest first: the folder's latest, and the latest
 * that was begun in Claude Code's own UI, which passes over the SDK's. The rest are left to the clean-up.
 */
function continuedInstead(file: string): Set<string> {
  const since = modifiedAt(file) ?? 0;
  const newer = pathsInSync(dirname(file))
    .filter(isConversationFile)
    .map((path) => ({ path, time: modifiedAt(path) ?? 0 }))
    .filter(({ time }) => time > since)
    .sort((one, other) => other.time - one.time)
    .map(({ path }) => path);
  const latestOfUi = begunBy(file) === 'ui' ? newer.find((path) => begunBy(path) === 'ui') : undefined;
  return new Set([latestOfUi, newer.find(begunBy)].filter((path) => path !== undefined));
}

/** Nothing for a file that has no entry, or can't be read. */
function begunBy(path: string): 'ui' | 'sdk' | undefined {
  try {
    const head = readBytesSync(path, HEAD_BYTES, 'start');
    const [first] = parseLines(head.toString().split('\n'), parseRawEntry);
    if (!first && head.length < HEAD_BYTES) return undefined;
    return first?.entrypoint?.startsWith('sdk') ? 'sdk' : 'ui';
  } catch (error) {
    log.warn(`Can't read ${path}`, error);
    return undefined;
  }
}

const modifiedAt = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.mtimeMs;

function advanceTo(path: string, time: number): void {
  if ((modifiedAt(path) ?? Infinity) < time) utimesSync(path, new Date(time), new Date(time));
}
