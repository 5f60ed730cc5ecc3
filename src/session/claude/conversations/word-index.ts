// Full-text search: an index of the words said in each conversation. Each file is read once, a part at a time.
import { log } from '../../../system/log.ts';
import { oneLine } from '../../../text/format.ts';
import type { Excerpt, TextSearch } from '../../conversations.ts';
import { patternFor } from '../../search.ts';
import { excerptsIn, parseEntry } from './entries.ts';
import type { Header } from './list.ts';
import { mayHaveText, parseLines, readLines } from './parser.ts';

type File = Pick<Header, 'path' | 'size'>;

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
const EMPTY_INDEX: Index = { parts: [], next: 0, readTo: 0 };

/** By path. */
const indexes = new Map<string, Index>();

export async function searchText(file: File, words: readonly string[], maxBytes: number): Promise<TextSearch> {
  let bytesRead = 0;
  while (!isIndexed(file) && bytesRead < maxBytes) bytesRead += await indexNextPart(file);
  if (words.every((word) => partWith(file, word))) return { outcome: 'found', bytesRead };
  return { outcome: isIndexed(file) ? 'missing' : 'unfinished', bytesRead };
}

/** A file's index so far. Claude Code only adds to a file, so one that has shrunk is indexed afresh. */
function indexOf({ path, size }: File): Index {
  const index = indexes.get(path);
  return index && index.readTo <= size ? index : EMPTY_INDEX;
}

const isIndexed = (file: File): boolean => indexOf(file).readTo === file.size;

const partWith = (file: File, word: string): Part | undefined =>
  indexOf(file).parts.find(({ words }) => words.includes(word));

/** Reads the next part of a file, and returns how many bytes that was. */
async function indexNextPart(file: File): Promise<number> {
  const { parts, next: start } = indexOf(file);
  const words = new Set<string>();
  let [next, end, readTo] = [start, start, file.size];
  for await (const lines of linesFrom(file.path, start)) {
    for (const line of lines) [next, end] = [end, end + Buffer.byteLength(line) + 1];
    for (const { text } of excerptsOf(lines)) for (const word of text.toLowerCase().split(/\s+/)) words.add(word);
    if (next - start < PART_BYTES || next >= file.size) continue;
    readTo = next;
    break;
  }
  indexes.set(file.path, { parts: [...parts, { start, words: Buffer.from([...words].join(' ')) }], next, readTo });
  return end - start;
}

/** The first excerpt with a word that `searchText` has found, from just before the word. */
export async function excerptWith(file: File, word: string): Promise<Excerpt | undefined> {
  const part = partWith(file, word);
  for await (const lines of part ? linesFrom(file.path, part.start) : [])
    for (const { isUsers, text } of excerptsOf(lines)) {
      const at = text.search(patternFor(word));
      if (at === -1) continue;
      const rest = at > CHARACTERS_BEFORE ? `…${text.slice(at - CHARACTERS_BEFORE).toWellFormed()}` : text;
      return { isUsers, text: oneLine(rest) };
    }
  return undefined;
}

const excerptsOf = (lines: readonly string[]): Excerpt[] =>
  parseLines(lines.filter(mayHaveText), parseEntry).flatMap(excerptsIn);

/** Like `readLines`, but a file that has gone since it was listed just ends. */
async function* linesFrom(path: string, start: number): AsyncGenerator<string[]> {
  try {
    yield* readLines(path, start);
  } catch (error) {
    log.warn(`Can't search ${path}`, error);
  }
}
