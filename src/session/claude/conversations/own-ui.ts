// How to open a conversation in Claude Code's own UI: the command, its arguments and its environment.
import type { Environment } from '../../../system/paths.ts';
import { withProfile } from '../../environment.ts';
import type { HandoffTarget } from '../../slash-commands.ts';
import type { SessionInfo, SessionState } from '../../state.ts';
import { conversationFile } from '../files.ts';

/** Variables that describe the terminal, the login and any enclosing Claude Code, which differ from window to window. */
const TERMINAL_VARIABLES = [
  /^(TERM|COLORTERM|COLORFGBG|NO_COLOR|FORCE_COLOR|COLUMNS|LINES|LANG|STY|WINDOWID|GPG_TTY|BROWSER)$/,
  /^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS|SSH_(TTY|CLIENT|CONNECTION)|__CFBundleIdentifier)$/,
  /^(TERM_|TERMINFO|TERMINAL_|LC_|TMUX|ZELLIJ|KITTY_|ITERM_|WEZTERM_|GHOSTTY_|ALACRITTY_|KONSOLE_|VTE_|WT_|VSCODE_)/,
  /^(CLAUDECODE|CLAUDE_CODE_(ENTRYPOINT|SESSION_ID|CHILD_SESSION|MESSAGING_\w+|SSE_PORT))$/,
];

/** The environment for Claude Code's own UI: the session's, on the terminal that the caller has now. */
export function handoffEnvironment(sessionEnv: Environment, callerEnv: Environment): Environment {
  const isTerminalVariable = (name: string): boolean => TERMINAL_VARIABLES.some((pattern) => pattern.test(name));
  return Object.fromEntries([
    ...Object.entries(sessionEnv).filter(([name]) => !isTerminalVariable(name)),
    ...Object.entries(callerEnv).filter(([name]) => isTerminalVariable(name)),
  ]);
}

/**
 * The command that opens a conversation in Claude Code's own UI, from a shell with the caller's environment.
 * That UI's picker leaves out conversations that the SDK began, but it takes their ids.
 */
export function resumeCommand(conversation: string, cwd: string, callerEnv: Environment, owner?: SessionInfo): string {
  const folder = withProfile(callerEnv, owner ?? {}).CLAUDE_CONFIG_DIR;
  const unset = callerEnv.CLAUDE_CONFIG_DIR ? 'env -u CLAUDE_CONFIG_DIR ' : '';
  const profile = folder ? `CLAUDE_CONFIG_DIR=${shellQuote(folder)} ` : unset;
  return `cd ${shellQuote(cwd)} && ${profile}claude --resume ${shellQuote(conversation)}`;
}

const shellQuote = (word: string): string => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** The arguments that open Claude Code's own UI as the session is set up, or that sign in or out. */
export function handoffArguments(
  { info, meters }: SessionState,
  target: Exclude<HandoffTarget, 'shell'>,
  env: Environment,
): string[] {
  if (target === 'login' || target === 'logout') return ['auth', target];
  const { conversation, model, effort } = info;
  // Left to itself, that UI goes back to the mode in which it last had the conversation.
  const permissionMode = meters.mode ?? info.permissionMode;
  const resume = conversation && conversationFile(env, conversation) ? conversation : null;
  const flags = Object.entries({ resume, model, effort, 'permission-mode': permissionMode });
  // The command comes first, since a flag such as --add-dir takes every word after it.
  return [
    ...(target === 'claude' ? [] : [`/${target}`]),
    ...flags.flatMap(([name, value]) => (value ? [`--${name}=${value}`] : [])),
    ...info.args,
  ];
}
