import type { ToolItem } from '../../session/items.ts';
import { findTool } from '../../session/items.ts';
import { Refusal } from '../../system/refusal.ts';
import { agentAt } from '../../workflow/agents.ts';
import type { Run, Task, WorkflowAgent } from '../../workflow/types.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';

/** The tool call that launched a run or a task. */
interface CallRef {
  readonly page: number;
  readonly id: string;
}

export interface Launched extends CallRef {
  readonly session: HostedSession;
  readonly run: Run;
}

/** Every run of these sessions, oldest first. Only the pages that hold a card are read. */
export function runsOf(sessions: readonly HostedSession[]): Launched[] {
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

export const runAt = (session: HostedSession, address: CallRef): Run =>
  toolAt(session, address)?.run ?? refuse('There is no such run.');

export const taskAt = (session: HostedSession, address: CallRef): Task =>
  toolAt(session, address)?.task ?? refuse('There is no such subagent or command.');

export const agentOf = (run: Run, index: number): WorkflowAgent =>
  agentAt(run.agents, index) ?? refuse(`${run.name} has no agent ${index}.`);

function refuse(reason: string): never {
  throw new Refusal(reason);
}
