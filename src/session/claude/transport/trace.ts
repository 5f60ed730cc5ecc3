// The protocol trace. With `MULLION_TRACE=1` in a session's environment, each line to and from its Claude Code is
// added to a file, with secrets masked.
import { appendFileSync } from 'node:fs';
import { log } from '../../../system/log.ts';
import type { Environment } from '../../../system/paths.ts';
import { withoutSecrets } from '../../../system/secrets.ts';
import { parseJson } from '../../../text/json.ts';

export type Trace = (to: 'claude' | 'mullion', line: string) => void;

/** Settings and MCP servers keep credentials in these fields, under names that nobody can foresee. */
const MASKED_FIELDS = new Set(['env', 'headers', 'args']);

export function traceTo(file: string, env: Environment): Trace | undefined {
  if (env.MULLION_TRACE !== '1') return undefined;
  const mask = (field: string, value: unknown): unknown => {
    if (MASKED_FIELDS.has(field)) return '[masked]';
    return typeof value === 'string' ? withoutSecrets(value, env) : value;
  };
  return (to, line) => {
    try {
      const entry = { at: new Date().toISOString(), to, message: parseJson(line) };
      appendFileSync(file, `${JSON.stringify(entry, mask)}\n`, { mode: 0o600 });
    } catch (error) {
      log.warn('The trace could not be written', error);
    }
  };
}
