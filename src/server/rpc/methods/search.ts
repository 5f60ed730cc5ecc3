// The methods that search transcripts.
import * as z from 'zod';
import { MAX_QUERY_LENGTH } from '../../../session/search.ts';
import { readPiece } from '../../search/long-results.ts';
import { type Hit, matchingPages, newestHits } from '../../search/transcript.ts';
import { method, sessionMethod } from './define.ts';

const query = z.string().min(1).max(MAX_QUERY_LENGTH);

export const searchMethods = {
  /** The nearest page that holds the query, from `from` onwards. */
  nextMatch: sessionMethod(
    'read',
    { query, from: z.int(), direction: z.literal([1, -1]) },
    async (session, params, call) => {
      const scan = { ...params, readsLongResults: true, signal: call.startSearch() };
      for await (const { page, inLongResults } of matchingPages(session, scan))
        return { page, inLongResults: [...inLongResults.keys()] };
      return null;
    },
  ),

  /** A chunk of a long result, from a byte offset. */
  resultPiece: sessionMethod('read', { id: z.string(), from: z.int().nonnegative() }, (session, { id, from }) =>
    readPiece(session.journal.resultPath(id), from),
  ),

  /** The newest matches of every open session. */
  searchAll: method('read', z.object({ query }), async ({ query }, call): Promise<Hit[]> => {
    const signal = call.startSearch();
    const hits: Hit[] = [];
    for (const session of call.sessions.list()) hits.push(...(await newestHits(session, query, signal)));
    return hits;
  }),
};
