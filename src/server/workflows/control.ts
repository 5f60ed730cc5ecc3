import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isKeptWith } from '../../session/claude/tasks/results.ts';
import { findTool } from '../../session/items.ts';
import type { SessionState } from '../../session/state.ts';
import { messagesOfTurn } from '../../session/turn.ts';
import type { Environment } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';
import { canResume, resumeRequest } from '../../workflow/resume.ts';
import type { Run } from '../../workflow/types.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import { runsOf } from './launches.ts';

/** Asks Claude to launch the run again. That costs a turn, so a request that is bound to fail is refused here. */
export function resumeRun(session: HostedSession, run: Run, env: Environment): void {
  if (!canResume(run)) throw new Refusal(`${run.name} is ${run.status}, and has nothing to resume.`);
  if (!isKeptWith(run, session.info.conversation))
    throw new Refusal(
      `${run.name} ran in another conversation, which has its finished work. Resume it there, or ask Claude to run it afresh.`,
    );
  if (isBeingResumed(run, session.state)) throw new Refusal(`${run.name} is being resumed already.`);
  if (hasLaterLaunch(session, run)) throw new Refusal(`${run.name} has been resumed already. See its latest card.`);
  const origin = { kind: 'request', label: `Resume the workflow ${run.name}` } as const;
  session.send({ id: randomUUID(), text: resumeRequest(run), origin, literal: true }, env);
}

/** By the cards themselves, since a journal from an older version does not list the latest launches. */
const hasLaterLaunch = (session: HostedSession, { runId, startedAt }: Run): boolean =>
  runsOf([session]).some(({ run }) => run.runId === runId && run.startedAt > startedAt);

/** The request is queued or being answered, or the new launch is running. */
function isBeingResumed(run: Run, state: SessionState): boolean {
  const request = resumeRequest(run);
  return (
    [...messagesOfTurn(state), ...state.queue].some(({ text }) => text === request) ||
    state.items.some((item) => item.kind === 'tool' && item.run?.status === 'running' && item.run.runId === run.runId)
  );
}

/** Claude Code can move a command only once it has run for a moment. */
const PATIENCE_MS = 5000;
const RETRY_MS = 250;

/** Moves what the turn waits for now, and nothing that it starts afterwards. */
export async function moveToBackground(session: HostedSession): Promise<void> {
  const isRunning = (id: string): boolean => findTool(session.state.items, id)?.result === undefined;
  const calls = session.state.items.flatMap((item) => (item.kind === 'tool' && !item.result ? [item.id] : []));
  const deadline = Date.now() + PATIENCE_MS;
  while (calls.some(isRunning) && Date.now() < deadline) {
    const moved = await Promise.all(calls.filter(isRunning).map((id) => session.claude?.moveToBackground(id)));
    if (moved.includes(true)) return;
    await sleep(RETRY_MS);
  }
  throw new Refusal('No command or subagent is running in the foreground.');
}
