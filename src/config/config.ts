// The user's `config.json`: its type, its defaults and its loading.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Effort, PermissionMode } from '../session/state.ts';
import { log } from '../system/log.ts';
import { configFolder, type Environment, pathsFor } from '../system/paths.ts';
import { Refusal } from '../system/refusal.ts';
import { errorText } from '../text/format.ts';

export interface HostConfig {
  /** An SSH destination. */
  readonly host: string;
  /** What the host's shell runs in place of `mullion`. */
  readonly command?: string;
}

/** By command id. An entry replaces that command's own keys, and an empty one unbinds it. */
export type Bindings = Readonly<Record<string, readonly string[]>>;

export interface Config {
  readonly prefix: readonly string[];
  /** Keys that follow the prefix. */
  readonly keys: Bindings;
  /** Keys that need no prefix. */
  readonly directKeys: Bindings;
  readonly hosts: readonly HostConfig[];
  readonly notifications: {
    readonly bell: boolean;
    readonly terminal: boolean;
    readonly title: boolean;
    /** A shell command. What happened reaches it in variables, never in its text. */
    readonly command?: string;
  };
  readonly mouse: boolean;
  /** The composer's keys. Without it, Claude Code's setting of that name decides. */
  readonly editorMode?: 'normal' | 'vim';
  /** For new sessions. What is missing is left to Claude Code. */
  readonly defaults: { readonly model?: string; readonly permissionMode?: PermissionMode; readonly effort?: Effort };
  /** How long an idle session keeps its process. */
  readonly sleepAfterMinutes: number;
}

export const DEFAULT_CONFIG: Config = {
  prefix: ['ctrl+b', 'ctrl+space'],
  keys: {},
  directKeys: {},
  hosts: [],
  notifications: { bell: true, terminal: true, title: true },
  mouse: true,
  defaults: {},
  sleepAfterMinutes: 10,
};

/** Reads the config, and refuses a file with any mistake: a mistyped key may be the one that makes new sessions safe. */
export async function loadConfig(env: Environment): Promise<Config> {
  const file = pathsFor(env).configFile;
  const text = readIfExists(file);
  // Most users have no file, and start faster without the schema library.
  return text === undefined ? DEFAULT_CONFIG : (await import('./parse.ts')).parseConfig(text, file);
}

/** The hosts, for commands that need nothing else of the config. A mistake is reported, and stops none of them. */
export async function loadHosts(env: Environment, report: (mistake: string) => void): Promise<readonly HostConfig[]> {
  try {
    return (await loadConfig(env)).hosts;
  } catch (error) {
    report(errorText(error));
  }
  try {
    return (await import('./parse.ts')).parseValidHosts(readIfExists(pathsFor(env).configFile) ?? '');
  } catch (error) {
    log.debug('No hosts were read from the config', error);
    return [];
  }
}

export interface EditorSettings {
  readonly isVim: boolean;
  /** Pairs of keys, such as `jj`, that stand for Esc in Vim's insert mode. */
  readonly escapes: readonly string[];
}

/** The composer's settings. Keys are the user's habit, so this machine's decide for sessions on any host. */
export function editorSettings(config: Config, env: Environment): EditorSettings {
  const { editorMode, vimInsertModeRemaps } = claudeSettings(env);
  return {
    isVim: (config.editorMode ?? editorMode) === 'vim',
    escapes: Object.entries(vimInsertModeRemaps ?? {}).flatMap(([keys, to]) => (to === '<Esc>' ? [keys] : [])),
  };
}

/** Claude Code's user settings. A file that can't be read is for Claude Code to report. */
function claudeSettings(env: Environment): Record<string, unknown> {
  try {
    return JSON.parse(readIfExists(join(configFolder(env), 'settings.json')) ?? '{}') ?? {};
  } catch (error) {
    log.debug('Claude Code’s settings were not read', error);
    return {};
  }
}

function readIfExists(file: string): string | undefined {
  try {
    return new TextDecoder().decode(readFileSync(file));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw new Refusal(`Can't read ${file}: ${errorText(error)}`);
  }
}
