import type { SessionEvent } from '../../session/events.ts';
import type { Environment } from '../../system/paths.ts';
import { withoutSecrets } from '../../system/secrets.ts';

/** An error from Claude Code, a hook or the API may quote a credential. The conversation itself is never altered. */
export function withSafeDiagnostics(event: SessionEvent, env: Environment): SessionEvent {
  if (event.type === 'noticed') return { ...event, text: withoutSecrets(event.text, env) };
  if (event.type === 'process-ended' && event.failure) return { ...event, failure: withoutSecrets(event.failure, env) };
  if (event.type === 'turn-ended' && event.reply.outcome === 'failed')
    return { ...event, reply: { ...event.reply, text: withoutSecrets(event.reply.text, env) } };
  return event;
}
