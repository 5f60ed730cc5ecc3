import type { Run } from './types.ts';

/** A run can be launched again when it halted with work left undone and Claude Code said what to name. */
export function canResume({ status, counts, runId, scriptPath }: Run): boolean {
  const leftWork = status !== 'completed' || counts.failed > 0;
  return status !== 'running' && leftWork && runId !== undefined && scriptPath !== undefined;
}

/** Whether a later launch has taken the run over. `latestLaunches` has the task id of each `runId`'s latest launch. */
export function wasResumed({ runId, taskId }: Run, latestLaunches: Readonly<Record<string, string>> = {}): boolean {
  return runId !== undefined && (latestLaunches[runId] ?? taskId) !== taskId;
}

/** Only Claude can launch a run, so a resume is a message to it. */
export function resumeRequest({ scriptPath, runId, args }: Run): string {
  const input = JSON.stringify({ scriptPath, resumeFromRunId: runId, args });
  return `Resume the workflow. Call the Workflow tool once, with exactly this input:\n${input}`;
}
