import { claudeEditorSettings, type EditorSettings } from '../session/claude/user-settings.ts';
import type { Environment } from '../system/paths.ts';
import type { Config } from './config.ts';

/** Keys are the user's habit, so Claude Code's settings on this machine decide for sessions on any host. */
export function editorSettings({ editorMode }: Config, env: Environment): EditorSettings {
  const settings = claudeEditorSettings(env);
  return editorMode ? { ...settings, isVim: editorMode === 'vim' } : settings;
}
