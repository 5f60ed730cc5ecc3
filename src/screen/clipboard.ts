// The clipboard: copying through OSC 52, tmux and the system's own programs.
import { spawn } from 'node:child_process';
import { writeText } from 'tinyclip';
import { log } from '../system/log.ts';
import type { Terminal } from './terminal.ts';

const PROGRAM_TIMEOUT_MS = 5000;

/**
 * Puts text on the clipboard of the machine where the user sits, both through the terminal and through the system.
 * Resolves to whether it is known to be there: a terminal never says if it took the text. Never rejects.
 */
export async function copyToClipboard(terminal: Pick<Terminal, 'write'>, text: string): Promise<boolean> {
  const [isCopied] = await Promise.all([copyThroughSystem(text), copyThroughTerminal(terminal, text)]);
  return isCopied;
}

/** Whether the system's clipboard is the user's. In an SSH login it is the far machine's, unless X11 is forwarded. */
export function hasLocalClipboard(env: NodeJS.ProcessEnv, platform: NodeJS.Platform): boolean {
  if (!env.SSH_CONNECTION && !env.SSH_TTY) return true;
  const usesX11 = platform !== 'darwin' && !env.WSL_DISTRO_NAME && !env.WAYLAND_DISPLAY;
  // A display of the machine's own has no host before its colon.
  return usesX11 && /^[^:]+:/.test(env.DISPLAY ?? '');
}

async function copyThroughSystem(text: string): Promise<boolean> {
  if (!hasLocalClipboard(process.env, process.platform)) return false;
  try {
    await writeText(text);
    return true;
  } catch (error) {
    log.debug("Could not copy to the system's clipboard", error);
    return false;
  }
}

async function copyThroughTerminal(terminal: Pick<Terminal, 'write'>, text: string): Promise<void> {
  // By default tmux ignores OSC 52 from a pane, but sends it outward itself when asked this way.
  const isSentByTmux = Boolean(process.env.TMUX) && (await pipeTo('tmux', ['load-buffer', '-w', '-'], text));
  if (!isSentByTmux) terminal.write(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`);
}

/** Resolves to whether the program succeeded. */
function pipeTo(program: string, args: string[], text: string): Promise<boolean> {
  return new Promise((resolve) => {
    const child = spawn(program, args, { stdio: ['pipe', 'ignore', 'ignore'], timeout: PROGRAM_TIMEOUT_MS });
    const fail = (error: Error): void => {
      log.debug(`Could not copy through ${program}`, error);
      resolve(false);
    };
    child.on('error', fail).on('close', (code) => resolve(code === 0));
    child.stdin.on('error', fail).end(text);
  });
}
