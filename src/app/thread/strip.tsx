import type { Row, Size } from '../../screen/rows.ts';
import type { Pane } from '../ui.ts';

export const stripRows = (_pane: Pane, _size: Size): readonly Row[] => [];
