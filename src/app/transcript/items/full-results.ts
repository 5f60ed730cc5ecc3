import { textRow } from '../../../screen/rows.ts';
import type { Chunk } from '../../../screen/text/chunk.ts';
import { DIM } from '../../../screen/text/spans.ts';
import type { Result } from '../../../server/contract.ts';
import type { ToolItem, ToolResult } from '../../../session/items.ts';
import type { Pane } from '../../ui.ts';
import { actionChunk } from './pieces.ts';

type Fetch = 'loading' | 'failed' | ToolResult;

const LOADING = [textRow('  Loading the rest…', DIM)];

/** The whole of each long result, fetched when the user reaches the end of its start and dropped with its page. */
export class FullResults {
  private readonly fetches = new WeakMap<ToolResult, Fetch>();

  constructor(private readonly pane: Pane) {}

  /** It changes whenever `complete` would give something new. */
  progress({ result }: ToolItem): Fetch | undefined {
    return result && this.fetches.get(result);
  }

  /** The item with its whole result if that is here, or else with what to draw under the start of it. */
  complete(item: ToolItem): { item: ToolItem; trailer?: Chunk } {
    const { result } = item;
    const progress = this.progress(item);
    if (result?.fullLength === undefined) return { item };
    if (typeof progress === 'object') return { item: { ...item, result: progress } };
    const fetch = (): void => this.pane.ui.attempt(this.fetch(item));
    if (progress === 'failed')
      return { item, trailer: actionChunk({ text: 'The rest did not load · ', style: DIM }, 'try again', fetch) };
    const rows: Chunk['rows'] = () => {
      if (!this.fetches.has(result)) fetch();
      return LOADING;
    };
    return { item, trailer: { text: '', rows } };
  }

  async fetch({ id, result }: ToolItem): Promise<void> {
    if (!result || typeof this.fetches.get(result) === 'object') return;
    this.fetches.set(result, 'loading');
    try {
      this.fetches.set(result, { ...result, text: await this.read(id) });
    } catch (error) {
      this.fetches.set(result, 'failed');
      throw error;
    }
  }

  /** A piece at a time, so that keys are answered in between. */
  private async read(id: string): Promise<string> {
    let text = '';
    for (let from: number | null = 0; from !== null; ) {
      const piece: Result<'resultPiece'> = await this.pane.session.call('resultPiece', { id, from });
      text += piece.text;
      from = piece.next;
    }
    return text;
  }
}
