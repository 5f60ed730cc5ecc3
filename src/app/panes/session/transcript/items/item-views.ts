// Item views: which chunks and rows stand for each kind of item, and which items are folded.

import { BLANK_ROW, type Row } from '../../../../../screen/rows.ts';
import type { Chunk } from '../../../../../screen/text/chunk.ts';
import { markdownChunks, StreamingMarkdown } from '../../../../../screen/text/markdown.ts';
import { wrapText } from '../../../../../screen/text/wrap.ts';
import type { Item, RetractedItem } from '../../../../../session/items.ts';
import type { Message } from '../../../../../session/message.ts';
import type { Stream } from '../../../../../session/state.ts';
import { log } from '../../../../../system/log.ts';
import { errorText, oneLine } from '../../../../../text/format.ts';
import { printable } from '../../../../../text/printable.ts';
import type { Session } from '../../../../model/session.ts';
import { reportChunk } from '../../../../thread/report.ts';
import { Cards } from '../../../../workflow/cards.tsx';
import type { WorkflowUi } from '../../../../workflow/item-ref.ts';
import type { Fold } from './chunks.ts';
import { FullResults } from './full-results.ts';
import { messageChunks, messageItemChunks, noticeChunks, queuedChunks, thinkingChunks } from './message.ts';
import { statusRows } from './status.ts';
import { toolChunks } from './tool.ts';

/** What a click on an item does. */
export interface ItemActions {
  toggle(id: string): void;
  takeBack(message: Message): Promise<void>;
}

interface CachedChunks {
  readonly isOpen: boolean;
  readonly version: unknown;
  readonly chunks: readonly Chunk[];
}

const STREAM_ID = 'stream';

const markdownOf = (block: Item | Stream): string | undefined => (block.kind === 'text' ? block.text : undefined);

/** Decides how each item of one pane's transcript is drawn. */
export class ItemViews {
  readonly fullResults: FullResults;
  private readonly cards: Cards;
  /** A cache of layouts, each dropped with its item. */
  private readonly built = new WeakMap<object, CachedChunks>();
  private streaming: { readonly markdown: StreamingMarkdown; readonly seq: number } | undefined;

  constructor(
    private readonly ui: WorkflowUi,
    private readonly session: Session,
    private readonly folds: Folds,
    private readonly actions: ItemActions,
  ) {
    this.fullResults = new FullResults(ui, session);
    this.cards = new Cards(ui, session);
  }

  of(item: Item, above: Item | undefined, width: number): ItemView {
    if (item.kind === 'retracted') return { gap: false, chunks: [] };
    // A message that was sent again stands further down.
    if (item.kind === 'message' && item.delivery === 'resent') return { gap: false, chunks: [] };
    try {
      const live = this.cards.runRows(item, width) ?? this.reportRows(item, width);
      if (live) return { gap: live.length > 0, chunks: [], live };
      const version = item.kind === 'tool' ? this.fullResults.progress(item) : undefined;
      const chunks = this.build(item, item.id, version, (fold) => this.itemChunks(item, fold));
      if (item.kind !== 'tool') return { gap: true, chunks, markdown: markdownOf(item) };
      const gap = above?.kind !== 'tool' || !!above.run;
      return { gap, chunks, live: this.cards.taskRows(item, width) };
    } catch (error) {
      return { gap: true, chunks: [], live: faultRows(error, width) };
    }
  }

  /** What follows the last item: the block that is streaming, what the turn is doing, and the queue. */
  tail(width: number): ItemView[] {
    const { state } = this.session;
    if (!state) return [];
    if (!state.stream) this.streaming = undefined;
    const stream = state.stream
      ? [{ gap: true, chunks: this.streamChunks(state.stream, state.seq), markdown: markdownOf(state.stream) }]
      : [];
    const live = statusRows(this.ui, this.session, state, width);
    const status = live ? [{ gap: true, chunks: [], live }] : [];
    const queue = state.queue.map((message) => ({ gap: true, chunks: this.waitingChunks(message, !!state.turn) }));
    return state.turn ? [...stream, ...status, ...queue] : [...stream, ...queue, ...status];
  }

