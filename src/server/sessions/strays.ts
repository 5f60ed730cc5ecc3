import type { SessionState } from '../../session/state.ts';
import { markedProcesses, terminate } from '../../system/processes.ts';
import { SESSION_VARIABLE } from '../contract.ts';

/** Ends what sessions have left running: Claude Code itself after a crash, and any command that outlived it. */
export async function endStrays(sessions: readonly SessionState[]): Promise<void> {
  if (sessions.length === 0) return;
  const recorded = sessions.flatMap(({ process }) => process ?? []);
  const marks = sessions.map(({ info }) => `${SESSION_VARIABLE}=${info.id}`);
  await Promise.all([...recorded, ...markedProcesses(marks)].map(terminate));
}
