// Marks what a session starts, and ends it with the session. Daemons are spared, with all that they start.
import { existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { writeFileSync } from 'atomically';
import { PRIVATE_FOLDER } from '../../store/files.ts';
import { daemonOf, isUnderServer, rootOf, type SessionProcesses, SHELL_VARIABLE } from '../../system/daemons.ts';
import { log, logFailure } from '../../system/log.ts';
import type { Environment } from '../../system/paths.ts';
import {
  ancestry,
  type ProcessId,
  type ProcessInfo,
  processTable,
  terminate,
  terminateEach,
  variableOf,
} from '../../system/processes.ts';
import { SESSION_VARIABLE } from '../contract.ts';

/** A process may start another as it ends. */
const SWEEPS = 3;
/** In the store, which is the server's current folder. It has the script, and an empty file for each shell. */
const SHELLS = 'shells';
const SCRIPT = join(SHELLS, 'mark.sh');
const SHELL_FILE = /^(.+)\.(\d+)$/;
/** A group whose oldest process started further than this from a shell's record may only have reused its id. */
const SHELL_AGE_MS = 60_000;
const CLOCK_SLACK_MS = 1000;

/**
 * What the shell of each command runs first. It exports its id, records it for the programs whose environment is
 * hidden or cleared, and gives back the user's own `CLAUDE_ENV_FILE`.
 */
export const MARK_SHELL = `export ${SHELL_VARIABLE}=$$
if [ -d "\${MULLION_SHELLS-}" ]; then (umask 077; true >| "$MULLION_SHELLS/$${SESSION_VARIABLE}.$$") 2>/dev/null || true; fi
if [ -n "\${MULLION_ENV_FILE-}" ]; then export CLAUDE_ENV_FILE="$MULLION_ENV_FILE"; else unset CLAUDE_ENV_FILE; fi
`;

const SOURCE_USERS_FILE = `if [ -r "\${CLAUDE_ENV_FILE-}" ]; then . "$CLAUDE_ENV_FILE"; fi\n`;

/** Claude Code runs the script that `CLAUDE_ENV_FILE` names before each Bash command, in that command's shell. */
export function markEnvironment(env: Environment, sessionId: string): Environment {
  const script = resolve(SCRIPT);
  return {
    ...env,
    [SESSION_VARIABLE]: sessionId,
    [SHELL_VARIABLE]: undefined,
    MULLION_SHELLS: resolve(SHELLS),
    MULLION_ENV_FILE: env.CLAUDE_ENV_FILE === script ? env.MULLION_ENV_FILE : env.CLAUDE_ENV_FILE,
    CLAUDE_ENV_FILE: script,
  };
}

/** Read-only, since hooks are told its path and may take it for a file to append to. */
export function writeShellScript(): void {
  try {
    mkdirSync(SHELLS, { recursive: true, mode: PRIVATE_FOLDER });
    writeFileSync(SCRIPT, MARK_SHELL + SOURCE_USERS_FILE, { mode: 0o400, fsync: false, timeout: 0 });
  } catch (error) {
    // A full disk must not keep the server from starting.
    log.warn('The script that marks shells could not be written', error);
  }
}

/**
 * Ends all that these sessions have running, and returns a note that names their daemons, if they have any.
 * `recorded` are their Claude Codes, which may have outlived a server. `commands` are `!` commands that go on.
 */
export async function endSessionProcesses(
  sessionIds: readonly string[],
  recorded: readonly ProcessId[] = [],
  commands: readonly ProcessId[] = [],
): Promise<string[]> {
  await Promise.all(recorded.map(terminate));
  const daemons = await sweep(sessionIds, (session, info) => commands.some((each) => isPartOf(each, session, info)));
  const names = daemons.map((daemon) => `${daemon.program()} (process ${daemon.pid})`);
  return names.length === 0
    ? []
    : [`Left running as ${names.length > 1 ? 'daemons' : 'a daemon'}: ${names.join(', ')}.`];
}

/** After any end of a session's process. Spares what the server itself runs for the session, and its `!` command. */
export async function endOrphans(sessionId: string, command?: ProcessId): Promise<void> {
  await sweep(
    [sessionId],
    (session, info) =>
      isUnderServer(session, info.pid) ||
      isUnderServer(session, info.group) ||
      (command !== undefined && isPartOf(command, session, info)),
  );
}

/** Whether a process is in the group that `leader` leads, or descends from one that is. */
const isPartOf = (leader: ProcessId, { table }: SessionProcesses, { pid }: ProcessInfo): boolean =>
  table.get(leader.pid)?.startTime === leader.startTime &&
  ancestry(table, pid).some(({ group }) => group === leader.pid);

/** Whether a command has left a job running, as `nohup` does, which `endOrphans` would end. */
export async function hasRunningJob(sessionId: string): Promise<boolean> {
  const session = await processesOf(new Set([sessionId]));
  return session.table.all().some((info) => session.isInShell?.(info));
}

/** Returns the daemons. It never fails, since no close or restart should. */
async function sweep(
  sessionIds: readonly string[],
  isSpared: (session: SessionProcesses, info: ProcessInfo) => boolean,
): Promise<ProcessInfo[]> {
  const daemons = new Set<ProcessInfo>();
  try {
    for (let round = 0; round < SWEEPS && sessionIds.length > 0; round++) {
      const session = await processesOf(new Set(sessionIds));
      daemons.clear();
      const orphans = session.table.all().filter((info) => {
        if (!rootOf(session, info.pid)) return false;
        const daemon = daemonOf(session, info.pid);
        if (daemon) daemons.add(daemon);
        return !daemon && !isSpared(session, info);
      });
      if (orphans.length === 0) break;
      await terminateEach(orphans);
    }
  } catch (error) {
    log.error('A session’s processes could not all be ended', error);
  }
  return [...daemons];
}

async function processesOf(sessionIds: ReadonlySet<string>): Promise<SessionProcesses> {
  // Listed before the table is read, so that a shell that is not in the table has certainly ended.
  const files = existsSync(SHELLS) ? readdirSync(SHELLS) : [];
  const table = await processTable();
  const all = table.all();
  const shells = new Set<number>();
  for (const name of files) {
    const [, sessionId = '', pid] = SHELL_FILE.exec(name) ?? [];
    if (!sessionIds.has(sessionId)) continue;
    const path = join(SHELLS, name);
    const recordedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const members = all.filter(({ group }) => group === Number(pid));
    if (isShellGroup(members, recordedAt)) shells.add(Number(pid));
    else await rm(path, { force: true }).catch(logFailure('debug', `Can't remove ${path}`));
  }
  return {
    table,
    server: process.pid,
    isMarked: (info) => sessionIds.has(variableOf(info, SESSION_VARIABLE) ?? ''),
    isInShell: ({ group }) => shells.has(group),
  };
}

/** Whether these processes, all of one group, are those of the shell that recorded the group's id at that time. */
export function isShellGroup(members: readonly ProcessInfo[], recordedAt: number): boolean {
  const age = Math.min(...members.map((member) => member.startedAt())) - recordedAt;
  // A living leader is the shell only if it was there to make the record.
  const hasLeader = members.some(({ pid, group }) => pid === group);
  return age >= -SHELL_AGE_MS && age <= (hasLeader ? CLOCK_SLACK_MS : SHELL_AGE_MS);
}
