// Approval of the servers in `.mcp.json`. Claude Code's own UI asks about each new one, while headless mode starts all
// that were not refused. So the asking falls to Mullion, which shares the UI's answers.

import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import type { QuestionDraft } from '../../../question/question.ts';
import { git, gitSucceeds } from '../../../system/git.ts';
import { logFailure } from '../../../system/log.ts';
import type { Environment } from '../../../system/paths.ts';
import { commandWithoutSecrets } from '../../../system/secrets.ts';
import { oneLine } from '../../../text/format.ts';
import { globalConfigFile, readJsonFile, updateJsonFile } from '../files.ts';
import { type KnownSettings, localSettingsFile, settingsSchema, strongest } from '../settings.ts';
import { maybe } from '../stream/messages.ts';

const text = maybe(z.string());
const serverSchema = z
  .object({
    command: text,
    args: maybe(z.array(z.string())),
    env: maybe(z.record(z.string(), z.unknown())),
    url: text,
    headersHelper: text,
  })
  .catch({});
const mcpFile = z.object({ mcpServers: z.record(z.string(), serverSchema) });

export type ProjectServer = z.infer<typeof serverSchema> & { readonly name: string; readonly file: string };

/** The servers of `.mcp.json` in a folder and in each one above it. For a name, the nearest wins. */
export function projectServers(folder: string): ProjectServer[] {
  const file = join(folder, '.mcp.json');
  const own = mcpFile.safeParse(readJsonFile(file)).data?.mcpServers ?? {};
  const above = folder === dirname(folder) ? [] : projectServers(dirname(folder));
  return [
    ...Object.entries(own).map(([name, server]) => ({ ...server, name, file })),
    ...above.filter(({ name }) => !Object.hasOwn(own, name)),
  ];
}

export function serverStatus(name: string, settings: readonly KnownSettings[]): 'approved' | 'declined' | 'unanswered' {
  if (settings.some((each) => each.disabledMcpjsonServers?.includes(name))) return 'declined';
  const isApproved =
    settings.some((each) => each.enabledMcpjsonServers?.includes(name)) ||
    strongest(settings, (each) => each.enableAllProjectMcpServers);
  return isApproved ? 'approved' : 'unanswered';
}

const globalConfig = z.object({ projects: z.record(z.string(), z.unknown()) });

/** The answers that older releases of Claude Code kept in the global config, which still count. */
export const legacyAnswers = (root: string, env: Environment): KnownSettings =>
  settingsSchema.parse(globalConfig.safeParse(readJsonFile(globalConfigFile(env))).data?.projects[root]);

/** The question about a new server. It is stored, so it shows no secret, and only the names of the server's variables. */
export function serverQuestion(server: ProjectServer, env: Environment): QuestionDraft {
  const lines = [
    server.command && commandWithoutSecrets([server.command, ...(server.args ?? [])], env),
    server.url && commandWithoutSecrets([server.url], env),
    server.headersHelper && `For its headers it runs: ${commandWithoutSecrets([server.headersHelper], env)}`,
    Object.keys(server.env ?? {}).length > 0 && `It sets ${Object.keys(server.env ?? {}).join(', ')}`,
  ];
  return {
    kind: 'consent',
    summary: oneLine(`asks whether to start the MCP server ${server.name}`),
    steps: [
      {
        title: `Start the new MCP server ${server.name}?`,
        details: [
          { kind: 'code', text: lines.filter(Boolean).join('\n') },
          { kind: 'text', text: `It is in ${server.file}, and can run code as you.` },
        ],
        choices: [
          // First, so that Enter alone starts nothing.
          { key: 'n', word: 'no', head: 'No, go on without it', verdict: 'deny' },
          { key: 'y', word: 'yes', head: 'Yes', verdict: 'allow' },
          { key: 'a', word: 'always', head: 'Yes, and all of this project’s servers from now on' },
        ],
      },
    ],
  };
}

const names = z.array(z.string()).optional();
const savedAnswers = z.looseObject({ enabledMcpjsonServers: names, disabledMcpjsonServers: names });

/** The settings with the answer added, which is the key of one of the question's rows. */
export function withServerAnswer<Saved extends KnownSettings>(settings: Saved, name: string, key: string): Saved {
  const list = key === 'n' ? 'disabledMcpjsonServers' : 'enabledMcpjsonServers';
  const all = key === 'a' && { enableAllProjectMcpServers: true };
  return { ...settings, [list]: [...new Set([...(settings[list] ?? []), name])], ...all };
}

export async function saveServerAnswer(name: string, key: string, root: string, env: Environment): Promise<void> {
  const file = localSettingsFile(root);
  updateJsonFile(file, savedAnswers, (settings) => withServerAnswer(settings, name, key));
  // Committed, one person's answers would be everyone's.
  const context = { cwd: root, env };
  if (await gitSucceeds(context, 'check-ignore', '--no-index', file)) return;
  const exclude = await git(context, 'rev-parse', '--git-path', 'info/exclude').catch(
    logFailure('debug', 'git named no exclude file'),
  );
  if (!exclude) return;
  mkdirSync(dirname(resolve(root, exclude)), { recursive: true });
  appendFileSync(resolve(root, exclude), '\n**/.claude/settings.local.json\n');
}
