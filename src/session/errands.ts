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

/** What a terminal can be lent out for. A client names one of these, and never a command line. */
export const ERRANDS = ['claude', 'shell', 'login', 'logout', ...OWN_UI_COMMANDS] as const;
export type Errand = (typeof ERRANDS)[number];
