import { spawn } from 'node:child_process';
import type { Terminal } from './terminal.ts';

const PROGRAM_TIMEOUT_MS = 5000;

/** Puts text on the clipboard of the machine where the user sits. Never rejects. */
export async function copyToClipboard(
  terminal: Pick<Terminal, 'write'>,
  text: string,
  env: NodeJS.ProcessEnv = process.env,
): Promise<void> {
  // By default tmux ignores OSC 52 from a pane, but sends it outward itself when asked this way.
  const isSentByTmux = Boolean(env.TMUX) && (await pipeTo('tmux', ['load-buffer', '-w', '-'], text, env));
  if (!isSentByTmux) terminal.write(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`);
}

/** Resolves to whether the program succeeded. */
function pipeTo(program: string, words: string[], text: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  return new Promise((resolve) => {
    const child = spawn(program, words, { env, stdio: ['pipe', 'ignore', 'ignore'], timeout: PROGRAM_TIMEOUT_MS });
    child.on('error', () => resolve(false)).on('close', (code) => resolve(code === 0));
    child.stdin.on('error', () => resolve(false)).end(text);
  });
}
