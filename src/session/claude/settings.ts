// Claude Code's settings: the few that must be known before it starts, those that Mullion adds, and those it reports.
import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Settings } from '@anthropic-ai/claude-agent-sdk';
import * as z from 'zod';
import { repositoryOf } from '../../system/git.ts';
import type { Environment } from '../../system/paths.ts';
import { configFolder } from '../../system/paths.ts';
import { parseJson } from '../../text/json.ts';
import type { SessionInfo } from '../state.ts';
import { readJsonFile } from './files.ts';
import { maybe } from './stream/messages.ts';

export const settingsSchema = z
  .object({
    env: maybe(z.record(z.string(), maybe(z.string()))),
    apiKeyHelper: maybe(z.string()),
    enableAllProjectMcpServers: maybe(z.boolean()),
    enabledMcpjsonServers: maybe(z.array(z.string())),
    disabledMcpjsonServers: maybe(z.array(z.string())),
    deniedMcpServers: maybe(z.array(z.object({ serverName: maybe(z.string()) }))),
    crossSessionInbound: maybe(z.string()),
    fastMode: maybe(z.boolean()),
    fastModePerSessionOptIn: maybe(z.boolean()),
    statusLine: maybe(z.object({ command: z.string() })),
    disableAllHooks: maybe(z.boolean()),
    allowManagedHooksOnly: maybe(z.boolean()),
  })
  .catch({});

export type KnownSettings = z.infer<typeof settingsSchema>;

/** A running Claude Code's answer to `Controls.settings`. */
export const reportedSettings = z.object({
  effective: settingsSchema,
  sources: z.array(z.object({ source: z.string(), settings: settingsSchema })),
  applied: maybe(z.object({ model: z.string() })),
  errors: maybe(z.array(z.object({ file: maybe(z.string()), path: maybe(z.string()), message: z.string() }))),
});

export type ReportedSettings = z.infer<typeof reportedSettings>;

/** The folder with the local settings. Claude Code keeps one set for a repository, its subfolders and worktrees. */
export async function projectRoot(cwd: string): Promise<string> {
  // The usual case, and it spares a waking session the wait for git.
  if (statSync(join(cwd, '.git'), { throwIfNoEntry: false })?.isDirectory()) return cwd;
  return (await repositoryOf(cwd))?.main ?? cwd;
}

export const localSettingsFile = (folder: string): string => join(folder, '.claude', 'settings.local.json');

export const readUserSettings = (env: Environment): KnownSettings =>
  settingsSchema.parse(readJsonFile(join(configFolder(env), 'settings.json')));

/**
 * The settings that a session's process will load, weakest first, for what is decided before there is one to ask.
 * Managed ones are left out: Claude Code puts them above whatever Mullion makes of these.
 */
export function readSettings({ cwd, args }: SessionInfo, root: string, env: Environment): KnownSettings[] {
  const sources = flagValue(args, '--setting-sources')?.split(',') ?? ['user', 'project', 'local'];
  const files = [
    ...(sources.includes('project') ? [join(cwd, '.claude', 'settings.json')] : []),
    ...(sources.includes('local') ? [...new Set([cwd, root])].map(localSettingsFile) : []),
  ];
  const given = flagValue(args, '--settings') ?? '{}';
  const rest = [...files.map(readJsonFile), isInline(given) ? parseJson(given) : readJsonFile(resolve(cwd, given))];
  return [
    ...(sources.includes('user') ? [readUserSettings(env)] : []),
    ...rest.map((each) => settingsSchema.parse(each)),
  ];
}

export const strongest = <Value>(
  settings: readonly KnownSettings[],
  read: (each: KnownSettings) => Value | undefined,
): Value | undefined => settings.map(read).findLast((value) => value !== undefined);

/** Whether the settings turn fast mode on. Headless mode ignores `fastMode` unless its host repeats it. */
export const startsFast = (settings: readonly KnownSettings[]): boolean =>
  strongest(settings, (each) => each.fastMode) === true && !strongest(settings, (each) => each.fastModePerSessionOptIn);

const inlineSettings = z.looseObject({ env: z.looseObject({}).optional() });

/**
 * A session's flags with settings added. Only the last `--settings` counts, so they join the user's own. There is no
 * result where that names a file: a copy would expose its secrets, and move the paths that are relative to it.
 */
export function withSettings(args: readonly string[], added: Settings): readonly string[] | undefined {
  if (Object.keys(added).length === 0) return args;
  const own = inlineSettings.safeParse(parseJson(flagValue(args, '--settings') ?? '{}')).data;
  const env = added.env && { env: { ...own?.env, ...added.env } };
  return own && [...args, '--settings', JSON.stringify({ ...own, ...added, ...env })];
}

const managedSettings = z.looseObject({ deniedMcpServers: z.array(z.unknown()).default([]) });

/**
 * A session's flags with these MCP servers denied by a managed setting, where it has a `--settings` of its own. A file
 * there leaves no room for `withSettings`, and a mistake in inline JSON voids what that added.
 */
export function withDeniedServers(args: readonly string[], names: readonly string[]): readonly string[] {
  const own = managedSettings.safeParse(parseJson(flagValue(args, '--managed-settings') ?? '{}')).data;
  if (!own || names.length === 0 || flagValue(args, '--settings') === undefined) return args;
  const deniedMcpServers = [...own.deniedMcpServers, ...names.map((serverName) => ({ serverName }))];
  return [...args, '--managed-settings', JSON.stringify({ ...own, deniedMcpServers })];
}

const isInline = (value: string): boolean => value.trimStart().startsWith('{');

function flagValue(args: readonly string[], flag: string): string | undefined {
  const index = args.findLastIndex((arg) => arg === flag || arg.startsWith(`${flag}=`));
  return args[index] === flag ? args[index + 1] : args[index]?.slice(flag.length + 1);
}
