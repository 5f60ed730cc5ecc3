// Handoff: a session gives its conversation to Claude Code's own UI, and gets it back when that one has gone.
import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentHandoff } from '../../session/agent.ts';
import type { Conversations } from '../../session/conversations.ts';
import { logFailure } from '../../system/log.ts';
import type { Environment } from '../../system/paths.ts';
import { descendsFrom, identify, isAlive, type ProcessId } from '../../system/processes.ts';
import { Refusal } from '../../system/refusal.ts';
import type { Call } from '../rpc/methods/define.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/registry.ts';
import { externalHolder, heldExternally, sessionHolding } from './external.ts';
import { catchUp, switchConversation } from './import.ts';
import { lockAndStop } from './lock.ts';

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
export async function beginHandoff(
  session: HostedSession,
  target: AgentHandoff,
  { sessions, caller, signal }: Call,
): Promise<HandoffCommand> {
  const sessionEnv = await session.env.confirm(caller.env, (question, signal) => session.ask(question, signal));
  // Found before anything stops.
  session.agent.findBinary(sessionEnv);
  const opensConversation = target !== 'login' && target !== 'logout';
  const pid = await externalHolder(sessions, session);
  if (pid !== undefined && opensConversation) throw new Refusal(heldExternally(pid));
  const reason = opensConversation ? OPEN_THERE : `Claude Code’s /${target} is still open.`;
  const unlock = await lockAndStop(session, { by: 'handoff', reason });
  const returned = Promise.withResolvers<void>();
  const handoff: Handoff = { holder: 'client', returned: returned.promise };
  session.handoff = handoff;
  void follow(session.agent.conversations, handoff, sessionEnv, signal)
    .then((opened) => importOpened(sessions, session, opened))
    .catch(logFailure('error', 'What was said during a handoff could not be imported'))
    .then(() => {
      session.handoff = undefined;
      unlock(opensConversation ? 'Back from Claude Code’s own UI.' : `Back from /${target}.`);
      // The new process reads any changed settings and credentials, and its start brings back a gate.
      session.wakeSoon(caller.env);
      returned.resolve();
    });
  const { file, args, env } = session.agent.handoffCommand(session.state, target, sessionEnv, caller.env);
  return { file, args, env: Buffer.from(JSON.stringify(env)).toString('base64') };
}

/** Notes which process has the conversation, and settles once the session has it back. */
export async function awaitHandoff({ handoff }: HostedSession, pid: number): Promise<void> {
  if (handoff) handoff.holder = identify(pid) ?? 'gone';
  await handoff?.returned;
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
