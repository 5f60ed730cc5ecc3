// A workflow agent's activity: the tool call that its row shows.
import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { findTool } from '../../session/items.ts';
import { logFailure } from '../../system/log.ts';
import { agentAt, agentChanges } from '../../workflow/agents.ts';
import type { AgentChange, Run, WorkflowAgent } from '../../workflow/types.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';

/** A call that is over by then is not worth a read. */
const FIRST_READ_MS = 1000;
/** On a busy machine a call reaches the agent's file late. */
const READ_RETRY = { retries: 2, minTimeout: 1000, factor: 3, unref: true };

/**
 * Reads the names of workflow agents' tool calls from their conversations. Between its trees Claude Code only counts
 * the calls, and a quiet run sends no tree, so a long call would go unnamed for as long as it ran.
 */
export function nameUnnamedCalls(session: HostedSession, id: string, changes: readonly AgentChange[]): void {
  for (const { index, toolCalls, lastTool, lastToolSummary } of changes)
    if (toolCalls && !lastTool && !lastToolSummary)
      nameCall(session, id, { index, toolCalls }).catch(logFailure('debug', "Can't name a workflow agent's call"));
}

type Call = Pick<WorkflowAgent, 'index' | 'toolCalls'>;

async function nameCall(session: HostedSession, id: string, call: Call): Promise<void> {
  await sleep(FIRST_READ_MS, undefined, { ref: false });
  await pRetry(async () => {
    const before = agentInCall(session, id, call);
    if (!before) return;
    const last = await session.agent.conversations.runs.readLastCall(before.run, before.agent, session.info.cwd);
    const after = agentInCall(session, id, call);
    const agents = last && after ? agentChanges(after.run.agents, [{ index: call.index, ...last }]) : [];
    if (agents.length === 0) throw new Error('Its conversation has no new call.');
    session.record({ type: 'run-changed', id, change: { kind: 'updated', agents } });
  }, READ_RETRY);
}

/** The agent and its run. Nothing once it has made another call or has ended. */
function agentInCall({ state }: HostedSession, id: string, call: Call): { run: Run; agent: WorkflowAgent } | undefined {
  const run = findTool(state.items, id)?.run;
  const agent = run && agentAt(run.agents, call.index);
  return run && agent?.state === 'running' && agent.toolCalls === call.toolCalls ? { run, agent } : undefined;
}
