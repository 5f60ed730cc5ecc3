import { OUTCOME_MARKS, reportRows } from '../../components/thread/report-card.ts';
import { type Chunk, chunk } from '../../screen/text/chunk.ts';
import { detailRows } from '../../screen/text/detail.ts';
import type { Item } from '../../session/items.ts';
import { oneLine } from '../../text/format.ts';
import { wordsOfEntry } from '../../thread/relay.ts';
import type { ReportEntry } from '../../thread/types.ts';
import type { ItemView, Pane, PickerEntry } from '../ui.ts';

const cards = new WeakMap<Item, Chunk>();

export const threadItemView: ItemView = (pane, item, width) => {
  if (item.kind !== 'message' || item.message.origin.kind !== 'report' || item.delivery === 'unsent') return undefined;
  const { entries } = item.message.origin;
  const card =
    cards.get(item) ??
    chunk('', (room) =>
      reportRows(entries, room, {
        onGoTo: (entry) => goToSender(pane, entry),
        onRead: (entry) => pane.ui.attempt(readReply(pane, entry)),
      }),
    );
  cards.set(item, card);
  return card.rows(width);
};

export function goToSender({ ui, session }: Pane, { from }: ReportEntry): void {
  const sender = ui.hosts.on(session.link, from.id);
  if (sender) ui.show(sender);
  else ui.toast(`${from.name} has been closed.`);
}

/** Shows the whole of a reply, even one that was cut or whose sub-thread has since been closed. */
export async function readReply({ ui, session }: Pane, entry: ReportEntry): Promise<void> {
  const { from, outcome, cut } = entry;
  const text = cut ? await session.call('fullResult', { id: cut.id }) : entry.text;
  const whole = { kind: 'markdown', text: wordsOfEntry({ ...entry, text }) } as const;
  ui.read(`${from.name} · ${outcome}`, (width) => detailRows(whole, width));
}

/** The keyboard's way to what the newest report card offers. */
export async function pickReply(pane: Pane): Promise<void> {
  const entries = (await latestReport(pane)).map(pickerEntry);
  const entry = await pane.ui.pick({ title: 'Read a reply', entries, empty: 'This thread has had no report yet.' });
  if (entry) await readReply(pane, entry);
}

async function latestReport({ session }: Pane): Promise<readonly ReportEntry[]> {
  for (let page = session.state?.page ?? 0; page >= 0; page--) {
    const items = session.page(page) ?? (await session.call('page', { page }));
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
