import type { TypedInput } from '../../screen/input/events.ts';
import type { Size, View } from '../../screen/rows.ts';
import type { Pane, PanePart } from '../ui.ts';

export class Strip implements PanePart {
  hasKeyboard = false;

  constructor(readonly pane: Pane) {}

  takeKeyboard(): void {}

  release(): void {}

  draw(_size: Size, _focused: boolean): View {
    return { rows: [] };
  }

  handle(_input: TypedInput): boolean {
    return false;
  }
}