  private reportRows(item: Item, width: number): readonly Row[] | undefined {
    if (item.kind !== 'message' || item.message.origin.kind !== 'report' || item.delivery === 'unsent')
      return undefined;
    const { entries } = item.message.origin;
    return this.build(item, item.id, undefined, () => [reportChunk(this.ui, this.session, entries)])[0]?.rows(width);
  }

  private itemChunks(item: Exclude<Item, RetractedItem>, fold: Fold): readonly Chunk[] {
    switch (item.kind) {
      case 'text':
        return markdownChunks(item.text);
      case 'thinking':
        return thinkingChunks(item.text, fold);
      case 'notice':
        return noticeChunks(item);
      case 'message':
        return messageItemChunks(this.ui, this.session, item, fold);
      case 'tool': {
        const { whole, trailer } = this.fullResults.complete(item);
        return [...toolChunks(item, fold, whole), ...(trailer && fold.isOpen ? [trailer] : [])];
      }
    }
  }

  private streamChunks(stream: Stream, seq: number): readonly Chunk[] {
    if (stream.kind === 'thinking')
      return this.build(stream, STREAM_ID, undefined, (fold) => thinkingChunks(stream.text, fold));
    const { text, recent = '' } = stream;
    const markdown = this.streaming?.markdown ?? new StreamingMarkdown();
    const fresh = text.length - markdown.length;
    // Only an event starts another block, and deltas are not numbered.
    const hasGrown = this.streaming?.seq === seq && fresh >= 0 && fresh <= recent.length;
    this.streaming = { markdown, seq };
    return hasGrown ? markdown.append(recent.slice(recent.length - fresh)) : markdown.read(text);
  }

  private waitingChunks(message: Message, isQueued: boolean): readonly Chunk[] {
    return this.build(message, message.id, isQueued, (fold) =>
      isQueued
        ? queuedChunks(message, fold, () => this.ui.attempt(this.actions.takeBack(message)))
        : messageChunks(message, fold),
    );
  }

  /** Makes a thing's chunks again only when it is opened or closed, or its `version` changes. */
  private build(thing: object, id: string, version: unknown, make: (fold: Fold) => readonly Chunk[]): readonly Chunk[] {
    const isOpen = this.folds.isOpen(id);
    const known = this.built.get(thing);
    if (known?.isOpen === isOpen && known.version === version) return known.chunks;
    const chunks = make({ isOpen, toggle: () => this.actions.toggle(id) });
    this.built.set(thing, { isOpen, version, chunks });
    return chunks;
  }
}

/** How one item is drawn. Its parts are the gap above it, each of its chunks, and its live rows. */
export interface ItemView {
  readonly gap: boolean;
  readonly chunks: readonly Chunk[];
  /** What the chunks were made from, when that is Markdown. */
  readonly markdown?: string;
  /** Rows that may differ in any frame, such as a card's. */
  readonly live?: readonly Row[];
}

const GAP = [BLANK_ROW];

export const partCount = (view: ItemView): number => view.chunks.length + 2;

export const chunkAt = (view: ItemView, part: number): Chunk | undefined => view.chunks[part - 1];

export function partRows(view: ItemView, part: number, width: number): readonly Row[] {
  if (part === 0) return view.gap ? GAP : [];
  try {
    return chunkAt(view, part)?.rows(width) ?? view.live ?? [];
  } catch (error) {
    return faultRows(error, width);
  }
}

function faultRows(error: unknown, width: number): Row[] {
  // It comes again at every frame, so it stays out of the usual log.
  log.debug('An item could not be drawn', error);
  return wrapText(`✕ This could not be drawn: ${printable(oneLine(errorText(error)))}`, width, { color: 'red' });
}

/** Which items show the whole of themselves. */
export class Folds {
  /** The item that holds the current match of a search. It folds again when the search moves on. */
  revealed: string | undefined;
  private allOpen = false;
  private readonly exceptions = new Set<string>();

  isOpen(id: string): boolean {
    return id === this.revealed || this.allOpen !== this.exceptions.has(id);
  }

  toggle(id: string): void {
    const open = !this.isOpen(id);
    if (id === this.revealed) this.revealed = undefined;
    if (open === this.allOpen) this.exceptions.delete(id);
    else this.exceptions.add(id);
  }

  toggleAll(): void {
    this.allOpen = !this.allOpen;
    this.exceptions.clear();
    this.revealed = undefined;
  }
}
