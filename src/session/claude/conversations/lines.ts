import { createReadStream } from 'node:fs';

const CHUNK_BYTES = 64 * 1024;
/** Far beyond any entry. A longer line is damage, and would end by outgrowing a string. */
const LONGEST_LINE = 2 ** 27;

/**
 * A file's lines from a byte on, a chunk's worth at a time, so that other work goes on between them.
 * `readline` would also break a line at U+2028, which JSON leaves unescaped.
 */
export async function* readLines(path: string, start = 0): AsyncGenerator<string[]> {
  yield* splitLines(createReadStream(path, { start, encoding: 'utf8', highWaterMark: CHUNK_BYTES }));
}

export async function* splitLines(chunks: AsyncIterable<string>): AsyncGenerator<string[]> {
  let unfinished = '';
  for await (const chunk of chunks) {
    const lines = chunk.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    if (unfinished.length > LONGEST_LINE) unfinished = '';
    yield lines;
  }
  yield [unfinished];
}
