// What a thread and its sub-threads tell each other is filed as the user's turn. This undoes `thread/relay.ts`.
import type { ReportEntry, ThreadOrigin } from '../../../thread/types.ts';

const OUTCOMES = ['finished', 'failed', 'stopped', 'closed'] as const;

/** A frame's tag comes from the id of its message, so typed text can't pass for one. The file has no session's id. */
export function relayedOrigin(id: string, text: string): ThreadOrigin | undefined {
  const mark = /[\da-f]{12}$/.exec(id)?.[0];
  if (!mark || !text.includes(mark)) return undefined;
  const delegation = new RegExp(`^From the thread ([^\n]*)\n.*?<message-${mark}>\n(.*)\n</message-${mark}>$`, 's');
  const [, name, body = ''] = delegation.exec(text) ?? [];
  if (name) return { kind: 'thread', thread: '', name, body };
  const reply = new RegExp(`<reply-${mark} from="([^\n]*)" outcome="(\\w+)">\n(.*?)\n</reply-${mark}>`, 'gs');
  const entries = [...text.matchAll(reply)].map(
    ([, from = '', outcome, words = '']): ReportEntry => ({
      from: { id: '', name: from },
      outcome: OUTCOMES.find((each) => each === outcome) ?? 'stopped',
      text: words,
    }),
  );
  return entries.length > 0 ? { kind: 'report', entries } : undefined;
}
