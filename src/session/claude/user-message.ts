import type { SDKUserMessage } from '@anthropic-ai/claude-agent-sdk';
import { type Image, isFromUser, type Message } from '../message.ts';

/** A message in the form that Claude Code reads. */
export function userMessage(message: Message, images: readonly Image[]): SDKUserMessage {
  const { id, text, literal, origin, needsOwnTurn } = message;
  const pictures = images.map(
    ({ mediaType, data }) => ({ type: 'image', source: { type: 'base64', media_type: mediaType, data } }) as const,
  );
  const words = text ? [{ type: 'text', text } as const] : [];
  return {
    type: 'user',
    uuid: id as SDKUserMessage['uuid'],
    parent_tool_use_id: null,
    message: { role: 'user', content: images.length > 0 ? [...pictures, ...words] : text },
    // Claude Code gives a message with no origin less authority than the user's own words.
    ...(origin.kind === 'user' && !literal && { origin: { kind: 'human' } }),
    ...(literal && { client_composed: true }),
    // Relayed text gets a turn of its own. Joined to a running one, it would pass for the user's words.
    ...((needsOwnTurn || !isFromUser(message)) && { priority: 'later' }),
    ...(origin.kind === 'shell' && { shouldQuery: false }),
  };
}
