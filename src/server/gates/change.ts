import type { GateEvent } from '../../gate/machine.ts';
import type { Message } from '../../session/message.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';

export const changeGate = (session: HostedSession, change: GateEvent): void =>
  session.record({ type: 'gate-changed', change });

/** Takes queued messages back from Claude Code, which may already have them, and marks them unsent. */
export async function rejectMessages(
  session: HostedSession,
  messages: readonly Message[],
  reason: string,
): Promise<void> {
  await Promise.all(messages.map(({ id }) => session.claude?.takeBack(id)));
  // One that Claude Code would not give back has started, and so has left the queue.
  for (const { id } of messages) session.record({ type: 'message-rejected', id, reason });
}
