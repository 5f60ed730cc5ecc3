// Claude Code promises neither that its files stay nor what is in them, so every reader here can say why it has nothing.
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { errorText } from '../../../text/format.ts';
import { parseJson } from '../../../text/json.ts';
import type { ReadResult } from '../../../workflow/types.ts';

export async function reading<Value>(
  what: string,
  path: string | undefined,
  read: (path: string) => Promise<Value | undefined>,
): Promise<ReadResult<Value>> {
  if (!path) return { problem: `Claude Code has not said where it keeps ${what}.` };
  try {
    const value = await read(path);
    return value === undefined ? { problem: `Claude Code's file does not hold ${what} in a known form.` } : { value };
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    return { problem: isMissing ? `Claude Code has no file with ${what}.` : `Can't read ${what}: ${errorText(error)}` };
  }
}

/** The whole lines of a JSONL file from a byte on, and the byte to go on from once more has been written. */
export async function readRecords(path: string, from = 0): Promise<{ records: unknown[]; next: number }> {
  const bytes = await buffer(createReadStream(path, { start: from }));
  const length = bytes.lastIndexOf('\n') + 1;
  const lines = bytes.toString('utf8', 0, length).split('\n');
  return { records: lines.map((line) => parseJson(line)), next: from + length };
}
