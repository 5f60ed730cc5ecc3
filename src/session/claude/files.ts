import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { configFolder } from '../../system/claude-folder.ts';
import { type Environment, homeOf } from '../../system/paths.ts';
import { parseJson } from '../../text/json.ts';

/** Where Claude Code keeps a conversation, whichever folder it was begun in. */
export function conversationFile(env: Environment, conversation: string): string | undefined {
  const projects = join(configFolder(env), 'projects');
  if (!existsSync(projects)) return undefined;
  return readdirSync(projects)
    .map((project) => join(projects, project, `${conversation}.jsonl`))
    .find(existsSync);
}

const trustRecord = z.object({
  projects: z.record(
    z.string(),
    z.object({ hasTrustDialogAccepted: z.boolean() }).catch({ hasTrustDialogAccepted: false }),
  ),
});

/** The folders that the user has trusted in Claude Code's own UI. */
export function foldersTrustedByClaude(env: Environment): string[] {
  const path = join(env.CLAUDE_CONFIG_DIR || homeOf(env), '.claude.json');
  const record = existsSync(path)
    ? trustRecord.safeParse(parseJson(new TextDecoder().decode(readFileSync(path)))).data
    : undefined;
  return Object.entries(record?.projects ?? {}).flatMap(([folder, project]) =>
    project.hasTrustDialogAccepted ? [folder] : [],
  );
}

/** The id of the conversation that a file holds. */
export const conversationIn = (path: string): string => basename(path, '.jsonl');
