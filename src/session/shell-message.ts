import { randomUUID } from 'node:crypto';
import type { Message, Origin } from './message.ts';

type Outcome = Pick<Extract<Origin, { kind: 'shell' }>, 'output' | 'exitCode'>;

/** In the tags that Claude Code's own UI uses for a `!` command. */
export function shellMessage(command: string, { output, exitCode }: Outcome): Message {
  const failure = exitCode === null ? 'Stopped before it finished' : `Exit code ${exitCode}`;
  const text = [
    tagged('bash-input', command),
    tagged('bash-stdout', output),
    tagged('bash-stderr', exitCode === 0 ? '' : failure),
  ].join('\n');
  return { id: randomUUID(), text, literal: true, origin: { kind: 'shell', command, output, exitCode } };
}

const tagged = (tag: string, text: string): string =>
  `<${tag}>${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</${tag}>`;
