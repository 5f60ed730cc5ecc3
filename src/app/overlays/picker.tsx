// The picker: a fuzzy finder with a preview.
import fuzzysort from 'fuzzysort';
import { PickerLine } from '../../components/list-line.tsx';
import type { TypedInput } from '../../screen/input/events.ts';
import { textWidth } from '../../screen/measure.ts';
import { BLANK_ROW, type Row, type Size, textRow, type View } from '../../screen/rows.ts';
import { DIM } from '../../screen/text/spans.ts';
import { oneLine } from '../../text/format.ts';
import { printable } from '../../text/printable.ts';
import { ruleRows } from '../frame/region.ts';
import { TextField } from '../input/text-field.ts';
import type { Feedback, Renderer } from '../ui.ts';
import type { Overlay, Picker, PickerEntry } from './overlays.ts';
import { scrollStep } from './reader.ts';

/** The labels leave the notes at least the rest of the width. */
const LABEL_SHARE = 0.6;
const PREVIEW_FROM_HEIGHT = 12;

/** A search whose results are not all in. */
interface RunningSearch {
  /** Until it has some, the list is still that of an earlier query. */
  hasResults: boolean;
  /** An Enter waits for its first row. */
  isChoosing: boolean;
}

/** A list to narrow by typing, and choose from. */
export class PickerOverlay<Value> implements Overlay {
  readonly title: string;
  private readonly field: TextField;
  private found: readonly PickerEntry<Value>[] = [];
  private search: RunningSearch | undefined;
  private selected = 0;
  private top = 0;
  private height = 1;
  private preview: { readonly entry: PickerEntry<Value>; readonly width: number; rows: readonly Row[] } | undefined;

  constructor(
    private readonly ui: Renderer & Feedback,
    private readonly picker: Picker<Value>,
    private readonly finish: (value: Value) => void,
  ) {
    this.title = picker.title;
    this.field = new TextField(picker.query);
    this.refresh();
  }

  get footer(): string {
    const position = this.found.length > this.height ? ` · ${this.selected + 1} of ${this.found.length}` : '';
    const progress = this.search?.hasResults ? 'Still looking' : 'Type to narrow';
    return `${progress} · ↑↓ move · ${this.picker.complete ? 'Tab completes · ' : ''}Enter chooses · Esc closes${position}`;
  }

  draw({ width, height }: Size): View {
    const query = this.field.draw(
      { width, height: 1 },
      { prompt: '› ', promptStyle: DIM, placeholder: this.picker.placeholder },
    );
    const hasPreview = this.picker.preview !== undefined && height >= PREVIEW_FROM_HEIGHT;
    const { entries } = this.picker;
    const listed = typeof entries === 'function' ? Infinity : entries.length;
    this.height = Math.max(1, hasPreview ? Math.min(listed, Math.floor(height / 2) - 1) : height - 1);
    this.top = Math.max(Math.min(this.top, this.selected), this.selected - this.height + 1);
    const list = this.listRows(width);
    const below = hasPreview
      ? [...Array<Row>(this.height - list.length).fill(BLANK_ROW), ...ruleRows(width), ...this.previewRows(width)]
      : [];
    return { rows: [...query.rows, ...list, ...below], cursor: query.cursor };
  }

  handle(input: TypedInput): boolean {
    const key = input.type === 'key' ? input.name : '';
    const step = key === 'home' || key === 'end' ? undefined : scrollStep(key, this.height);
    if (step !== undefined) this.selected = Math.max(0, Math.min(this.found.length - 1, this.selected + step));
    else if (key === 'enter') this.chooseSelected();
    else return this.edit(input, key);
    return true;
  }

  private edit(input: TypedInput, key: string): boolean {
    const before = this.field.text;
    const entry = this.found[this.selected];
    if (key === 'tab' && entry && this.picker.complete) this.field.set(this.picker.complete(entry.value));
    else if (!this.field.handle(input)) return false;
    if (this.field.text !== before) this.refresh();
    return true;
  }

  /** An Enter that comes before the results is meant for them, not for the list of an earlier query. */
  private chooseSelected(): void {
    const entry = this.found[this.selected];
    const { search } = this;
    if (search) search.isChoosing = !search.hasResults || !entry;
    if (entry && !search?.isChoosing) this.finish(entry.value);
  }

  private refresh(): void {
    const { entries } = this.picker;
    const query = this.field.text;
    this.selected = 0;
    if (typeof entries !== 'function') {
      this.found = query
        ? fuzzysort.go(query, entries, { keys: ['label', 'note'], scoreFn: byLabelFirst }).map(({ obj }) => obj)
        : entries;
      return;
    }
    const search: RunningSearch = { hasResults: false, isChoosing: this.search?.isChoosing ?? false };
    this.search = search;
    const show = (found: readonly PickerEntry<Value>[], isAll = true): void => {
      if (this.search !== search) return;
      this.selected = search.hasResults ? Math.max(0, Math.min(this.selected, found.length - 1)) : 0;
      this.found = found;
      search.hasResults = true;
      if (isAll) this.search = undefined;
      if (search.isChoosing) this.chooseSelected();
      this.ui.redraw();
    };
    const searching = entries(query, (found) => show(found, false));
    this.ui.attempt(
      searching.then(show, (error) => {
        show([]);
        throw error;
      }),
    );
  }

  private listRows(width: number): Row[] {
    if (this.found.length === 0)
      return [textRow(`  ${this.search ? 'Looking…' : (this.picker.empty ?? 'Nothing matches.')}`, DIM)];
    const shown = this.found
      .slice(this.top, this.top + this.height)
      .map((entry) => ({ ...entry, label: oneLine(printable(entry.label), width) }));
    const labelWidth = Math.min(
      Math.floor(width * LABEL_SHARE),
      Math.max(...shown.map(({ label }) => textWidth(label))),
    );
    return shown.flatMap(({ value, label, mark, note }, line) => {
      const isSelected = this.top + line === this.selected;
      const element = (
        <PickerLine
          {...{ label, mark, isSelected, labelWidth }}
          note={note && oneLine(note, width)}
          onClick={() => this.finish(value)}
        />
      );
      return this.ui.parts.draw(`picker:${(this.top + line) % this.height}`, element, width);
    });
  }

  private previewRows(width: number): readonly Row[] {
    const entry = this.found[this.selected];
    const load = this.picker.preview;
    if (!entry || !load) return [];
    if (this.preview?.entry === entry && this.preview.width === width) return this.preview.rows;
    const preview = { entry, width, rows: [] as readonly Row[] };
    this.preview = preview;
    this.ui.afterFrame(() =>
      this.ui.attempt(load(entry.value, width).then((rows) => Object.assign(preview, { rows }))),
    );
    return preview.rows;
  }
}

const byLabelFirst = (match: {
  readonly score: number;
  readonly [index: number]: { readonly score: number };
}): number => (match.score + (match[0]?.score ?? 0)) / 2;
