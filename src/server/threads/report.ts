import { randomUUID } from 'node:crypto';
import { errorText } from '../../text/format.ts';
import { report } from '../../thread/relay.ts';
import { repliesToReport, startOfReply } from '../../thread/report.ts';
import type { Answered } from '../../thread/round.ts';
import type { ReportEntry } from '../../thread/types.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/sessions.ts';

/** Composes the report now, so that it gives the names that the sub-threads have now. */
export function deliverReport(sessions: Sessions, thread: HostedSession, sends: readonly Answered[]): void {
  try {
    const entries = repliesToReport(sends).map((send) => entryFor(sessions, thread, send));
    thread.send(report(randomUUID(), entries));
  } catch (error) {
    const text = `The report could not be delivered, but each sub-thread still has its reply. ${errorText(error)}`;
    thread.record({ type: 'noticed', tone: 'error', text });
  }
}

/** The whole of a cut reply is kept with the thread, where it outlasts the sub-thread. */
function entryFor(sessions: Sessions, { journal }: HostedSession, { id, to, reply }: Answered): ReportEntry {
  const from = { id: to, name: sessions.store.state.sessions[to]?.name ?? to };
  const text = startOfReply(reply.text);
  if (text === reply.text) return { ...reply, from };
  journal.keepResult(id, reply.text);
  return { ...reply, from, text, cut: { fullLength: reply.text.length, id, path: journal.resultPath(id) } };
}
