import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { readReport } from '../../session/claude/tasks/results.ts';
import type { ReadResult, Run, RunReport } from '../../workflow/types.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';

/** Claude Code may write the file a moment after it says that the run has ended. */
const PAUSES_MS = [0, 200, 1000];

/** Keeps a copy of a run's result and log, because a resume writes over Claude Code's own. */
export async function saveReport(session: HostedSession, run: Run): Promise<void> {
  for (const pause of PAUSES_MS) {
    await sleep(pause, undefined, { ref: false });
    const report = await readReport(run);
    if ('value' in report) return session.journal.saveResult(keyOf(run), JSON.stringify(report));
  }
}

export async function reportOf(session: HostedSession, run: Run): Promise<ReadResult<RunReport>> {
  try {
    return JSON.parse(await readFile(session.journal.resultPath(keyOf(run)), 'utf8'));
  } catch {
    return readReport(run);
  }
}

const keyOf = ({ taskId }: Run): string => `run-${taskId}`;
