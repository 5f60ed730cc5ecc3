import { textRow } from '../../../../../screen/rows.ts';
import type { Chunk } from '../../../../../screen/text/chunk.ts';
import { PlainChunker } from '../../../../../screen/text/plain.ts';
import { DIM } from '../../../../../screen/text/spans.ts';
import type { ToolItem, ToolResult } from '../../../../../session/items.ts';
import type { Pane } from '../../../../ui.ts';
import { actionChunk } from './chunks.ts';
import { resultLook } from './tool.ts';

type Fetch = 'loading' | 'failed' | readonly Chunk[];

const LOADING = [textRow('  Loading the rest…', DIM)];

/** The whole of each long result, fetched when the user reaches the end of its start and dropped with its page. */
export class FullResults {
  private readonly fetches = new WeakMap<ToolResult, Fetch>();
  private readonly reads = new WeakMap<ToolResult, Promise<void>>();

  constructor(private readonly pane: Pane) {}

  /** It changes whenever `complete` would give something new. */
  progress({ result }: ToolItem): Fetch | undefined {
    return result && this.fetches.get(result);
  }

  /** The whole result if that is here, or else what to draw under the start of it. */
  complete(item: ToolItem): { whole?: readonly Chunk[]; trailer?: Chunk } {
    const { result } = item;
    const progress = this.progress(item);
    if (result?.fullLength === undefined) return {};
    if (typeof progress === 'object') return { whole: progress };
    const fetch = (): void => this.pane.ui.attempt(this.fetch(item));
    if (progress === 'failed')
      return { trailer: actionChunk({ text: 'The rest did not load · ', style: DIM }, 'try again', fetch) };
    const rows: Chunk['rows'] = () => {
      if (!this.fetches.has(result)) fetch();
      return LOADING;
    };
    return { trailer: { text: '', rows } };
  }

  /** Whoever asks while it is on its way shares the one read. */
  async fetch({ id, result }: ToolItem): Promise<void> {
    if (!result) return;
    const read = this.reads.get(result) ?? this.load(id, result);
    this.reads.set(result, read);
    await read;
  }

  private async load(id: string, result: ToolResult): Promise<void> {
    this.fetches.set(result, 'loading');
    try {
      this.fetches.set(result, await this.read(id, new PlainChunker(resultLook(result))));
    } catch (error) {
      this.fetches.set(result, 'failed');
      this.reads.delete(result);
      throw error;
    }
  }

  /** A piece at a time and never joined, so that keys are answered in between. */
  private async read(id: string, cutter: PlainChunker): Promise<Chunk[]> {
    for (let from = 0; ; ) {
      const { text, next } = await this.pane.session.call('resultPiece', { id, from });
      if (next === null) return cutter.end(text.trimEnd());
      cutter.add(text);
      from = next;
    }
  }
}
