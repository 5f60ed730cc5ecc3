// The spool: a write-ahead log of a process's output. Reading a pipe empties it, so each line is put here before it is
// handled, and stays until its events are in the journal or, for a request, until Claude Code has the response.
// It is nearly always empty. Each record is a mark, a piece of a line, and a newline.
import { appendFileSync, closeSync, ftruncateSync, openSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { log, logFailure } from '../../../system/log.ts';

const NEWLINE = 0x0a;
const MARKS = { more: Buffer.from('+'), last: Buffer.from('='), end: Buffer.from('\n') };
/** Tokens come again in their block. A response is of no use to another server, and may hold secrets. */
const NOT_SPOOLED = ['{"type":"stream_event"', '{"type":"control_response"'];
const LONGEST_PREFIX = Math.max(...NOT_SPOOLED.map(({ length }) => length));
/** A longer line would outgrow a string, and is dropped. */
const MAX_LINE_BYTES = 2 ** 28;
/** A request that stays open keeps the file from being emptied, so at this size it is written anew. */
const COMPACT_BYTES = 1024 * 1024;

/** The start of a line whose end has not been read yet. */
interface Unfinished {
  readonly pieces: Buffer[];
  bytes: number;
  readonly isSpooled: boolean;
}

export class Spool {
  /** The whole lines that an earlier server left here. */
  readonly recovered: string[] = [];
  private file: number;
  private size: number;
  private unfinished: Unfinished | undefined;
  /** By id, the lines of the requests that are still open. */
  private readonly requests = new Map<string, string>();

  constructor(private readonly path: string) {
    this.file = openSync(path, 'a', 0o600);
    const stored = readFileSync(path);
    this.size = stored.lastIndexOf(NEWLINE) + 1;
    ftruncateSync(this.file, this.size);
    for (const [record] of splitLines(stored.subarray(0, this.size))) {
      const line = this.join(record.subarray(1), record[0] === MARKS.last[0], true);
      if (line !== undefined) this.recovered.push(line);
    }
  }

  /** Takes what has just been read, and returns the lines that it completes. */
  add(chunk: Buffer): string[] {
    const records: Buffer[] = [];
    const pieces = splitLines(chunk).map(([piece, isLast], index) => {
      const isSpooled = (index === 0 ? this.unfinished?.isSpooled : undefined) ?? isWorthSpooling(piece);
      if (isSpooled) records.push(isLast ? MARKS.last : MARKS.more, piece, MARKS.end);
      return { piece, isLast, isSpooled };
    });
    if (records.length > 0) this.append(Buffer.concat(records));
    return pieces.flatMap(({ piece, isLast, isSpooled }) => this.join(piece, isLast, isSpooled) ?? []);
  }

  keepRequest(id: string, line: string): void {
    this.requests.set(id, line);
  }

  /** `cancellation` is a line that tells the next server not to serve it again. */
  dropRequest(id: string, cancellation: string): void {
    if (this.requests.delete(id) && this.requests.size > 0 && !this.unfinished?.isSpooled)
      this.append(Buffer.from(`=${cancellation}\n`));
  }

  /** Call once the events of all the lines so far are in the journal. */
  release(): void {
    if (this.size === 0 || this.unfinished?.isSpooled) return;
    try {
      if (this.requests.size === 0) this.truncate(0);
      else if (this.size > COMPACT_BYTES) this.compact();
    } catch (error) {
      log.warn(`Can't empty ${this.path}`, error);
    }
  }

  close(): void {
    closeSync(this.file);
  }

  private join(piece: Buffer, isLast: boolean, isSpooled: boolean): string | undefined {
    if (isLast && !this.unfinished) return piece.toString();
    const line = this.unfinished ?? { pieces: [], bytes: 0, isSpooled };
    line.bytes += piece.length;
    if (line.bytes <= MAX_LINE_BYTES) line.pieces.push(Buffer.from(piece));
    this.unfinished = isLast ? undefined : line;
    return isLast && line.bytes <= MAX_LINE_BYTES ? Buffer.concat(line.pieces).toString() : undefined;
  }

  /** Without room on the disk the session goes on, and only a crash would lose these lines. */
  private append(records: Buffer): void {
    try {
      appendFileSync(this.file, records);
      this.size += records.length;
    } catch (error) {
      log.debug(`Can't write to ${this.path}`, error);
      Promise.try(() => this.truncate(this.size)).catch(logFailure('debug', `Can't repair ${this.path}`));
    }
  }

  private truncate(size: number): void {
    ftruncateSync(this.file, size);
    this.size = size;
  }

  private compact(): void {
    const records = Buffer.from([...this.requests.values()].map((line) => `=${line}\n`).join(''));
    writeFileSync(`${this.path}.new`, records, { mode: 0o600 });
    renameSync(`${this.path}.new`, this.path);
    closeSync(this.file);
    this.file = openSync(this.path, 'a');
    this.size = records.length;
  }
}

/** A piece that is too short to tell is left out, since it may be the start of a response. */
function isWorthSpooling(start: Buffer): boolean {
  const text = start.toString('latin1', 0, LONGEST_PREFIX);
  return text.startsWith('{"') && !NOT_SPOOLED.some((prefix) => text.startsWith(prefix) || prefix.startsWith(text));
}

/** Each piece without its newline, and whether it had one. */
function splitLines(chunk: Buffer): [piece: Buffer, isLast: boolean][] {
  const pieces: [Buffer, boolean][] = [];
  for (let start = 0; start < chunk.length; ) {
    const newline = chunk.indexOf(NEWLINE, start);
    const end = newline === -1 ? chunk.length : newline;
    pieces.push([chunk.subarray(start, end), newline !== -1]);
    start = end + 1;
  }
  return pieces;
}
