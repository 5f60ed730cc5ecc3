// Claude Code deletes a conversation whose file has not changed for `cleanupPeriodDays`.
import { statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { log } from '../../../system/log.ts';
import type { SessionInfo } from '../../state.ts';
import { CONVERSATION_FOLDERS, conversationFile } from '../files.ts';

const DAY_MS = 24 * 60 * 60 * 1000;
const DEFAULT_RETENTION_DAYS = 30;
/** A share of the retention period. A younger file is left alone, since `claude --continue` goes by its time. */
const RENEW_AFTER = 0.25;

const retentionSettings = z.object({ effective: z.object({ cleanupPeriodDays: z.number().positive().optional() }) });

/** Gives an ageing conversation, its file checkpoints and its checklist today's date. */
export function renew({ claudeFolder, conversation, retentionDays }: SessionInfo): void {
  if (!claudeFolder || !conversation) return;
  const now = new Date();
  const oldest = now.getTime() - (retentionDays ?? DEFAULT_RETENTION_DAYS) * DAY_MS * RENEW_AFTER;
  const folders = CONVERSATION_FOLDERS.map((name) => join(claudeFolder, name, conversation));
  try {
    for (const path of [conversationFile({ CLAUDE_CONFIG_DIR: claudeFolder }, conversation), ...folders])
      if (path && (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? oldest) < oldest) utimesSync(path, now, now);
  } catch (error) {
    log.warn(`Can't renew the conversation ${conversation}`, error);
  }
}

export const retentionDaysIn = (settings: unknown): number | undefined =>
  retentionSettings.safeParse(settings).data?.effective.cleanupPeriodDays;
