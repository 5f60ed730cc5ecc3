import { type Row, textRow } from '../../screen/rows.ts';
import type { Ui } from '../ui.ts';

export const pillRow = (ui: Ui, _width: number): Row =>
  textRow(ui.hosts.sessions.flatMap(({ summary }) => summary.pills.map(({ name }) => name)).join('   '));
