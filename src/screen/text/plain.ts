import type { Style } from '../rows.ts';
import { CHUNK_LENGTH, type Chunk, chunk, cutPoint, joined } from './chunk.ts';
import { highlight } from './highlight.ts';
import { type Prefixes, wrapSpans } from './wrap.ts';

export interface Look extends Prefixes {
  readonly style?: Style;
  /** A language's name or a file's extension, to colour the text as code. */
  readonly language?: string;
}

/** Text or code of any size, exactly as it is written. */
export function plainChunks(text: string, look: Look = {}): Chunk[] {
  const chunks: Chunk[] = [];
  let from = 0;
  let separator = '\n';
  while (text.length - from > CHUNK_LENGTH) {
    const cut = cutPoint(text, from);
    chunks.push(plainChunk(text.slice(from, cut.at), look, from === 0, separator));
    separator = cut.separator;
    from = cut.at + separator.length;
  }
  return [...chunks, plainChunk(text.slice(from), look, from === 0, separator)];
}

function plainChunk(text: string, look: Look, isFirst: boolean, separator: string): Chunk {
  return chunk(text, (width) => {
    const joiner = separator === '\n' ? undefined : separator;
    const carriedOn = joiner === undefined ? look.rest : (look.wrapped ?? look.rest);
    const spans = look.language ? highlight(text, look.language) : [{ text, style: look.style }];
    return joined(wrapSpans(spans, width, isFirst ? look : { ...look, first: carriedOn }), joiner);
  });
}
