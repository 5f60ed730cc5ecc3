// The sessions' processes that have no server, as after a crash. Finding them starts none.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { SESSION_VARIABLE } from '../server/contract.ts';
import { daemonOf, type SessionProcesses } from '../system/daemons.ts';
import { type Environment, pathsFor } from '../system/paths.ts';
import { type ProcessInfo, processTableSync, variableOf } from '../system/processes.ts';

/** Call where no server runs. Gives the topmost of each family, without daemons, which are meant to stay. */
export function findLeftovers(env: Environment): ProcessInfo[] {
  const journals = join(pathsFor(env).state, 'journals');
  if (!existsSync(journals)) return [];
  const ids = new Set(readdirSync(journals));
  const sessions: SessionProcesses = {
    table: processTableSync(),
    isMarked: (info) => ids.has(variableOf(info, SESSION_VARIABLE) ?? ''),
  };
  const marked = sessions.table.all().filter((info) => sessions.isMarked(info) && !daemonOf(sessions, info.pid));
  return marked.filter(({ parent }) => !marked.some(({ pid }) => pid === parent));
}
