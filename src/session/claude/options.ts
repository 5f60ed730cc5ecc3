// What the SDK is given: the options of a start, and each message.
import type { Options, SDKUserMessage } from '@anthropic-ai/claude-agent-sdk';
import type { Environment } from '../../system/paths.ts';
import { type Image, isFromUser, type Message } from '../message.ts';
import type { SessionInfo } from '../state.ts';
import { claudeEnvironment } from './environment.ts';

/** The SDK's defaults are those of a bare agent. These make it behave as `claude` does in the folder. */
export const startOptions = (info: SessionInfo, env: Environment): Options => ({
  cwd: info.cwd,
  env: claudeEnvironment(env),
  systemPrompt: { type: 'preset', preset: 'claude_code' },
  settingSources: ['user', 'project', 'local'],
  model: info.model ?? undefined,
  effort: info.effort ?? undefined,
  permissionMode: info.permissionMode ?? undefined,
  allowDangerouslySkipPermissions: info.mayBypass,
  resume: info.conversation ?? undefined,
  includePartialMessages: true,
  // Otherwise a hook that blocks or fails after the session's start goes unseen.
  includeHookEvents: true,
  enableFileCheckpointing: true,
  // Without it, an interrupt kills running workflows.
  perTaskStopAffordance: true,
  // Where auto mode has no safety check, as behind some gateways, a call would otherwise be refused unasked.
  askWhenAutoModeCannotCheck: true,
  extraArgs: {
    // The echo says that a message was taken, in releases that send no lifecycle events.
    'replay-user-messages': null,
    'enable-auth-status': null,
    ...(info.named && { name: info.name }),
  },
});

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
