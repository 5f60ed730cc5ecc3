import { format } from 'node:util';
import type { SessionEvent } from '../../session/events.ts';
import type { Environment } from '../../system/paths.ts';
import { withoutSecrets } from '../../system/secrets.ts';
import type { Sessions } from './registry.ts';

/** An error from Claude Code, a hook or the API may quote a credential. The conversation itself is never altered. */
export function withSafeDiagnostics(event: SessionEvent, env: Environment): SessionEvent {
  if (event.type === 'noticed') return { ...event, text: withoutSecrets(event.text, env) };
  if (event.type === 'process-ended' && event.failure) return { ...event, failure: withoutSecrets(event.failure, env) };
  if (event.type === 'turn-ended' && event.reply.outcome === 'failed')
    return { ...event, reply: { ...event.reply, text: withoutSecrets(event.reply.text, env) } };
  return event;
}

/** The log is the server's standard error, and a fault may quote what a command printed. */
export function keepSecretsOutOfLog(sessions: Sessions): void {
  const { error: log } = console;
  console.error = (...parts: unknown[]) => {
    const environments: Environment[] = [{}, ...sessions.list().map((session) => session.environment())];
    log(new Date(), environments.reduce(withoutSecrets, format(...parts)));
  };
}
