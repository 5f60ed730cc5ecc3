// A thread's report: its card, and reading the replies in it.
import { OUTCOME_MARKS, reportRows } from '../../components/thread/report-card.ts';
import { type Chunk, chunk } from '../../screen/text/chunk.ts';
import { detailRows } from '../../screen/text/detail.ts';
import { oneLine } from '../../text/format.ts';
import { entryText } from '../../thread/relay.ts';
import type { ReportEntry } from '../../thread/types.ts';
import type { Session } from '../model/session.ts';
import type { PickerEntry } from '../overlays/overlays.ts';
import type { Dialogs, Feedback, Navigation } from '../ui.ts';

type ReportUi = Feedback & Dialogs & Navigation;

/** The card of a report, in its thread's transcript. */
export const reportChunk = (ui: ReportUi, thread: Session, entries: readonly ReportEntry[]): Chunk =>
  chunk('', (width) =>
    reportRows(entries, width, {
      onGoTo: (entry) => goToSender(ui, thread, entry),
      onRead: (entry) => ui.attempt(readReply(ui, thread, entry)),
    }),
  );

function goToSender(ui: ReportUi, session: Session, { from }: ReportEntry): void {
  const sender = ui.hosts.on(session.link, from.id);
  if (sender) ui.show(sender);
  else ui.toast(`${from.name} has been closed.`);
}

/** Shows the whole of a reply, even one that was cut or whose sub-thread has since been closed. */
async function readReply(ui: ReportUi, session: Session, entry: ReportEntry): Promise<void> {
  const { from, outcome, cut } = entry;
  const text = cut ? await session.call('fullResult', { id: cut.id }) : entry.text;
  const whole = { kind: 'markdown', text: entryText({ ...entry, text }) } as const;
  ui.read(`${from.name} · ${outcome}`, (width) => detailRows(whole, width));
}

/** The keyboard's way to what the newest report card offers. */
export async function pickReply(ui: ReportUi, session: Session): Promise<void> {
  const entries = (await latestReport(session)).map(pickerEntry);
  const entry = await ui.pick({ title: 'Read a reply', entries, empty: 'This thread has had no report yet.' });
  if (entry) await readReply(ui, session, entry);
}

async function latestReport(session: Session): Promise<readonly ReportEntry[]> {
  for (let page = session.state?.page ?? 0; page >= 0; page--) {
    const items = await session.loadPage(page);
    for (const item of items.toReversed())
      if (item.kind === 'message' && item.message.origin.kind === 'report') return item.message.origin.entries;
  }
  return [];
}

function pickerEntry(entry: ReportEntry): PickerEntry<ReportEntry> {
  const { text, color } = OUTCOME_MARKS[entry.outcome];
  const note = `${entry.outcome} · ${oneLine(entry.text)}`;
  return { value: entry, label: entry.from.name, mark: { text, style: { color } }, note };
}
