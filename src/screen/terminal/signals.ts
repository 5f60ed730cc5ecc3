// Signals and job control.
import { closeSync } from 'node:fs';
import { isatty } from 'node:tty';
import { logFailure } from '../../system/log.ts';

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
export type EndingSignal = (typeof ENDING_SIGNALS)[number];

export interface ProcessHandlers {
  onEnd(signal: EndingSignal): void;
  onSuspend(): void;
  onContinue(): void;
  onResize(): void;
  /** Also called on a crash, before Node prints the error. */
  onExit(): void;
}

/** Listens for all that can happen to a process on a terminal, and returns the function that stops listening. */
export function watchProcess(handlers: ProcessHandlers): () => void {
  const hangUp = (): void => handlers.onEnd('SIGHUP');
  const listeners: [NodeJS.EventEmitter, string, () => void][] = [
    [process, 'SIGTSTP', handlers.onSuspend],
    [process, 'SIGCONT', handlers.onContinue],
    [process, 'exit', handlers.onExit],
    [process.stdout, 'resize', handlers.onResize],
    [process.stdin, 'end', hangUp],
    [process.stdin, 'error', hangUp],
  ];
  // Ink and execa listen through signal-exit, which kills the process if it finds no other listener. `onEnd` removes
  // ours, so it waits until they have all been called.
  for (const signal of ENDING_SIGNALS)
    listeners.push([process, signal, () => process.nextTick(handlers.onEnd, signal)]);
  for (const [emitter, event, listener] of listeners) emitter.on(event, listener);
  // Node ignores this signal, so that a write past the file size limit only fails. signal-exit would die of it.
  process.on('SIGXFSZ', ignore);
  surviveHangUp();
  return () => {
    for (const [emitter, event, listener] of listeners) emitter.off(event, listener);
  };
}

/** Keeps the process alive for its last save: a hang-up comes more than once, and fails every stream. */
function surviveHangUp(): void {
  process.on('SIGHUP', ignore);
  for (const stream of [process.stdin, process.stdout, process.stderr])
    stream.on('error', logFailure('debug', 'The terminal failed'));
  // As it exits, Node resets each terminal that is still open, and aborts if that one has gone.
  const terminals = [0, 1, 2].filter(isatty);
  process.on('exit', () => {
    for (const descriptor of terminals) if (!isatty(descriptor)) closeSync(descriptor);
  });
}

/** Stops the whole job, as Ctrl+Z does. Returns when it is continued, or at once where no shell could continue it. */
export function stopJob(): void {
  const listeners = process.listeners('SIGTSTP');
  process.removeAllListeners('SIGTSTP');
  process.kill(0, 'SIGTSTP');
  for (const listener of listeners) process.on('SIGTSTP', listener);
}

/** Has Node read the size again: resizes are told only to whoever has the terminal at the time. */
export function refreshSize(): void {
  process.kill(process.pid, 'SIGWINCH');
}

function ignore(): void {}
