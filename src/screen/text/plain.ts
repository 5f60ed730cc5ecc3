// Plain text and code as chunks.
import type { Style } from '../rows.ts';
import { CHUNK_LENGTH, type Chunk, chunk, cutPoint, joined } from './chunk.ts';
import { highlight } from './highlight.ts';
import { type Prefixes, wrapSpans } from './wrap.ts';

export interface PlainOptions extends Prefixes {
  readonly style?: Style;
  /** A language's name or a file's extension, to colour the text as code. */
  readonly language?: string;
}

/** Text or code of any size, exactly as it is written. */
export const plainChunks = (text: string, options: PlainOptions = {}): Chunk[] => new PlainChunker(options).end(text);

/** Cuts a text that comes in pieces as it would be cut whole. */
export class PlainChunker {
  private readonly chunks: Chunk[] = [];
  private rest = '';
  private separator = '\n';

  constructor(private readonly options: PlainOptions) {}

  add(piece: string): void {
    const text = this.rest + piece;
    let from = 0;
    while (text.length - from > CHUNK_LENGTH) {
      const { at, separator } = cutPoint(text, from);
      this.push(text.slice(from, at));
      this.separator = separator;
      from = at + separator.length;
    }
    this.rest = text.slice(from);
  }

  end(lastPiece: string): Chunk[] {
    this.add(lastPiece);
    this.push(this.rest);
    return this.chunks;
  }

  private push(text: string): void {
    this.chunks.push(plainChunk(text, this.options, this.chunks.length === 0, this.separator));
  }
}

function plainChunk(text: string, options: PlainOptions, isFirst: boolean, separator: string): Chunk {
  return chunk(text, (width) => {
    const joiner = separator === '\n' ? undefined : separator;
    const carriedOn = joiner === undefined ? options.rest : (options.wrapped ?? options.rest);
    const spans = options.language ? highlight(text, options.language) : [{ text, style: options.style }];
    return joined(wrapSpans(spans, width, isFirst ? options : { ...options, first: carriedOn }), joiner);
  });
}
