// What a caller may do, by where it runs. This keeps Claude from approving its own work in passing, and is no sandbox.
import * as z from 'zod';
import { daemonOf, isUnderServer, REMOTE_DAEMON, rootOf, type SessionProcesses } from '../../system/daemons.ts';
import { processTable, variableOf } from '../../system/processes.ts';
import { Refusal } from '../../system/refusal.ts';
import { type Caller, type MethodName, SESSION_VARIABLE } from '../contract.ts';
import type { Sessions } from '../sessions/registry.ts';
import { type Access, parseParams } from './methods/define.ts';

/** Where a caller runs. A `daemon` is one that a session started, such as a tmux server, where either the user or Claude may be typing. */
export type Origin = 'user' | 'daemon' | 'session';

interface Request {
  readonly name: MethodName;
  readonly access: Access;
  readonly params: unknown;
}

/** The methods that can answer a gate, where any message is the answer, even one typed in Claude Code's own UI. */
const ANSWERS_A_GATE: readonly MethodName[] = ['send', 'resend', 'beginHandoff'];
const withSession = z.object({ session: z.string() });
const grantsTrust = z.object({ trust: z.literal('grant') });

/** Finds a caller's origin from its variable and its ancestors, so that unsetting the variable changes nothing. */
export async function originOf({ env, pid }: Caller, { store }: Sessions): Promise<Origin> {
  const callerSession = env[SESSION_VARIABLE];
  const processes: SessionProcesses = {
    table: await processTable(),
    server: process.pid,
    isMarked(info) {
      const id = variableOf(info, SESSION_VARIABLE);
      return id !== undefined && (id === callerSession || Object.hasOwn(store.state.sessions, id));
    },
  };
  if (isUnderServer(processes, pid)) return 'session';
  if (daemonOf(processes, pid)) return 'daemon';
  if (rootOf(processes, pid)) return 'session';
  if (callerSession === REMOTE_DAEMON) return 'daemon';
  return callerSession === undefined ? 'user' : 'session';
}

export function checkAccess(origin: Origin, request: Request, sessions: Sessions): void {
  if (origin === 'session' && request.access !== 'read')
    throw new Refusal('From inside a session that Mullion hosts, only the commands that read work.');
  if (origin === 'daemon' && answersQuestion(request, sessions))
    throw new Refusal(
      'That would answer a question, which can’t be done from a daemon that a session started. Use another terminal.',
    );
}

function answersQuestion({ name, access, params }: Request, sessions: Sessions): boolean {
  if (access === 'answer' || grantsTrust.safeParse(params).success) return true;
  return (
    ANSWERS_A_GATE.includes(name) && sessions.find(parseParams(withSession, params).session).state.gate.up !== undefined
  );
}
