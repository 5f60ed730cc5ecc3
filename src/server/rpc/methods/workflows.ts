// The methods for runs and tasks.
import * as z from 'zod';
import { Refusal } from '../../../system/refusal.ts';
import { hasEnded } from '../../../workflow/run.ts';
import type { RunListing } from '../../../workflow/types.ts';
import { reportOf } from '../../workflows/reports.ts';
import { agentOf, moveToBackground, resumeRun, runAt, runsOf, taskAt, toolAt } from '../../workflows/runs.ts';
import { method, noParams, sessionMethod } from './define.ts';

const MOST_OUTPUT_BYTES = 1024 * 1024;

const natural = z.int().nonnegative();
const callRef = { page: natural, id: z.string() };

export const runMethods = {
  /** Every run with all its agents, oldest first. */
  runs: method('read', noParams, (_, { sessions }) =>
    runsOf(sessions.list()).map(({ session, run: { script: _script, ...run }, page, id }) => ({
      ...{ page, id, run },
      session: { id: session.id, name: session.info.name },
    })),
  ),

  listRuns: method('read', noParams, (_, { sessions }): RunListing[] =>
    runsOf(sessions.list()).map(({ session, page, id, run: { name, status, startedAt, haltedAt, counts } }) => ({
      ...{ page, id, name, status, startedAt, haltedAt, counts },
      session: session.id,
    })),
  ),

  /** Stops a run, a subagent or a background command. */
  stopTask: sessionMethod('write', callRef, async (session, params) => {
    const item = toolAt(session, params);
    const launched = item?.run ?? item?.task;
    if (!launched || hasEnded(launched.status) || !session.process) throw new Refusal('That has already ended.');
    // Claude Code says nothing more of a paused run.
    if (launched.status === 'paused')
      session.record({ type: 'run-changed', id: params.id, change: { kind: 'updated', status: 'stopped' } });
    await session.process.stopTask(launched.taskId);
  }),

  moveToBackground: sessionMethod('write', {}, moveToBackground),

  resumeRun: sessionMethod('write', callRef, (session, params, { caller }) =>
    resumeRun(session, runAt(session, params), caller.env),
  ),

  collapseCard: sessionMethod('write', { id: z.string(), collapsed: z.boolean() }, (session, { id, collapsed }) =>
    session.record({ type: 'card-collapsed', id, collapsed }),
  ),

  runReport: sessionMethod('read', callRef, (session, params) => reportOf(session, runAt(session, params))),

  /** The conversation of a run's agent, or without an index that of a subagent. */
  agentConversation: sessionMethod(
    'read',
    { ...callRef, index: z.number().optional(), from: natural },
    (session, { index, from, ...at }, { caller }) => {
      const { conversations } = session.agent;
      if (index === undefined) {
        const id = session.info.conversation;
        const parent = id ? conversations.find(session.environment(caller.env), id) : undefined;
        return conversations.tasks.readConversation(taskAt(session, at), parent, from);
      }
      const run = runAt(session, at);
      return conversations.runs.readConversation(run, agentOf(run, index), from);
    },
  ),

  agentResult: sessionMethod('read', { ...callRef, index: z.number() }, (session, params) => {
    const run = runAt(session, params);
    return session.agent.conversations.runs.readResult(run, agentOf(run, params.index));
  }),

  taskOutput: sessionMethod('read', { ...callRef, bytes: natural.max(MOST_OUTPUT_BYTES) }, (session, params) =>
    session.agent.conversations.tasks.readOutput(taskAt(session, params), params.bytes),
  ),
};
