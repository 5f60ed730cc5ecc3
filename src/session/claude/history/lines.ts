import { createReadStream } from 'node:fs';

const CHUNK_BYTES = 256 * 1024;

/**
 * A file's lines from a byte on, a chunk's worth at a time, so that other work goes on between them.
 * `readline` would also break a line at U+2028, which JSON leaves unescaped.
 */
export async function* readLines(path: string, start = 0): AsyncGenerator<string[]> {
  let unfinished = '';
  for await (const chunk of createReadStream(path, { start, encoding: 'utf8', highWaterMark: CHUNK_BYTES })) {
    const lines = (chunk as string).split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    yield lines;
  }
  yield [unfinished];
}
