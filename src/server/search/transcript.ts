// Searching one session's stored transcript, a page at a time.

import { readFile } from 'node:fs/promises';
import type { Item } from '../../session/items.ts';
import { hasLongResult, matchingText, patternFor } from '../../session/search.ts';
import { logFailure } from '../../system/log.ts';
import { oneLine } from '../../text/format.ts';
import type { Recorder } from '../sessions/recorder.ts';
import { findInResult } from './long-results.ts';

export interface Hit {
  readonly session: string;
  readonly page: number;
  readonly itemId: string;
  readonly at: number;
  readonly excerpt: string;
}

/** A cap, so that one long session doesn't crowd out the others. */
const MAX_HITS_PER_SESSION = 50;
const EXCERPT_LEAD = 24;
const EXCERPT_LENGTH = 160;

/** A session's newest matches. */
export async function newestHits(session: Recorder, query: string, signal: AbortSignal): Promise<Hit[]> {
  const hits: Hit[] = [];
  const pattern = patternFor(query);
  const scan = { query, from: session.state.page, direction: -1, readsLongResults: true, signal } as const;
  for await (const { page, items, inLongResults } of matchingPages(session, scan)) {
    for (const item of items.toReversed()) {
      const text = matchingText(item, pattern) ?? inLongResults.get(item.id) ?? '';
      hits.push({
        session: session.state.info.id,
        page,
        itemId: item.id,
        at: item.at,
        excerpt: excerpt(text, pattern),
      });
      if (hits.length === MAX_HITS_PER_SESSION) return hits;
    }
  }
  return hits;
}

function excerpt(text: string, pattern: RegExp): string {
  const at = text.search(pattern);
  const lead = text.slice(Math.max(0, at - EXCERPT_LEAD), at);
  const isCut = at > EXCERPT_LEAD && !lead.includes('\n');
  const shown = isCut ? `…${lead.slice(lead.indexOf(' ') + 1)}` : lead.slice(lead.lastIndexOf('\n') + 1);
  return oneLine(shown + text.slice(at, at + EXCERPT_LENGTH), EXCERPT_LENGTH).toWellFormed();
}

export interface SearchOptions {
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
  /** By id, the calls whose long result holds the query, each with the piece of it that does. */
  readonly inLongResults: ReadonlyMap<string, string>;
}

/**
 * The pages that hold a query, in order. Each is read without blocking, so the server's other work goes on between
 * pages, and is folded only if its file may hold a match.
 */
export async function* matchingPages(session: Recorder, scan: SearchOptions): AsyncGenerator<PageMatches> {
  const { query, direction, readsLongResults, signal } = scan;
  const pattern = patternFor(query);
  const asStored = JSON.stringify(query).slice(1, -1);
  for (let page = scan.from; page >= 0 && page <= session.state.page && !signal.aborted; page += direction) {
    const file = await readFile(session.journal.pathOf(page));
    const mayMatch =
      fileContains(file, asStored) ||
      (readsLongResults && file.includes('"fullLength"')) ||
      session.state.items.some((item) => item.page === page);
    if (!mayMatch) continue;
    const all = session.page(page);
    const inLongResults = await searchLongResults(session, readsLongResults ? all : [], scan);
    const items = all.filter((item) => inLongResults.has(item.id) || matchingText(item, pattern) !== undefined);
    if (items.length > 0) yield { page, items, inLongResults };
  }
}

async function searchLongResults(
  session: Recorder,
  items: readonly Item[],
  scan: SearchOptions,
): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  for (const { id } of items.filter(hasLongResult)) {
    // A result whose file has been deleted is no reason to give up on the rest.
    const text = await findInResult(session.journal.resultPath(id), scan.query, scan.signal).catch(
      logFailure('debug', 'A long result could not be searched'),
    );
    if (text !== undefined) found.set(id, text);
  }
  return found;
}

function fileContains(file: Buffer, text: string): boolean {
  // Decoding UTF-8 costs several times what matching does, and ASCII reads the same without it.
  const encoding = /^\p{ASCII}*$/u.test(text) ? 'latin1' : 'utf8';
  return file.toString(encoding).search(patternFor(text)) !== -1;
}
