// A conversation's plan file is named by the `slug` of its entries. A copy needs another, or it writes over the original's.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { appendFile, copyFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { parseJson } from '../../../text/json.ts';
import { conversationIn } from '../files.ts';
import { maybe } from '../stream/messages.ts';
import { readLines } from './lines.ts';

export interface PlanRename {
  readonly from: string;
  readonly to: string;
}

/** A copy of a copy replaces this, so that names don't grow. */
const COPY_SUFFIX = /(-copy-[\da-f]{8})?$/;

const named = z.object({ slug: z.string().regex(/^[\w-]+$/) });
const mainEntry = z.object({
  uuid: z.string(),
  isSidechain: z.literal(false),
  cwd: maybe(z.string()),
  entrypoint: maybe(z.string()),
  version: maybe(z.string()),
  timestamp: maybe(z.string()),
  attachment: maybe(z.object({ planFilePath: z.string() })),
});
/** Written by a rewind: the conversation goes on from this entry, and not from the last. */
const leafLine = z.object({ type: z.literal('last-prompt'), explicit: z.literal(true), leafUuid: z.string() });

export const planNameIn = (line: string): string | undefined =>
  line.includes('"slug":') ? named.safeParse(parseJson(line)).data?.slug : undefined;

export const planRename = (from: string, copyId: string): PlanRename => ({
  from,
  to: from.replace(COPY_SUFFIX, `-copy-${copyId.slice(0, 8)}`),
});

/**
 * Copies the plan for the conversation at `path`, and adds an entry that tells Claude: its history names the old file,
 * and Claude Code says the name again only every few turns. Editing that history would spoil the prompt cache.
 */
export async function copyPlan(path: string, { from, to }: PlanRename): Promise<void> {
  let last: z.infer<typeof mainEntry> | undefined;
  let parentUuid: string | undefined;
  // The `plansDirectory` setting can move it.
  let folder: string | undefined;
  for await (const lines of readLines(path))
    for (const line of lines.filter((each) => /^\{"(parentUuid|type":"last-prompt)"/.test(each)).map(parseJson)) {
      const entry = mainEntry.safeParse(line).data;
      last = entry ?? last;
      parentUuid = entry?.uuid ?? leafLine.safeParse(line).data?.leafUuid ?? parentUuid;
      if (entry?.attachment) folder = dirname(entry.attachment.planFilePath);
    }
  if (!folder) return;
  const [original, own] = [join(folder, `${from}.md`), join(folder, `${to}.md`)];
  if (existsSync(original)) await copyFile(original, own);
  const content = `This conversation was copied. Leave ${original} to the original. Your plan file is now ${own}`;
  const attachment = { type: 'critical_system_reminder', content };
  const ids = { uuid: randomUUID(), sessionId: conversationIn(path), slug: to };
  await appendFile(path, `${JSON.stringify({ parentUuid, ...last, type: 'attachment', attachment, ...ids })}\n`);
}
