// Copies a conversation for a fork or a rewind. The SDK copies the entries, and this adds the checkpoints and the plan.
import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { appendFile, copyFile, cp, mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { log } from '../../../system/log.ts';
import { CONVERSATION_FOLDERS, conversationIn } from '../files.ts';
import {
  type Checkpoint,
  parseCheckpoint,
  parseLeaf,
  parseRawEntry,
  type RawEntry,
  readLines,
  splitLines,
} from './parser.ts';

/** A copy of a copy replaces this, so that a plan's name doesn't grow. */
const COPY_SUFFIX = /(-copy-[\da-f]{8})?$/;

interface PlanRename {
  readonly from: string;
  readonly to: string;
}

/** What the SDK's copy leaves to its caller. */
interface Source {
  readonly checkpointLines: readonly string[];
  readonly planName?: string;
}

/**
 * Makes a conversation of its own out of the one at `source`, up to the entry `before`, and returns its path.
 * Claude Code's `--fork-session` would write nothing until the first turn, and its own UI ignores a cut.
 */
export async function copyConversation(profile: string, source: string, before?: string): Promise<string> {
  const { copySubagentsForFork, copyTranscriptForFork } = await import('@anthropic-ai/claude-agent-sdk/core');
  const sessionId = randomUUID();
  const forkFile = join(dirname(source), `${sessionId}.jsonl`);
  const partial = `${forkFile}.partial`;
  const { checkpointLines, planName } = await readSource(source);
  const plan = planName ? planRename(planName, sessionId) : undefined;
  // The plan file has checkpoints too, and restoring the copy's must not touch the original's.
  const checkpoints = checkpointLines.flatMap(
    (line) => parseCheckpoint(plan ? line.replaceAll(`${plan.from}.md"`, `${plan.to}.md"`) : line) ?? [],
  );
  try {
    const copy = new PassThrough({ encoding: 'utf8' });
    await Promise.all([
      copyTranscriptForFork(createReadStream(source), copy, { sessionId, before, plan, withoutNames: true }),
      pipeline(
        withCheckpoints(splitLines(copy), checkpoints, before),
        createWriteStream(partial, { mode: 0o600, flush: true }),
      ),
    ]);
    await rename(partial, forkFile);
  } finally {
    await rm(partial, { force: true });
  }
  await copySubagentsForFork({ sourceFile: source, forkFile, agentIds: [], createFile, warn: log.warn });
  for (const folder of CONVERSATION_FOLDERS.map((name) => join(profile, name))) {
    const original = join(folder, conversationIn(source));
    // Claude Code takes a file that is older than its backup to be unchanged.
    if (existsSync(original))
      await cp(original, join(folder, sessionId), { recursive: true, preserveTimestamps: true });
  }
  if (plan) await copyPlan(forkFile, plan);
  return forkFile;
}

async function readSource(path: string): Promise<Source> {
  const checkpointLines: string[] = [];
  let planName: string | undefined;
  for await (const lines of readLines(path))
    for (const line of lines) {
      if (parseCheckpoint(line)) checkpointLines.push(line);
      planName ??= planNameIn(line);
    }
  return { checkpointLines, planName };
}

async function createFile(folder: string, name: string, content: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(join(folder, name), content, { mode: 0o600 });
}

const messageIdOf = (checkpoint: Checkpoint): string =>
  checkpoint.type === 'file-history-delta' ? checkpoint.snapshotMessageId : checkpoint.snapshot.messageId;

/** The text of a copy, cut at the message `before`, with the source's checkpoints, which the SDK's copy empties. */
async function* withCheckpoints(
  copy: AsyncIterable<string[]>,
  checkpoints: readonly Checkpoint[],
  before?: string,
): AsyncGenerator<string> {
  const remaining = Map.groupBy(checkpoints, messageIdOf);
  let lastMessageId: string | undefined;
  const restore = (line: string): string => {
    const emptied = parseCheckpoint(line);
    if (!emptied) return line && `${line}\n`;
    const id = messageIdOf(emptied);
    // A snapshot may be written ahead of its message, and so of the cut.
    const own = id === before ? undefined : remaining.get(id);
    if (!own) return '';
    remaining.delete(id);
    lastMessageId = id;
    return own.map(toLine).join('');
  };
  for await (const lines of copy) yield lines.map(restore).join('');
  // A file that was first edited after the cut is still edited, so an earlier message must be able to restore it.
  // Claude Code passes over a delta unless both of its ids are in the conversation.
  for (const each of [...remaining.values()].flat())
    if (lastMessageId && each.type === 'file-history-delta')
      yield toLine({ ...each, messageId: lastMessageId, snapshotMessageId: lastMessageId });
}

const toLine = (value: object): string => `${JSON.stringify(value)}\n`;

/** The name of the plan file. A copy needs another, or it writes over the original's plan. */
function planNameIn(line: string): string | undefined {
  const slug = line.includes('"slug":') ? parseRawEntry(line)?.slug : undefined;
  return slug?.match(/^[\w-]+$/)?.[0];
}

const planRename = (from: string, copyId: string): PlanRename => ({
  from,
  to: from.replace(COPY_SUFFIX, `-copy-${copyId.slice(0, 8)}`),
});

/**
 * Copies the plan for the conversation at `path`, and adds an entry that tells Claude: its history names the old file,
 * and Claude Code says the name again only every few turns. Editing that history would spoil the prompt cache.
 */
async function copyPlan(path: string, { from, to }: PlanRename): Promise<void> {
  let last: RawEntry | undefined;
  let parentUuid: string | undefined;
  // The `plansDirectory` setting can move it.
  let folder: string | undefined;
  for await (const lines of readLines(path))
    for (const line of lines) {
      const entry = parseRawEntry(line);
      if (entry?.isSidechain) continue;
      last = entry ?? last;
      parentUuid = entry?.uuid ?? parseLeaf(line)?.leafUuid ?? parentUuid;
      if (entry?.attachment?.planFilePath) folder = dirname(entry.attachment.planFilePath);
    }
  if (!folder || !last) return;
  const [original, own] = [join(folder, `${from}.md`), join(folder, `${to}.md`)];
  if (existsSync(original)) await copyFile(original, own);
  const content = `This conversation was copied. Leave ${original} to the original. Your plan file is now ${own}`;
  const attachment = { type: 'critical_system_reminder', content };
  const ids = { uuid: randomUUID(), sessionId: conversationIn(path), slug: to };
  const { cwd, entrypoint, version, timestamp } = last;
  const context = { isSidechain: false, cwd, entrypoint, version, timestamp };
  await appendFile(path, toLine({ parentUuid, ...context, type: 'attachment', attachment, ...ids }));
}
