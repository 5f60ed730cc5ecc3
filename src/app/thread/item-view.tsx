import { ReportCard } from '../../components/thread/report-card.tsx';
import type { ItemView } from '../ui.ts';
import { goToSender, readReply } from './report.ts';

export const threadItemView: ItemView = (pane, item, width) => {
  if (item.kind !== 'message' || item.message.origin.kind !== 'report' || item.unsent) return undefined;
  const card = (
    <ReportCard
      entries={item.message.origin.entries}
      width={width}
      onGoTo={(entry) => goToSender(pane, entry)}
      onRead={(entry) => pane.ui.attempt(readReply(pane, entry))}
    />
  );
  return pane.ui.parts.draw(`report ${pane.session.key} ${item.id}`, card, width);
};
