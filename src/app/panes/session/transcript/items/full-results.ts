// Long tool results, of which an item holds only the start.
import { textRow } from '../../../../../screen/rows.ts';
import type { Chunk } from '../../../../../screen/text/chunk.ts';
import { PlainChunker } from '../../../../../screen/text/plain.ts';
import { DIM } from '../../../../../screen/text/spans.ts';
import type { ToolItem, ToolResult } from '../../../../../session/items.ts';
import type { Session } from '../../../../model/session.ts';
import type { Feedback, Renderer } from '../../../../ui.ts';
import { actionChunk } from './chunks.ts';
import { resultLook } from './tool.ts';

type Fetch =
  | { readonly state: 'loading'; readonly done: Promise<void> }
  | { readonly state: 'failed' }
  | { readonly state: 'loaded'; readonly chunks: readonly Chunk[] };

const LOADING = [textRow('  Loading the rest…', DIM)];

/** The whole of each long result, fetched when the user reaches the end of its start and dropped with its page. */
export class FullResults {
  private readonly fetches = new WeakMap<ToolResult, Fetch>();

  constructor(
    private readonly ui: Pick<Renderer, 'afterFrame'> & Pick<Feedback, 'attempt'>,
    private readonly session: Session,
  ) {}

  /** It changes whenever `complete` would give something new. */
  progress({ result }: ToolItem): Fetch | undefined {
    return result && this.fetches.get(result);
  }

  /** The whole result if that is here, or else what to draw under the start of it. */
  complete(item: ToolItem): { whole?: readonly Chunk[]; trailer?: Chunk } {
    const { result } = item;
    const progress = this.progress(item);
    if (result?.fullLength === undefined) return {};
    if (progress?.state === 'loaded') return { whole: progress.chunks };
    const fetch = (): void => this.ui.attempt(this.fetch(item));
    if (progress?.state === 'failed')
      return { trailer: actionChunk({ text: 'The rest did not load · ', style: DIM }, 'try again', fetch) };
    const rows: Chunk['rows'] = () => {
      if (!this.fetches.has(result)) this.ui.afterFrame(fetch);
      return LOADING;
    };
    return { trailer: { text: '', rows } };
  }

  /** Whoever asks while it is on its way shares the one read. */
  async fetch({ id, result }: ToolItem): Promise<void> {
    const known = result && this.fetches.get(result);
    if (!result || known?.state === 'loaded') return;
    if (known?.state === 'loading') return known.done;
    const done = this.load(id, result);
    this.fetches.set(result, { state: 'loading', done });
    await done;
  }

  private async load(id: string, result: ToolResult): Promise<void> {
    try {
      this.fetches.set(result, { state: 'loaded', chunks: await this.read(id, new PlainChunker(resultLook(result))) });
    } catch (error) {
      this.fetches.set(result, { state: 'failed' });
      throw error;
    }
  }

  /** A piece at a time and never joined, so that keys are answered in between. */
  private async read(id: string, cutter: PlainChunker): Promise<Chunk[]> {
    for (let from = 0; ; ) {
      const { text, next } = await this.session.call('resultPiece', { id, from });
      if (next === null) return cutter.end(text.trimEnd());
      cutter.add(text);
      from = next;
    }
  }
}
