import { type Row, textRow } from '../../screen/rows.ts';
import type { ToolItem } from '../../session/items.ts';
import { runText } from '../../workflow/plain.ts';
import type { ItemView, Pane } from '../ui.ts';

export const workflowItemView: ItemView = (pane, item) =>
  item.kind === 'tool' && item.run
    ? runText(item.run, pane.session.link.now())
        .split('\n')
        .map((line) => textRow(line))
    : undefined;

export const taskRows = (_pane: Pane, item: ToolItem, _width: number): readonly Row[] =>
  item.task ? [textRow(`  ${item.task.status}`)] : [];
