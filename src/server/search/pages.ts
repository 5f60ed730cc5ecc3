import { readFile } from 'node:fs/promises';
import type { Item } from '../../session/items.ts';
import { hasLongResult, matchingText, patternFor } from '../../session/search.ts';
import type { Recorder } from '../sessions/recorder.ts';

export interface Scan {
  readonly query: string;
  readonly from: number;
  readonly direction: 1 | -1;
  /** Whether to look past the start of long results, which are files of their own and may dwarf the pages. */
  readonly readsLongResults: boolean;
  readonly signal: AbortSignal;
}

export interface PageMatches {
  readonly page: number;
  readonly items: readonly Item[];
  /** The ids of the calls whose whole result holds the query. */
  readonly inLongResults: readonly string[];
}

/**
 * The pages that hold a query, in order. Each is read without blocking, so the server's other work goes on between
 * pages, and is folded only if its file may hold a match.
 */
export async function* matchingPages(session: Recorder, scan: Scan): AsyncGenerator<PageMatches> {
  const { query, direction, readsLongResults, signal } = scan;
  const pattern = patternFor(query);
  const asStored = JSON.stringify(query).slice(1, -1);
  for (let page = scan.from; page >= 0 && page <= session.state.page && !signal.aborted; page += direction) {
    const file = await readFile(session.journal.pathOf(page));
    const mayMatch =
      holds(file, asStored) ||
      (readsLongResults && file.includes('"fullLength"')) ||
      session.state.items.some((item) => item.page === page);
    if (!mayMatch) continue;
    const all = session.page(page);
    const items = all.filter((item) => matchingText(item, pattern) !== undefined);
    const inLongResults = readsLongResults ? await searchLongResults(session, all, query) : [];
    if (items.length + inLongResults.length > 0) yield { page, items, inLongResults };
  }
}

async function searchLongResults(session: Recorder, items: readonly Item[], query: string): Promise<string[]> {
  const ids: string[] = [];
  for (const { id } of items.filter(hasLongResult)) {
    // A result whose file has been deleted is no reason to give up on the rest.
    const file = await readFile(session.journal.resultPath(id)).catch(() => undefined);
    if (file && holds(file, query)) ids.push(id);
  }
  return ids;
}

function holds(file: Buffer, text: string): boolean {
  // Decoding UTF-8 costs several times what matching does, and ASCII reads the same without it.
  const encoding = /^\p{ASCII}*$/u.test(text) ? 'latin1' : 'utf8';
  return file.toString(encoding).search(patternFor(text)) !== -1;
}
