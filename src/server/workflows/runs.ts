// Finds a session's runs and tasks by their cards, and does what the user asks of them.
import { randomUUID } from 'node:crypto';
import pRetry from 'p-retry';
import { findTool, type ToolItem } from '../../session/items.ts';
import type { Message } from '../../session/message.ts';
import type { SessionState } from '../../session/state.ts';
import { messagesOfTurn } from '../../session/turn.ts';
import type { Environment } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';
import { agentAt } from '../../workflow/agents.ts';
import { canResume, resumeRequest } from '../../workflow/run.ts';
import type { Run, Task, WorkflowAgent } from '../../workflow/types.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';

/** The tool call that launched a run or a task. */
interface CallRef {
  readonly page: number;
  readonly id: string;
}

export interface RunRef extends CallRef {
  readonly session: HostedSession;
  readonly run: Run;
}

/** Every run of these sessions, oldest first. Only the pages that hold a card are read. */
export function runsOf(sessions: readonly HostedSession[]): RunRef[] {
  const launched = sessions.flatMap((session) =>
    session.state.runPages
      .flatMap((page) => session.page(page))
      .flatMap((item) =>
        item.kind === 'tool' && item.run ? [{ session, page: item.page, id: item.id, run: item.run }] : [],
      ),
  );
  return launched.sort((a, b) => a.run.startedAt - b.run.startedAt);
}

export const toolAt = (session: HostedSession, { page, id }: CallRef): ToolItem | undefined =>
  findTool(session.state.items, id) ?? findTool(session.page(page), id);

export const runAt = (session: HostedSession, call: CallRef): Run =>
  toolAt(session, call)?.run ?? refuse('There is no such run.');

export const taskAt = (session: HostedSession, call: CallRef): Task =>
  toolAt(session, call)?.task ?? refuse('There is no such subagent or command.');

export const agentOf = (run: Run, index: number): WorkflowAgent =>
  agentAt(run.agents, index) ?? refuse(`${run.name} has no agent ${index}.`);

function refuse(reason: string): never {
  throw new Refusal(reason);
}

export function resumeRun(session: HostedSession, run: Run, env: Environment): void {
  session.delivery.send(resumeMessage(session, run), env);
}

/** Asks Claude to launch the run again. That costs a turn, so a request that is bound to fail is refused here. */
export function resumeMessage(session: HostedSession, run: Run): Message {
  if (!canResume(run)) throw new Refusal(`${run.name} is ${run.status}, and has nothing to resume.`);
  if (!session.agent.conversations.runs.belongsTo(run, session.info.conversation))
    throw new Refusal(
      `${run.name} ran in another conversation, which has its finished work. Resume it there, or ask Claude to run it afresh.`,
    );
  if (isBeingResumed(run, session.state)) throw new Refusal(`${run.name} is being resumed already.`);
  if (hasLaterLaunch(session, run)) throw new Refusal(`${run.name} has been resumed already. See its latest card.`);
  const origin = { kind: 'request', label: `Resume the workflow ${run.name}` } as const;
  return { id: randomUUID(), text: resumeRequest(run), origin, literal: true };
}

/** Whether a later card has the same run. The cards are read, since a journal from an older version does not list the latest launches. */
const hasLaterLaunch = (session: HostedSession, { runId, startedAt }: Run): boolean =>
  runsOf([session]).some(({ run }) => run.runId === runId && run.startedAt > startedAt);

/** Whether the request is queued or being answered, or the new launch is running. */
function isBeingResumed(run: Run, state: SessionState): boolean {
  const request = resumeRequest(run);
  return (
    [...messagesOfTurn(state), ...state.queue].some(({ text }) => text === request) ||
    state.items.some((item) => item.kind === 'tool' && item.run?.status === 'running' && item.run.runId === run.runId)
  );
}

/** Claude Code can move a command only once it has run for a moment. */
const MOVE_RETRY = { retries: Infinity, minTimeout: 250, factor: 1, maxRetryTime: 5000 };

/** Moves what the turn waits for now, and nothing that it starts afterwards. */
export async function moveToBackground(session: HostedSession): Promise<void> {
  const isRunning = (id: string): boolean => findTool(session.state.items, id)?.result === undefined;
  const calls = session.state.items.flatMap((item) => (item.kind === 'tool' && !item.result ? [item.id] : []));
  const move = async (): Promise<void> => {
    const moved = await Promise.all(calls.filter(isRunning).map((id) => session.process?.moveToBackground(id)));
    if (!moved.includes(true)) throw new Refusal('No command or subagent is running in the foreground.');
  };
  await pRetry(move, { ...MOVE_RETRY, shouldRetry: ({ error }) => error instanceof Refusal && calls.some(isRunning) });
}
