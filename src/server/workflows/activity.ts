import { setTimeout as sleep } from 'node:timers/promises';
import { agentFile, readLastCall } from '../../session/claude/tasks/conversation.ts';
import { findTool } from '../../session/items.ts';
import { agentAt, agentChanges } from '../../workflow/agents.ts';
import type { AgentChange, Run, WorkflowAgent } from '../../workflow/types.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';

/** A call that is over within the first wait is not worth a read. On a busy machine it reaches the agent's file late. */
const WAITS_MS = [1000, 1000, 3000];

/**
 * Between its trees Claude Code only counts an agent's tool calls, and a quiet run sends no tree. A long call would go
 * unnamed for as long as it ran, so its name is read from the agent's own conversation.
 */
export function nameUnnamedCalls(session: HostedSession, id: string, changes: readonly AgentChange[]): void {
  for (const { index, toolCalls, lastTool, lastToolSummary } of changes)
    if (toolCalls && !lastTool && !lastToolSummary) nameCall(session, id, { index, toolCalls }).catch(console.error);
}

type Call = Pick<WorkflowAgent, 'index' | 'toolCalls'>;

async function nameCall(session: HostedSession, id: string, call: Call): Promise<void> {
  for (const wait of WAITS_MS) {
    await sleep(wait, undefined, { ref: false });
    const before = stillAt(session, id, call);
    if (!before) return;
    const last = await readLastCall(agentFile(before.run, before.agent), session.info.cwd);
    const after = stillAt(session, id, call);
    const agents = last && after ? agentChanges(after.run.agents, [{ index: call.index, ...last }]) : [];
    if (agents.length > 0) return void session.record({ type: 'run-changed', id, change: { kind: 'updated', agents } });
  }
}

/** Nothing, once the agent has made another call or has ended. */
function stillAt({ state }: HostedSession, id: string, call: Call): { run: Run; agent: WorkflowAgent } | undefined {
  const run = findTool(state.items, id)?.run;
  const agent = run && agentAt(run.agents, call.index);
  return run && agent?.state === 'running' && agent.toolCalls === call.toolCalls ? { run, agent } : undefined;
}
