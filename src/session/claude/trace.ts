// The protocol trace. With `MULLION_TRACE=1` in a session's environment, each line to and from its Claude Code is
// added to `trace.log` in the session's folder, with secrets masked.
import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { PassThrough, type Readable, type Writable } from 'node:stream';
import { logFailure } from '../../system/log.ts';
import type { Environment } from '../../system/paths.ts';
import { withoutSecrets } from '../../system/secrets.ts';
import { parseJson } from '../../text/json.ts';

interface Pipes {
  readonly stdin: Writable;
  readonly stdout: Readable;
}

/** Settings and MCP servers keep credentials in these fields, under names that nobody can foresee. */
const MASKED_FIELDS = new Set(['env', 'headers', 'args']);

/** Returns the pipes to use in place of these. */
export function traceProtocol(pipes: Pipes, folder: string, env: Environment): Pipes {
  if (env.MULLION_TRACE !== '1') return pipes;
  const file = createWriteStream(join(folder, 'trace.log'), { flags: 'a', mode: 0o600 });
  file.on('error', logFailure('warn', 'The trace could not be written'));
  const follow = (input: Readable, to: 'claude' | 'mullion'): void =>
    void createInterface({ input }).on('line', (line) => file.write(traceLine(to, line, env)));
  const [stdin, stdout] = [new PassThrough(), pipes.stdout.pipe(new PassThrough())];
  stdin.pipe(pipes.stdin);
  follow(stdin, 'claude');
  follow(pipes.stdout, 'mullion');
  pipes.stdout.once('close', () => file.end());
  return { stdin, stdout };
}

function traceLine(to: string, line: string, env: Environment): string {
  const mask = (field: string, value: unknown): unknown => {
    if (MASKED_FIELDS.has(field)) return '[masked]';
    return typeof value === 'string' ? withoutSecrets(value, env) : value;
  };
  return `${JSON.stringify({ at: new Date().toISOString(), to, message: parseJson(line) }, mask)}\n`;
}
