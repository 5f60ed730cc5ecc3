// The briefing: the note that tells a thread's Claude who its sub-threads are, whenever it may not know.
import type { JournalEvent } from '../../session/events.ts';
import { isFromUser, type Message } from '../../session/message.ts';
import { isThread } from '../../thread/membership.ts';
import { briefingOf, type Note, noteFor } from '../../thread/note.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/registry.ts';
import { subThreadsOf } from './membership.ts';

/** The note to go with a message that Claude is about to read. From then on, Claude counts as told. */
export function takeNote(sessions: Sessions, session: HostedSession, message: Message): Note | undefined {
  // The output of a shell command is no prompt: Claude doesn't answer it.
  if (!isFromUser(message) || message.origin.kind === 'shell') return undefined;
  const subThreads = isThread(session.info) ? subThreadsOf(sessions, session).map(({ info }) => info) : undefined;
  const note = noteFor(subThreads, session.info.briefing ?? undefined);
  if (note) session.record({ type: 'configured', patch: { briefing: briefingOf(subThreads) } });
  return note;
}

/** A cleared conversation has lost the note for sure. One that is compacted, or begun afresh, may have. */
export function followMemory(session: HostedSession, event: JournalEvent): void {
  const { briefing } = session.info;
  if (!briefing) return;
  const isCut = event.type === 'configured' && event.patch.conversation === null;
  if (event.type === 'cleared') session.record({ type: 'configured', patch: { briefing: null } });
  else if (event.type === 'compacted' || isCut)
    session.record({ type: 'configured', patch: { briefing: { ...briefing, faded: true } } });
}
