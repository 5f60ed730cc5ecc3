// The user's own status line: running its command, and reading its colours.
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import type { Environment } from '../../system/paths.ts';
import { shortModel } from '../../text/format.ts';
import type { SessionState, StatusSpan } from '../state.ts';
import { shellFolder, workingFolder } from '../state.ts';
import { conversationFile } from './files.ts';
import type { ReportedSettings } from './settings.ts';

const MOST_LINES = 3;
const LIMITS = { timeout: 5000, maxBuffer: 8192 };

/** Runs the `statusLine` command of Claude Code's settings, which headless mode does not. */
export async function runStatusLine(
  state: SessionState,
  env: Environment,
  settings: ReportedSettings,
): Promise<StatusSpan[][]> {
  const cwd = workingFolder(state.info);
  const command = statusCommand(settings);
  if (!command) return [];
  const input = JSON.stringify(factsOf(state, env));
  const { stdout } = await execa('/bin/sh', ['-c', command], {
    cwd,
    env: { ...env, CLAUDE_PROJECT_DIR: state.info.cwd },
    extendEnv: false,
    input,
    reject: false,
    ...LIMITS,
  });
  return stdout
    .split('\n')
    .filter((line) => line.trim())
    .slice(0, MOST_LINES)
    .map(runsOf);
}

/** A status line counts as a hook: where only managed hooks may run, only a managed one does. */
export function statusCommand({ effective, sources }: ReportedSettings): string | undefined {
  const managed = sources.find(({ source }) => source === 'policySettings')?.settings;
  if (managed?.disableAllHooks) return undefined;
  const isManagedOnly = managed?.allowManagedHooksOnly || effective.disableAllHooks;
  return (isManagedOnly ? managed : effective)?.statusLine?.command;
}

/** The JSON that such a command reads on its standard input. */
function factsOf({ info, meters }: SessionState, env: Environment): object {
  const { model = '', contextTokens = 0, contextWindow, cost } = meters;
  const used = contextWindow ? Math.round((100 * contextTokens) / contextWindow) : null;
  return {
    session_id: info.conversation,
    session_name: info.name,
    transcript_path: info.conversation && conversationFile(env, info.conversation),
    cwd: shellFolder(info),
    model: { id: model, display_name: shortModel(model).replace(/^./, (initial) => initial.toUpperCase()) },
    workspace: { current_dir: shellFolder(info), project_dir: info.cwd },
    cost: { total_cost_usd: cost },
    context_window: {
      context_window_size: contextWindow || undefined,
      total_input_tokens: contextTokens,
      used_percentage: used,
      remaining_percentage: used === null ? null : 100 - used,
    },
  };
}

/** Colours travel as numbers beside the text, so that no escape code has to. */
function runsOf(line: string): StatusSpan[] {
  const parts = `\x1b[0m${line}`.split(/\x1b\[([\d;]*)m/).slice(1);
  return parts.flatMap((sgr, index) =>
    index % 2 === 0 ? [{ sgr, text: stripVTControlCharacters(parts[index + 1] ?? '') }] : [],
  );
}
