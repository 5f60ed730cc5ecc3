import type { TypedInput } from '../../screen/input/events.ts';
import { BLANK_ROW, type Size, type View } from '../../screen/rows.ts';
import { markdownRows } from '../../screen/text/markdown.ts';
import type { Pane, PanePart } from '../ui.ts';

export class Transcript implements PanePart {
  constructor(private readonly pane: Pane) {}

  draw({ width, height }: Size, _focused: boolean): View {
    const rows = (this.pane.session.state?.items ?? [])
      .flatMap((item) =>
        markdownRows(
          item.kind === 'message' ? item.message.text : item.kind === 'tool' ? item.call.name : item.text,
          width,
        ),
      )
      .slice(-height);
    return { rows: Array.from({ length: height }, (_, index) => rows[index] ?? BLANK_ROW) };
  }

  handle(_input: TypedInput): boolean {
    return false;
  }

  reveal(_page: number, _itemId: string): void {}

  toBottom(): void {}
}
