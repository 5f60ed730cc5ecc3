import { setTimeout as sleep } from 'node:timers/promises';
import { findClaude } from '../../session/claude/binary.ts';
import type { Conversations } from '../../session/conversations.ts';
import type { HandoffTarget } from '../../session/slash-commands.ts';
import type { Environment } from '../../system/paths.ts';
import { descendsFrom, identify, isAlive, type ProcessId } from '../../system/processes.ts';
import { Refusal } from '../../system/refusal.ts';
import type { Call } from '../rpc/methods/define.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/registry.ts';
import { externalHolder, heldExternally, sessionHolding } from './external.ts';
import { catchUp, switchConversation } from './import.ts';
import { withhold } from './withhold.ts';

export interface Launch {
  readonly file: string;
  readonly args: readonly string[];
  /** As JSON in base64, since a link rewrites the control codes that a value may hold. */
  readonly env: string;
}

interface Handoff {
  /** The Claude Code that has the conversation, once the borrower has started it. */
  holder?: ProcessId | 'gone';
  returned?: Promise<void>;
}

const POLL_MS = 100;
const LENT = 'This conversation is open in Claude Code’s own UI. It comes back when that one exits.';

const loans = new WeakMap<HostedSession, Handoff>();

/**
 * Gives the conversation up, and says how to open it. It comes back when the Claude Code that the borrower starts
 * has gone, whatever has become of the borrower.
 */
export async function beginHandoff(
  session: HostedSession,
  target: Exclude<HandoffTarget, 'shell'>,
  { sessions, caller, signal }: Call,
): Promise<Launch> {
  const { conversations } = session.agent;
  const env = conversations.handoffEnvironment(await session.confirmEnvironment(caller.env), caller.env);
  const file = findClaude(env);
  const opensConversation = target !== 'login' && target !== 'logout';
  const pid = await externalHolder(session);
  if (pid !== undefined && opensConversation) throw new Refusal(heldExternally(pid));
  const release = await withhold(session, opensConversation ? LENT : `Claude Code’s /${target} is still open.`);
  const loan: Handoff = {};
  loans.set(session, loan);
  loan.returned = follow(conversations, loan, env, signal)
    .then((visited) => takeIn(sessions, session, visited))
    .catch(console.error)
    .then(() => {
      loans.delete(session);
      release(opensConversation ? 'Back from Claude Code’s own UI.' : `Back from /${target}.`);
      // The new process reads any changed settings and credentials, and its start brings back a gate.
      session.wake(caller.env).catch(() => {});
    });
  const args = conversations.handoffArguments(session.state, target, env);
  return { file, args, env: Buffer.from(JSON.stringify(env)).toString('base64') };
}

/** Notes which process has the conversation, and settles once the session has it back. */
export async function awaitHandoff(session: HostedSession, pid: number): Promise<void> {
  const loan = loans.get(session);
  if (loan) loan.holder = identify(pid) ?? 'gone';
  await loan?.returned;
}

/** Waits out the loan, and returns the conversations that were open in turn: `/clear` and `/resume` go on to others. */
async function follow(
  conversations: Conversations,
  loan: Handoff,
  env: Environment,
  borrowerGone: AbortSignal,
): Promise<string[]> {
  const visited: string[] = [];
  const isOut = ({ holder }: Handoff): boolean =>
    holder ? holder !== 'gone' && isAlive(holder) : !borrowerGone.aborted;
  while (isOut(loan)) {
    const { holder } = loan;
    const own =
      typeof holder === 'object' &&
      (await conversations.listOpen(env)).find(({ pid }) => pid === holder.pid || descendsFrom(pid, holder.pid));
    if (own && own.conversation !== visited.at(-1)) visited.push(own.conversation);
    await sleep(POLL_MS);
  }
  return visited;
}

async function takeIn(sessions: Sessions, session: HostedSession, visited: readonly string[]): Promise<void> {
  if (session.info.closed) return;
  await catchUp(sessions, session);
  for (const conversation of visited)
    if (!sessionHolding(sessions, conversation)) await switchConversation(session, conversation);
}
