import { reportRows } from '../../components/thread/report-card.ts';
import { type Chunk, chunk } from '../../screen/text/chunk.ts';
import type { Item } from '../../session/items.ts';
import type { ItemView } from '../ui.ts';
import { goToSender, readReply } from './report.ts';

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
