import type { Result } from '../../server/contract.ts';

type History = Result<'history'>;
type Rows = History['rows'];

/** A search may go through thousands of files, in several requests. One runs at a time, and only for the latest query. */
export class Searcher {
  private latest: object | undefined;
  private running: Promise<unknown> = Promise.resolve();

  constructor(private readonly request: (query: string) => Promise<History>) {}

  find(query: string, showSoFar: (rows: Rows) => void): Promise<Rows> {
    const search = {};
    const run = async (): Promise<Rows> => {
      for (let shown: number | undefined; this.latest === search; ) {
        const { rows, isWhole } = await this.request(query);
        if (isWhole) return rows;
        if (rows.length !== shown) showSoFar(rows);
        shown = rows.length;
      }
      return [];
    };
    const found = this.running.then(run, run);
    [this.latest, this.running] = [search, found];
    return found;
  }

  stop(): void {
    this.latest = undefined;
  }
}
