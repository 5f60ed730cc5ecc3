import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { cp, mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Environment } from '../../../system/paths.ts';
import { configFolder } from '../../../system/paths.ts';
import { conversationIn } from '../files.ts';
import { parseCheckpoint, withCheckpoints } from './checkpoints.ts';
import { readLines, splitLines } from './lines.ts';
import { copyPlan, planNameIn, planRename } from './plan-file.ts';

/** The folders in which Claude Code keeps a conversation's file checkpoints and its checklist, under its id. */
const KEPT_BY_ID = ['file-history', 'tasks'];

/** What the SDK's copy leaves to its caller. */
interface Source {
  readonly checkpointLines: readonly string[];
  readonly planName?: string;
}

/**
 * Makes a conversation of its own out of the one at `source`, up to the entry `before`, and returns its id.
 * Claude Code's `--fork-session` would write nothing until the first turn, and its own UI ignores a cut.
 */
export async function copyConversation(env: Environment, source: string, before?: string): Promise<string> {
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
  await copySubagentsForFork({ sourceFile: source, forkFile, agentIds: [], createFile, warn: console.error });
  for (const folder of KEPT_BY_ID.map((name) => join(configFolder(env), name))) {
    const kept = join(folder, conversationIn(source));
    // Claude Code takes a file that is older than its backup to be unchanged.
    if (existsSync(kept)) await cp(kept, join(folder, sessionId), { recursive: true, preserveTimestamps: true });
  }
  if (plan) await copyPlan(forkFile, plan);
  return sessionId;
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
