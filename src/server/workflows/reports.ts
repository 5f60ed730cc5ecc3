// A run's report: its result and its log.
import { readFile } from 'node:fs/promises';
import pRetry from 'p-retry';
import { log, logFailure } from '../../system/log.ts';
import type { ReadResult, Run, RunReport } from '../../workflow/types.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';

/** Claude Code may write the file a moment after it says that the run has ended. */
const REPORT_RETRY = { retries: 2, minTimeout: 200, factor: 5, unref: true };

/** Saves a copy of a run's result and log, because a resume writes over Claude Code's own. */
export async function saveReport(session: HostedSession, run: Run): Promise<void> {
  const report = await pRetry(async () => {
    const read = await session.agent.conversations.runs.readReport(run);
    if ('problem' in read) throw new Error(read.problem);
    return read;
  }, REPORT_RETRY).catch(logFailure('debug', `The run ${run.taskId} left no report`));
  if (report) session.journal.saveResult(keyOf(run), JSON.stringify(report));
}

/** The saved copy of a run's report, or else Claude Code's own. */
export async function reportOf(session: HostedSession, run: Run): Promise<ReadResult<RunReport>> {
  try {
    return JSON.parse(await readFile(session.journal.resultPath(keyOf(run)), 'utf8'));
  } catch (error) {
    log.debug(`The run ${run.taskId} has no saved report`, error);
    return session.agent.conversations.runs.readReport(run);
  }
}

const keyOf = ({ taskId }: Run): string => `run-${taskId}`;
