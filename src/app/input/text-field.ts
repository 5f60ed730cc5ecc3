// The text field of the composer, of prompts, of pickers and of the search.
import { fromText, toText } from '../../editor/content.ts';
import { type Editor, EMPTY_EDITOR, insert, moveTo, replaceAll } from '../../editor/editor.ts';
import { breakLine, edit } from '../../editor/keys.ts';
import { type Layout, layOut, spansOf } from '../../editor/layout.ts';
import type { Range } from '../../editor/vim/ranges.ts';
import { offsetAt } from '../../editor/wrap.ts';
import type { TypedInput } from '../../screen/input/events.ts';
import { textWidth, truncate } from '../../screen/measure.ts';
import type { Point, Row, Size, Span, Style, View } from '../../screen/rows.ts';

export interface FieldStyle {
  readonly prompt?: string;
  readonly promptStyle?: Style;
  /** Shown while the field is empty. */
  readonly placeholder?: string;
  readonly selection?: Range;
}

interface Drawn {
  readonly editor: Editor;
  readonly key: string;
  readonly indent: number;
  readonly width: number;
  readonly layout: Layout;
  readonly view: Required<View>;
}

const DIM: Style = { dim: true };

/** A readline field. It leaves Enter, Esc and Tab to its owner, and Up and Down too where no row is left to go to. */
export class TextField {
  editor: Editor;
  private drawn: Drawn | undefined;

  /** Only a `multiline` field takes the keys for a new line. A paste keeps its lines in any. */
  constructor(
    initial = '',
    private readonly options: { readonly multiline?: boolean } = {},
  ) {
    this.editor = insert(EMPTY_EDITOR, fromText(initial));
  }

  /** Exact, with any large paste in full. */
  get text(): string {
    return toText(this.editor);
  }

  /** The room that the text was last wrapped to. */
  get width(): number {
    return this.drawn?.width ?? Number.POSITIVE_INFINITY;
  }

  set(text: string): void {
    this.editor = replaceAll(this.editor, fromText(text));
  }

  handle(input: TypedInput): boolean {
    const broken = this.options.multiline ? breakLine(this.editor, input) : undefined;
    const edited = broken ?? edit(this.editor, input, this.width);
    if (edited) this.editor = edited;
    return edited !== undefined;
  }

  /** Puts the caret at a point of the view that was drawn last. */
  click({ x, y }: Point): void {
    if (this.drawn?.editor !== this.editor) return;
    const row = this.drawn.layout.rows[y];
    if (row) this.editor = moveTo(this.editor, offsetAt(row, x - this.drawn.indent));
  }

  /** Grows to `size.height` and then scrolls. The view is the same object until something in it changes. */
  draw(size: Size, style: FieldStyle = {}): Required<View> {
    const { editor } = this;
    const key = JSON.stringify([size.width, size.height, style]);
    if (this.drawn?.editor === editor && this.drawn.key === key) return this.drawn.view;
    const indent = textWidth(style.prompt ?? '');
    const width = Math.max(1, size.width - indent);
    const layout = layOut(editor, { width, height: size.height }, this.drawn?.layout.rows[0]?.start ?? 0);
    const placeholder: Span[] = [{ text: truncate(style.placeholder ?? '', width), style: DIM }];
    const rows = layout.rows.map(
      (row, y): Row => ({
        spans: [gutter(layout, y, style), ...(editor.text ? spansOf(row, style.selection) : placeholder)],
      }),
    );
    const view = { rows, cursor: { x: indent + layout.caret.x, y: layout.caret.y } };
    this.drawn = { editor, key, indent, width, layout, view };
    return view;
  }
}

/** The prompt, and under it a blank or an arrow to text that is scrolled out of view. */
function gutter({ rows, hasMoreBelow }: Layout, y: number, { prompt = '', promptStyle }: FieldStyle): Span {
  if (rows.length === 1 || rows[y]?.start === 0) return { text: prompt, style: promptStyle, decoration: true };
  const arrow = y === 0 ? '↑' : y === rows.length - 1 && hasMoreBelow ? '↓' : '';
  const width = textWidth(prompt);
  return { text: arrow.padEnd(width).slice(0, width), style: DIM, decoration: true };
}
