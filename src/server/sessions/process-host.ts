import type { AgentHost } from '../../session/agent.ts';
import type { Message } from '../../session/message.ts';
import type { SessionState } from '../../session/state.ts';
import { messagesOfTurn } from '../../session/turn.ts';
import type { Feature } from '../feature.ts';
import type { HostedSession } from './hosted-session.ts';

/** Presents a session and the server's features to a Claude Code process. */
export function hostFor(session: HostedSession, features: readonly Feature[]): AgentHost {
  const claimant = (to: string): Feature | undefined => features.find((feature) => feature.claimsSend?.(session, to));
  return {
    get state() {
      return session.state;
    },
    async ask(question, signal) {
      const answer = await session.ask(question, signal);
      for (const feature of features) feature.onAnswer?.(session, question, answer);
      return answer;
    },
    record: (event) => session.record(event),
    bashOutput: async (output) => features.find((feature) => feature.bashOutput)?.bashOutput?.(session, output),
    claimsSend: (to) => claimant(to) !== undefined,
    send: async (send, signal) =>
      (await claimant(send.to)?.send?.(session, send, signal)) ?? {
        outcome: 'refused',
        reason: `${send.to} can’t be reached.`,
      },
    promptNote(prompt) {
      const message = messageBehind(prompt, session.state);
      const [note] = message ? features.flatMap((feature) => feature.promptNote?.(session, message) ?? []) : [];
      if (!message || !note) return undefined;
      // For a message that joins a turn, the hook is the first sign that it has started.
      if (session.state.queue.includes(message)) session.record({ type: 'message-started', id: message.id });
      session.record({ type: 'message-noted', id: message.id, note });
      return note.text;
    },
  };
}

/** A hook names a prompt only by its text. A turn that Claude Code started by itself has no message of ours. */
function messageBehind(prompt: string, state: SessionState): Message | undefined {
  // Messages that waited together arrive as one prompt, so each is some whole lines of it.
  const isPart = ({ text }: Message): boolean => `\n${prompt.trim()}\n`.includes(`\n${text.trim()}\n`);
  return [...messagesOfTurn(state).toReversed(), ...state.queue].find(isPart);
}
