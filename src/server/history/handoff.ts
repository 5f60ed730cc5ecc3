// Handoff: a session gives its conversation to Claude Code's own UI, and gets it back when that one has gone.
import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentHandoff } from '../../session/agent.ts';
import type { Conversations } from '../../session/conversations.ts';
import type { Lock } from '../../session/lifecycle.ts';
import { logFailure } from '../../system/log.ts';
import type { Environment } from '../../system/paths.ts';
import { descendsFrom, identify, isAlive, type ProcessId } from '../../system/processes.ts';
import { Refusal } from '../../system/refusal.ts';
import type { Call } from '../rpc/methods/define.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/registry.ts';
import { externalHolder, heldExternally, sessionHolding } from './external.ts';
import { catchUp, switchConversation } from './import.ts';
import { lockAndStop, lockSession } from './lock.ts';

export interface HandoffCommand {
  readonly file: string;
  readonly args: readonly string[];
  /** As JSON in base64, since a link rewrites the control codes that a value may hold. */
  readonly env: string;
}

export interface Handoff {
  /** Who has the conversation: the client at first, and then the Claude Code that it has started. */
  holder: 'client' | ProcessId | 'gone';
  /** Settles once the session has it back. */
  readonly returned: Promise<void>;
}

const POLL_MS = 100;
const OPEN_THERE = 'This conversation is open in Claude Code’s own UI. It comes back when that one exits.';

/** Locks the session, and says what the client should run. The lock outlives the client, if that Claude Code does. */
export async function beginHandoff(session: HostedSession, target: AgentHandoff, call: Call): Promise<HandoffCommand> {
  const { sessions, caller } = call;
  const sessionEnv = await session.env.confirm(caller.env, (question, signal) => session.ask(question, signal));
  // Found before anything stops.
  session.agent.findBinary(sessionEnv);
  const pid = await externalHolder(sessions, session);
  if (pid !== undefined && opensConversation(target)) throw new Refusal(heldExternally(pid));
  const unlock = await lockAndStop(session, lockFor(target));
  hold(session, 'client', sessionEnv, call, () => unlock(backFrom(target)));
  const { file, args, env } = session.agent.handoffCommand(session.state, target, sessionEnv, caller.env);
  return { file, args, env: Buffer.from(JSON.stringify(env)).toString('base64') };
}

/**
 * Notes which process has the conversation, and settles once the session has it back. The client asks again of a server
 * that has come since the handoff began, and that one takes it up from here.
 */
export async function awaitHandoff(
  session: HostedSession,
  pid: number,
  target: AgentHandoff,
  call: Call,
): Promise<void> {
  const holder = identify(pid) ?? 'gone';
  if (session.handoff) session.handoff.holder = holder;
  // Otherwise it is back already, or is followed as an external Claude Code.
  else if (session.runtime.phase.kind === 'asleep') {
    const unlock = lockSession(session, lockFor(target));
    hold(session, holder, session.environment(call.caller.env), call, () => unlock(backFrom(target)));
  }
  await session.handoff?.returned;
}

const opensConversation = (target: AgentHandoff): boolean => target !== 'login' && target !== 'logout';

const lockFor = (target: AgentHandoff): Lock => ({
  by: 'handoff',
  reason: opensConversation(target) ? OPEN_THERE : `Claude Code’s /${target} is still open.`,
});

const backFrom = (target: AgentHandoff): string =>
  opensConversation(target) ? 'Back from Claude Code’s own UI.' : `Back from /${target}.`;

/** Follows a locked session's handoff to its end, and then unlocks and wakes the session. */
function hold(
  session: HostedSession,
  holder: Handoff['holder'],
  env: Environment,
  { sessions, caller, signal }: Call,
  unlock: () => void,
): void {
  const returned = Promise.withResolvers<void>();
  const handoff: Handoff = { holder, returned: returned.promise };
  session.handoff = handoff;
  void follow(session.agent.conversations, handoff, env, signal)
    .then((opened) => importOpened(sessions, session, opened))
    .catch(logFailure('error', 'What was said during a handoff could not be imported'))
    .then(() => {
      session.handoff = undefined;
      unlock();
      // The new process reads any changed settings and credentials, and its start brings back a gate.
      session.wakeSoon(caller.env);
      returned.resolve();
    });
}

/** Waits out the handoff, and returns the conversations that were open in turn: `/clear` and `/resume` go on to others. */
async function follow(
  conversations: Conversations,
  handoff: Handoff,
  env: Environment,
  clientGone: AbortSignal,
): Promise<string[]> {
  const opened: string[] = [];
  const isHeld = ({ holder }: Handoff): boolean =>
    holder === 'client' ? !clientGone.aborted : holder !== 'gone' && isAlive(holder);
  while (isHeld(handoff)) {
    const { holder } = handoff;
    const open =
      typeof holder === 'object' &&
      (await conversations.listOpen(env)).find(({ pid }) => pid === holder.pid || descendsFrom(pid, holder.pid));
    if (open && open.conversation !== opened.at(-1)) opened.push(open.conversation);
    await sleep(POLL_MS);
  }
  return opened;
}

async function importOpened(sessions: Sessions, session: HostedSession, opened: readonly string[]): Promise<void> {
  if (session.info.closed) return;
  await catchUp(sessions, session);
  for (const conversation of opened)
    if (!sessionHolding(sessions, conversation)) await switchConversation(session, conversation);
}
