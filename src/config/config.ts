import { readFileSync } from 'node:fs';
import type { Effort, PermissionMode } from '../session/state.ts';
import { type Environment, pathsFor } from '../system/paths.ts';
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

/** Refuses a file with any mistake: a mistyped key may be the one that makes new sessions safe. */
export async function loadConfig(env: Environment): Promise<Config> {
  const file = pathsFor(env).configFile;
  const text = readIfThere(file);
  // Most users have no file, and start faster without the schema library.
  return text === undefined ? DEFAULT_CONFIG : (await import('./parse.ts')).parseConfig(text, file);
}

/** For the commands that need nothing else of the config. A mistake is reported, and stops none of them. */
export async function loadHosts(env: Environment, report: (mistake: string) => void): Promise<readonly HostConfig[]> {
  try {
    return (await loadConfig(env)).hosts;
  } catch (error) {
    report(errorText(error));
  }
  try {
    return (await import('./parse.ts')).parseValidHosts(readIfThere(pathsFor(env).configFile) ?? '');
  } catch {
    return [];
  }
}

function readIfThere(file: string): string | undefined {
  try {
    return new TextDecoder().decode(readFileSync(file));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw new Refusal(`Can't read ${file}: ${errorText(error)}`);
  }
}
