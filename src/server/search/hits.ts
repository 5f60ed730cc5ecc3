import { matchingText, patternFor } from '../../session/search.ts';
import { oneLine } from '../../text/format.ts';
import type { Recorder } from '../sessions/recorder.ts';
import { matchingPages } from './pages.ts';

export interface Hit {
  readonly session: string;
  readonly page: number;
  readonly itemId: string;
  readonly at: number;
  readonly excerpt: string;
}

/** So that one talkative session doesn't crowd out the others. */
const HITS_A_SESSION = 50;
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
      if (hits.length === HITS_A_SESSION) return hits;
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
