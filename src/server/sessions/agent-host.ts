// What a session's process sees of the server: its session, with that session's gates and thread.
import { join } from 'node:path';
import type { AgentHost } from '../../session/agent.ts';
import type { Message } from '../../session/message.ts';
import type { SessionState } from '../../session/state.ts';
import { messagesOfTurn } from '../../session/turn.ts';
import { armGate, noteAnswer } from '../gates/monitor.ts';
import { takeNote } from '../threads/briefing.ts';
import { addresseeOf } from '../threads/membership.ts';
import type { HostedSession } from './hosted-session.ts';
import { setShellFolder, updateLocation } from './location.ts';
import type { Sessions } from './registry.ts';

export const agentHostFor = (sessions: Sessions, session: HostedSession): AgentHost => ({
  get state() {
    return session.state;
  },
  folder: session.processFolder,
  traceFile: join(session.journal.folder, 'trace.log'),
  async ask(question, signal) {
    const answer = await session.ask(question, signal);
    noteAnswer(session, question, answer);
    return answer;
  },
  record: (event) => session.record(event),
  recordTogether: (cursor, run) => session.recordTogether(cursor, run),
  updateLocation: (movedTo) => updateLocation(session, movedTo),
  setShellFolder: (folder) => setShellFolder(session, folder),
  bashOutput: (output) => armGate(session, output),
  claimsSend: (to) => addresseeOf(sessions, session, to) !== undefined,
  send: (send, signal) => session.rounds.send(send, signal),
  promptNote(prompt) {
    const message = messageBehind(prompt, session.state);
    // A hook that a crash cut short comes again.
    const item = session.state.items.findLast(({ id }) => id === message?.id);
    if (item?.kind === 'message' && item.note) return item.note.text;
    const note = message && takeNote(sessions, session, message);
    if (!message || !note) return undefined;
    // For a message that joins a turn, the hook is the first sign that it has started.
    if (session.state.queue.includes(message)) session.record({ type: 'message-started', id: message.id });
    session.record({ type: 'message-noted', id: message.id, note });
    return note.text;
  },
});

/** A hook names a prompt only by its text. A turn that Claude Code started by itself has no message of ours. */
function messageBehind(prompt: string, state: SessionState): Message | undefined {
  // Messages that waited together arrive as one prompt, so each is some whole lines of it.
  const isPart = ({ text }: Message): boolean => `\n${prompt.trim()}\n`.includes(`\n${text.trim()}\n`);
  return [...messagesOfTurn(state).toReversed(), ...state.queue].find(isPart);
}
