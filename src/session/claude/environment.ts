// The environment that Claude Code is given.
import type { Environment } from '../../system/paths.ts';

/** An enclosing Claude Code sets these, and a child that inherits them takes itself for part of it. */
const ENCLOSING = /^(CLAUDECODE|CLAUDE_CODE_(ENTRYPOINT|SESSION_ID|CHILD_SESSION|MESSAGING_SOCKET|MESSAGING_TOKEN))$/;

/** No summaries of thinking printed as output, and no nudge to narrate. Claude Code reads both for each request. */
export const QUIET = { CLAUDE_CODE_THINKING_DISPLAY_UPDATES: 'false', CLAUDE_CODE_SILENT_TURN_REMINDER: 'false' };

/** Loads `SendUserMessage`. The SDK can't put it behind tool search, so a plain conversation goes without. */
export const USER_MESSAGES = { CLAUDE_CODE_PEWTER_OWL_TOOL: 'true' };

export function claudeEnvironment(env: Environment): Record<string, string | undefined> {
  return {
    // Claude Code's own UI has the checklist tools, and headless mode leaves them off.
    CLAUDE_CODE_ENABLE_TODO_TOOLS: '1',
    ...Object.fromEntries(Object.entries(env).filter(([name, value]) => value !== undefined && !ENCLOSING.test(name))),
    CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS: '1',
  };
}
