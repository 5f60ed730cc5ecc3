import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { cp, mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { configFolder } from '../../../system/claude-folder.ts';
import type { Environment } from '../../../system/paths.ts';
import { conversationIn } from '../files.ts';

/** The folders in which Claude Code keeps a conversation's file checkpoints and its checklist, under its id. */
const KEPT_BY_ID = ['file-history', 'tasks'];

/**
 * Makes a conversation of its own out of the one at `source`, up to the entry `before`, and returns its id.
 * Claude Code's `--fork-session` would write nothing until the first turn, and its own UI ignores a cut.
 */
export async function copyConversation(env: Environment, source: string, before?: string): Promise<string> {
  const { copySubagentsForFork, copyTranscriptForFork } = await import('@anthropic-ai/claude-agent-sdk/core');
  const sessionId = randomUUID();
  const forkFile = join(dirname(source), `${sessionId}.jsonl`);
  const partial = `${forkFile}.partial`;
  try {
    const destination = createWriteStream(partial, { mode: 0o600, flush: true });
    await copyTranscriptForFork(createReadStream(source), destination, { sessionId, before, withoutNames: true });
    await rename(partial, forkFile);
  } finally {
    await rm(partial, { force: true });
  }
  await copySubagentsForFork({ sourceFile: source, forkFile, agentIds: [], createFile, warn: console.error });
  for (const folder of KEPT_BY_ID.map((name) => join(configFolder(env), name))) {
    const kept = join(folder, conversationIn(source));
    if (existsSync(kept)) await cp(kept, join(folder, sessionId), { recursive: true });
  }
  return sessionId;
}

async function createFile(folder: string, name: string, content: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(join(folder, name), content, { mode: 0o600 });
}
