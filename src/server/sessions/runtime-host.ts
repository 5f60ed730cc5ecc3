// What happens to a session around its process: the checks before a start, and the record of an end.

import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import type { Ask } from '../../question/question.ts';
import type { AgentProcess } from '../../session/agent.ts';
import type { Conversations } from '../../session/conversations.ts';
import { profileOf } from '../../session/environment.ts';
import type { SessionEvent } from '../../session/events.ts';
import type { SessionState } from '../../session/state.ts';
import { messagesOfTurn } from '../../session/turn.ts';
import { logFailure } from '../../system/log.ts';
import type { Environment } from '../../system/paths.ts';
import { terminate } from '../../system/processes.ts';
import { Refusal } from '../../system/refusal.ts';
import { gateEnvironment, quietIfMarked } from '../gates/environment.ts';
import { refuseIfExternal } from '../history/external.ts';
import { catchUp, finishImport } from '../history/import.ts';
import { restoreWorktree } from '../worktrees/worktree.ts';
import { agentHostFor } from './agent-host.ts';
import type { HostedSession } from './hosted-session.ts';
import { setShellFolder, updateLocation } from './location.ts';
import { endOrphans } from './process-cleanup.ts';
import type { Sessions } from './registry.ts';
import { requireConversation } from './retention.ts';
import type { ProcessEnd, RuntimeHost } from './runtime.ts';
import { requireTrust } from './trust.ts';

export const runtimeHostFor = (sessions: Sessions, session: HostedSession): RuntimeHost => ({
  id: session.id,
  async start(callerEnv) {
    try {
      // Only a session that has just been restored has a process in its state and none in its runtime.
      return await (session.state.process ? adopt(sessions, session) : start(sessions, session, callerEnv));
    } catch (error) {
      if (session.state.process) await terminate(session.state.process);
      await removeProcessFolder(session.processFolder);
      throw error;
    }
  },
  onStarted() {
    void quietIfMarked(session);
    session.delivery.flush();
  },
  withdrawQuestions: () => session.questions.withdrawAll(),
  recordEnd: (end) => recordEnd(session, end),
  async cleanUp() {
    await endOrphans(session.id, session.state.shellProcess?.leader);
    await removeProcessFolder(session.processFolder);
  },
});

export const removeProcessFolder = (folder: string): Promise<void> =>
  rm(folder, { recursive: true, force: true }).catch(logFailure('warn', `Can't remove ${folder}`));

async function adopt(sessions: Sessions, session: HostedSession): Promise<AgentProcess> {
  const process = await session.agent.adopt(agentHostFor(sessions, session));
  void process.ready.then(() => session.process === process && session.questions.withdrawOrphans());
  return process;
}

async function start(sessions: Sessions, session: HostedSession, callerEnv?: Environment): Promise<AgentProcess> {
  const ask: Ask = (question, signal) => session.ask(question, signal);
  await session.env.prepareStart(callerEnv, ask);
  if (!session.info.claudeFolder)
    session.record({ type: 'configured', patch: profileOf(session.environment(), session.info.cwd) });

  // The check comes after the import, which may be long enough for another to open the conversation.
  await finishImport(sessions, session);
  await refuseIfExternal(sessions, session);
  await catchUp(sessions, session);

  await restoreWorktree(session.info, session.environment());
  setShellFolder(session, null);
  await updateLocation(session);
  if (!existsSync(session.info.cwd))
    throw new Refusal(`The folder ${session.info.cwd} is gone. Bring it back and send again, or close this session.`);
  await requireTrust(sessions, session.info, session.environment(), ask);
  await requireConversation(session, ask);

  // Claude Code cleans up as it starts.
  sessions.renewConversations();
  if (session.runtime.phase.kind !== 'starting') throw new Refusal('The start was called off.');
  return session.agent.start(agentHostFor(sessions, session), {
    ...session.environment(),
    ...gateEnvironment(session),
  });
}

function recordEnd(session: HostedSession, { process, failure, wakesAgain }: ProcessEnd): void {
  session.env.noteStart(failure === undefined || process?.hasAnswered === true);
  if (process) for (const event of reconcile(session.state, session.agent.conversations)) session.record(event);
  session.questions.withdrawAll();
  const { stream } = session.state;
  if (stream) session.record({ type: 'said', kind: stream.kind, text: stream.text });
  const spared = session.delivery.takeSpared();
  session.record({ type: 'process-ended', failure, spared: wakesAgain ? spared : [] });
}

/**
 * The events that bring a session's messages in line with its conversation, once its process has gone. Claude Code
 * reports a message and saves it at different moments, and may have died between them. A message that it did not save
 * is unsent, and one that it saved must not be sent again.
 */
export function reconcile(state: SessionState, conversations: Pick<Conversations, 'savedMessages'>): SessionEvent[] {
  const { info, queue } = state;
  const started = messagesOfTurn(state);
  const inDoubt = [...started, ...queue];
  const saved = inDoubt.length > 0 ? conversations.savedMessages(info, inDoubt) : undefined;
  if (!saved) return [];
  return [
    ...started.filter((message) => !saved.includes(message)).map(({ id }) => ({ type: 'message-lost', id }) as const),
    ...queue.filter((message) => saved.includes(message)).map(({ id }) => ({ type: 'message-started', id }) as const),
  ];
}
