import { descendsFrom, markedProcesses, type ProcessId, terminate } from '../../system/processes.ts';
import { SESSION_VARIABLE } from '../contract.ts';

/** A process may start another as it ends. */
const SWEEPS = 3;

/**
 * Ends what these sessions have left running: Claude Code itself after a crash, and any command that outlived it.
 * `recorded` covers a process whose environment can't be read.
 */
export async function endStrays(sessionIds: readonly string[], recorded: readonly ProcessId[] = []): Promise<void> {
  const marks = sessionIds.map(markOf);
  await Promise.all([...recorded.map(terminate), sweep(marks, () => true)]);
}

/** Spares what the server itself runs for the session, such as a `!` command or its next process. */
export const endOrphans = (sessionId: string): Promise<void> =>
  sweep([markOf(sessionId)], ({ pid }) => !descendsFrom(pid, process.pid));

const markOf = (sessionId: string): string => `${SESSION_VARIABLE}=${sessionId}`;

async function sweep(marks: readonly string[], isStray: (found: ProcessId) => boolean): Promise<void> {
  for (let round = 0; round < SWEEPS && marks.length > 0; round++) {
    const strays = markedProcesses(marks).filter(isStray);
    if (strays.length === 0) return;
    await Promise.all(strays.map(terminate));
  }
}
