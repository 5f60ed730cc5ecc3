import { setImmediate as giveWay } from 'node:timers/promises';
import { go, type Result, type Snapshot, snapshot } from 'fuzzysort';

/** Few enough to prepare and search in a few milliseconds. */
const SLICE = 1000;

/** A fuzzy search over many paths that gives way between slices, so that the server goes on serving. */
export class PathIndex {
  private readonly slices: Snapshot[] = [];

  constructor(private readonly paths: readonly string[]) {}

  holds(paths: readonly string[]): boolean {
    return paths.length === this.paths.length && paths.every((path, index) => path === this.paths[index]);
  }

  async search(query: string, limit: number): Promise<string[]> {
    const found: Pick<Result, 'target' | 'score'>[] = [];
    for (let slice = 0; slice * SLICE < this.paths.length; slice++) {
      const targets = this.slices[slice] ?? snapshot(this.paths.slice(slice * SLICE, (slice + 1) * SLICE));
      this.slices[slice] = targets;
      for (const { target, score } of go(query, targets, { limit, threshold: 0 })) found.push({ target, score });
      await giveWay();
    }
    found.sort((left, right) => right.score - left.score);
    return found.slice(0, limit).map(({ target }) => target);
  }
}
