// What Mullion knows of Claude Code's own slash commands.
import type { Message } from './message.ts';

const CLEAR = /^\/(clear|reset|new)(\s|$)/;
const LOCAL_COMMAND = /^\/(context|cost|usage|compact|model|effort)(\s|$)/;
const UNAVAILABLE = /^\/[\w:-]+ isn't available in this environment\.$/;

export const isClear = ({ text, literal }: Message): boolean => !literal && CLEAR.test(text);

/** Whether it is a command that asks Claude nothing. */
export const isLocalCommand = ({ text, literal }: Message): boolean => !literal && LOCAL_COMMAND.test(text);

/** Whether this is how a hosted Claude Code answers a command that only its own UI has. */
export const needsOwnUi = (reply: string): boolean => UNAVAILABLE.test(reply);

/** Slash commands that only Claude Code's own UI has. */
export const OWN_UI_COMMANDS = [
  'config',
  'feedback',
  'hooks',
  'ide',
  'memory',
  'permissions',
  'plugin',
  'sandbox',
  'status',
  'theme',
] as const;

/** What a handoff can run. A client names one of these, and never a command line. */
export const HANDOFF_TARGETS = ['claude', 'shell', 'login', 'logout', ...OWN_UI_COMMANDS] as const;
export type HandoffTarget = (typeof HANDOFF_TARGETS)[number];
