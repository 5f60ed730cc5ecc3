// Escape sequences for terminal modes, the title and desktop notifications.
import { oneLine } from '../../text/format.ts';
import { printable } from '../../text/printable.ts';

export interface Mode {
  readonly on: string;
  readonly off: string;
}

const privateMode = (mode: number): Mode => ({ on: `\x1b[?${mode}h`, off: `\x1b[?${mode}l` });

/** Buttons and drags, reported in the SGR form. */
export const MOUSE: Mode = { on: '\x1b[?1002h\x1b[?1006h', off: '\x1b[?1006l\x1b[?1002l' };

const MODES = {
  savedTitle: { on: '\x1b[22;0t', off: '\x1b[23;0t' },
  alternateScreen: privateMode(1049),
  noWrapping: { on: '\x1b[?7l', off: '\x1b[?7h' },
  bracketedPaste: privateMode(2004),
  focusEvents: privateMode(1004),
  // After the alternate screen, which has its own stack of these flags.
  kittyKeys: { on: '\x1b[>5u', off: '\x1b[<u' },
  modifyOtherKeys: { on: '\x1b[>4;2m', off: '\x1b[>4m' },
} satisfies Record<string, Mode>;

const RESET_STYLE_AND_CURSOR = '\x1b[m\x1b[?25h';

export const ENTER = Object.values(MODES)
  .map(({ on }) => on)
  .join('');

export const LEAVE = [
  RESET_STYLE_AND_CURSOR,
  MOUSE.off,
  ...Object.values(MODES)
    .map(({ off }) => off)
    .reverse(),
].join('');

export const MARGINS_MODE = 69;

/**
 * Asks whether the terminal has left and right margins, on a screen that is still empty. Terminal.app prints the `p`
 * instead, and over SSH it can't be recognised, so the line is erased too.
 */
export const marginsQuery = (env: NodeJS.ProcessEnv): string =>
  env.TERM_PROGRAM === 'Apple_Terminal' ? '' : `\x1b[?${MARGINS_MODE}$p\r\x1b[K`;

export const titleSequence = (title: string): string => `\x1b]2;${plain(title)}\x07`;

/** The bell, and a desktop notification in the one form that this terminal takes, so that none shows twice. */
export function notificationSequence(title: string, body: string, env: NodeJS.ProcessEnv): string {
  // A semicolon would end the field, and make of the rest a command for some terminals.
  const sequence = desktopNotification(plain(title).replaceAll(';', ','), plain(body).replaceAll(';', ','), env);
  return env.TMUX ? throughTmux(sequence) : sequence;
}

function desktopNotification(title: string, body: string, env: NodeJS.ProcessEnv): string {
  if (env.KITTY_WINDOW_ID || env.TERM === 'xterm-kitty') return `\x1b]99;;${title}: ${body}\x1b\\`;
  if (env.VTE_VERSION || /^(foot|rxvt)/.test(env.TERM ?? '')) return `\x1b]777;notify;${title};${body}\x07`;
  return `\x1b]9;${title}: ${body}\x07`;
}

const throughTmux = (sequence: string): string => `\x1bPtmux;${sequence.replaceAll('\x1b', '\x1b\x1b')}\x1b\\`;

const plain = (text: string): string => printable(oneLine(text));
