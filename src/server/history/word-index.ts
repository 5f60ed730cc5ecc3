// The words that were said in each conversation. Files may come to gigabytes, so each is read once, a part at a time.
import { maySpeak, parseEntry } from '../../session/claude/conversations/entries.ts';
import { readLines } from '../../session/claude/conversations/lines.ts';
import type { Conversation } from '../../session/claude/conversations/list.ts';
import { patternFor } from '../../session/search.ts';
import { oneLine } from '../../text/format.ts';
import { type Excerpt, remarksIn } from './excerpts.ts';

type File = Pick<Conversation, 'path' | 'size'>;

interface Part {
  readonly start: number;
  /** Each word once, in lower case. A word of a query has no space in it, so this finds all that the text would. */
  readonly words: Buffer;
}

interface Index {
  readonly parts: readonly Part[];
  /** Where the last line that was read starts. It may have been unfinished, so it is read again. */
  readonly next: number;
  readonly readTo: number;
}

const PART_BYTES = 2 * 1024 * 1024;
const CHARACTERS_BEFORE = 30;
const UNREAD: Index = { parts: [], next: 0, readTo: 0 };

/** By path. */
const indexes = new Map<string, Index>();

/** Claude Code only adds to a file, so one that has shrunk is another. */
function indexOf({ path, size }: File): Index {
  const index = indexes.get(path);
  return index && index.readTo <= size ? index : UNREAD;
}

export const isRead = (file: File): boolean => indexOf(file).readTo === file.size;

/** Whether what has been read of a file holds a word, given in lower case. */
export const wasSaid = (file: File, word: string): boolean =>
  indexOf(file).parts.some(({ words }) => words.includes(word));

/** Reads the next part of a file, and returns how many bytes that was. */
export async function readOn(file: File): Promise<number> {
  const { parts, next: start } = indexOf(file);
  const words = new Set<string>();
  let [next, end, readTo] = [start, start, file.size];
  for await (const lines of linesFrom(file.path, start)) {
    for (const line of lines) [next, end] = [end, end + Buffer.byteLength(line) + 1];
    for (const { text } of remarksOf(lines)) for (const word of text.toLowerCase().split(/\s+/)) words.add(word);
    if (next - start < PART_BYTES || next >= file.size) continue;
    readTo = next;
    break;
  }
  indexes.set(file.path, { parts: [...parts, { start, words: Buffer.from([...words].join(' ')) }], next, readTo });
  return end - start;
}

/** The first remark with a word that `wasSaid` has found, from just before the word. */
export async function remarkWith(file: File, word: string): Promise<Excerpt | undefined> {
  const part = indexOf(file).parts.find(({ words }) => words.includes(word));
  for await (const lines of part ? linesFrom(file.path, part.start) : [])
    for (const { isUsers, text } of remarksOf(lines)) {
      const at = text.search(patternFor(word));
      if (at === -1) continue;
      const rest = at > CHARACTERS_BEFORE ? `…${text.slice(at - CHARACTERS_BEFORE).toWellFormed()}` : text;
      return { isUsers, text: oneLine(rest) };
    }
  return undefined;
}

const remarksOf = (lines: readonly string[]): Excerpt[] =>
  lines.filter(maySpeak).flatMap(parseEntry).flatMap(remarksIn);

/** A file that has gone since it was listed has nothing more. */
async function* linesFrom(path: string, start: number): AsyncGenerator<string[]> {
  try {
    yield* readLines(path, start);
  } catch {}
}
