import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../system/paths.ts';
import { configFolder } from '../system/paths.ts';
import type { Config } from './config.ts';

export interface EditorSettings {
  readonly isVim: boolean;
  /** Pairs of keys, such as `jj`, that stand for Esc in Vim's insert mode. */
  readonly escapes: readonly string[];
}

/** Keys are the user's habit, so Claude Code's settings on this machine decide for sessions on any host. */
export function editorSettings(config: Config, env: Environment): EditorSettings {
  const { editorMode, vimInsertModeRemaps } = claudeSettings(env);
  return {
    isVim: (config.editorMode ?? editorMode) === 'vim',
    escapes: Object.entries(vimInsertModeRemaps ?? {}).flatMap(([keys, to]) => (to === '<Esc>' ? [keys] : [])),
  };
}

/** A file that can't be read is Claude Code's to report. */
function claudeSettings(env: Environment): Record<string, unknown> {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(join(configFolder(env), 'settings.json')))) ?? {};
  } catch {
    return {};
  }
}
