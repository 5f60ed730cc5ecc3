// Reading and searching long tool results. Each is a file of any size, so it is read in pieces and neither the server
// nor a UI stalls on it.
import { open } from 'node:fs/promises';
import { StringDecoder } from 'node:string_decoder';
import { MAX_QUERY_LENGTH, patternFor } from '../../session/search.ts';

export interface ResultPiece {
  readonly text: string;
  /** The byte that the next piece starts at. */
  readonly next: number | null;
}

export const PIECE_BYTES = 512 * 1024;

/** The piece that starts at a byte. It ends neither inside a character nor inside a CRLF. */
export async function readPiece(path: string, from: number): Promise<ResultPiece> {
  const file = await open(path);
  const { buffer, bytesRead } = await file
    .read(Buffer.allocUnsafe(PIECE_BYTES), 0, PIECE_BYTES, from)
    .finally(() => file.close());
  if (bytesRead < PIECE_BYTES) return { text: buffer.toString('utf8', 0, bytesRead), next: null };
  const decoded = new StringDecoder().write(buffer);
  const text = decoded.endsWith('\r') ? decoded.slice(0, -1) : decoded;
  return { text, next: from + Buffer.byteLength(text) };
}

/** The first stretch of the result that holds the query. */
export async function findInResult(path: string, query: string, signal: AbortSignal): Promise<string | undefined> {
  const pattern = patternFor(query);
  let text = '';
  for (let from: number | null = 0; from !== null && !signal.aborted; ) {
    const piece: ResultPiece = await readPiece(path, from);
    text = text.slice(-MAX_QUERY_LENGTH) + piece.text;
    if (text.search(pattern) !== -1) return text;
    from = piece.next;
  }
  return undefined;
}
