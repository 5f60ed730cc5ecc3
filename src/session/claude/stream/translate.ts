// The translator from Claude Code's stream to Mullion's events. The files beside it each take some kinds of message.
import type { Delta, SessionEvent } from '../../events.ts';
import type { SessionState } from '../../state.ts';
import { claudeMessage, type MessageOf } from './messages.ts';
import { limitEvents, warningEvents } from './notices.ts';
import { translateAssistant, translateUser } from './translate-content.ts';
import { translateResult } from './translate-result.ts';
import { retryEndEvents, translateSystem } from './translate-system.ts';

/** Turns one message of Claude Code's stream into Mullion's events, given the state that it arrives in. */
export function translate(raw: unknown, state: SessionState): (SessionEvent | Delta)[] {
  const message = claudeMessage.safeParse(raw).data;
  if (!message) return warningEvents(raw);
  // What a subagent says belongs to its task, not to the main transcript.
  if ('parent_tool_use_id' in message && message.parent_tool_use_id) return [];
  switch (message.type) {
    case 'stream_event':
      return [...retryEndEvents(state), ...translateDelta(message)];
    case 'assistant':
      return translateAssistant(message, state);
    case 'user':
      return [...(message.isReplay ? startedEvents(state, [message.uuid]) : []), ...translateUser(message, state)];
    case 'result':
      return [...startedEvents(state, message.user_message_uuids ?? []), ...translateResult(message, state)];
    case 'system':
      return translateSystem(message, state);
    case 'command_lifecycle':
      if (message.state === 'queued' && state.queue.some(({ id }) => id === message.command_uuid))
        return [{ type: 'message-delivered', id: message.command_uuid }];
      return message.state === 'started' ? startedEvents(state, [message.command_uuid]) : [];
    case 'conversation_reset':
      return [{ type: 'cleared' }];
    case 'rate_limit_event':
      return limitEvents(message.rate_limit_info, state);
  }
}

/**
 * Starts the queued messages with these ids. Three kinds of message can say that Claude Code has taken one, and the
 * first counts.
 */
const startedEvents = (state: SessionState, ids: readonly (string | undefined)[]): SessionEvent[] =>
  state.queue.filter(({ id }) => ids.includes(id)).map(({ id }) => ({ type: 'message-started', id }));

function translateDelta({ event: { delta } }: MessageOf<'stream_event'>): Delta[] {
  if (delta.text) return [{ type: 'delta', kind: 'text', text: delta.text }];
  return delta.thinking ? [{ type: 'delta', kind: 'thinking', text: delta.thinking }] : [];
}
