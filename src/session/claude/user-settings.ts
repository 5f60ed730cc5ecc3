// The UI reads this at its start, so it does without the schema library.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Environment, homeOf } from '../../system/paths.ts';

export interface EditorSettings {
  readonly isVim: boolean;
  /** Pairs of keys, such as `jj`, that stand for Esc in Vim's insert mode. */
  readonly escapes: readonly string[];
}

export const configFolder = (env: Environment): string => env.CLAUDE_CONFIG_DIR || join(homeOf(env), '.claude');

/** How the user has set up the prompt of Claude Code's own UI. A file that can't be read is Claude Code's to report. */
export function claudeEditorSettings(env: Environment): EditorSettings {
  try {
    const text = new TextDecoder().decode(readFileSync(join(configFolder(env), 'settings.json')));
    const { editorMode, vimInsertModeRemaps }: Record<string, unknown> = JSON.parse(text);
    const remaps = Object.entries(vimInsertModeRemaps ?? {});
    return { isVim: editorMode === 'vim', escapes: remaps.flatMap(([keys, to]) => (to === '<Esc>' ? [keys] : [])) };
  } catch {
    return { isVim: false, escapes: [] };
  }
}
