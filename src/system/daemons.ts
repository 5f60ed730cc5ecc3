// Tells a session's daemons, such as a tmux server, from its commands.
//
// Claude Code starts the shell of each command with `setsid`. So in the process table a `nohup` job looks just like a
// daemon that forked twice: an orphan in a group whose leader has gone. Each shell therefore exports its own id, and
// what has since left that group has called `setsid`.
import { ancestry, type ProcessInfo, type ProcessTable, processTableSync, variableOf } from './processes.ts';

export const SHELL_VARIABLE = 'MULLION_SHELL';
/** In place of a session's id, for a bridge that a daemon on another machine has opened. */
export const REMOTE_DAEMON = 'remote-daemon';

/** A session's processes, in one reading of the table. */
export interface SessionProcesses {
  readonly table: ProcessTable;
  /** Whether its environment has the session's id. */
  isMarked(info: ProcessInfo): boolean;
  /** Whether it is in the group of one of the session's shells, which holds even if its environment says nothing. */
  isInShell?(info: ProcessInfo): boolean;
  /** Not the session's, even if it was started from one of the session's daemons. */
  readonly server?: number;
}

/** The furthest ancestor that is known to be the session's, or nothing if the process is not the session's. */
export function rootOf(session: SessionProcesses, pid: number): ProcessInfo | undefined {
  const ancestors = ancestry(session.table, pid);
  const server = ancestors.findIndex((each) => each.pid === session.server);
  return (server < 0 ? ancestors : ancestors.slice(0, server)).findLast(
    (each) => session.isMarked(each) || session.isInShell?.(each),
  );
}

/** The daemon that a process is, or was started by. */
export function daemonOf(session: SessionProcesses, pid: number): ProcessInfo | undefined {
  const root = rootOf(session, pid);
  if (!root || session.isInShell?.(root) || isUnderServer(session, root.pid)) return undefined;
  const shell = Number(variableOf(root, SHELL_VARIABLE));
  if (shell === root.group) return undefined;
  if (root.isSessionLeader) return root;
  // An orphan belongs with the leader of its group, such as the shell of a tmux pane.
  const leader = session.table.get(root.group);
  const daemon = leader?.isSessionLeader && rootOf(session, leader.pid) !== root && daemonOf(session, leader.pid);
  return daemon || (shell ? root : undefined);
}

export const isUnderServer = ({ table, server }: SessionProcesses, pid: number): boolean =>
  ancestry(table, pid).some(({ parent }) => parent === server);

/** Whether this process, whose environment has a session's id in `variable`, runs in a daemon of that session. */
export function runsInDaemon(variable: string): boolean {
  const isMarked = (info: ProcessInfo): boolean => variableOf(info, variable) === process.env[variable];
  return daemonOf({ table: processTableSync(), isMarked }, process.pid) !== undefined;
}
