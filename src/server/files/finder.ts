// Completing `@` paths: fuzzy search over a cached listing of each project.
import { setTimeout as delay, setImmediate } from 'node:timers/promises';
import { go, type Result, type Snapshot, snapshot } from 'fuzzysort';
import type { Environment } from '../../system/paths.ts';
import { completeByPrefix, listProject } from './list-project.ts';

interface Listing {
  readonly startedAt: number;
  readonly newest: Promise<PathIndex>;
  /** The last listing that has finished. */
  ready: PathIndex | undefined;
  readonly expiry: NodeJS.Timeout;
}

const MAX_RESULTS = 50;
/** How long a listing counts as current. It is short, so that a file that Claude has just made is found. */
const FRESH_MS = 3000;
/** How long a query waits for a new listing before the last one answers it. */
const MAX_WAIT_MS = 60;
/** How long a listing is cached. An index is large, so it is held only while someone is completing. */
const CACHE_MS = 60_000;
const OUTSIDE_PROJECT = /^(?:\/|~\/|\.\.?\/)/;

/** Completes `@` paths. A folder's name ends in a slash. */
export class FileFinder {
  private readonly folders = new Map<string, Listing>();

  /** What the folder in the query really holds comes first, which reaches ignored files too, then fuzzy matches. */
  async find(cwd: string, query: string, env: Environment): Promise<string[]> {
    const byPrefix = completeByPrefix(cwd, query, env);
    if (OUTSIDE_PROJECT.test(query)) return (await byPrefix).slice(0, MAX_RESULTS);
    const index = this.indexOf(cwd, env);
    const fuzzy = query === '' ? [] : await (await index).search(query, MAX_RESULTS);
    return [...new Set([...(await byPrefix), ...fuzzy])]
      .filter((path) => path !== query || !path.endsWith('/'))
      .slice(0, MAX_RESULTS);
  }

  private indexOf(cwd: string, env: Environment): Promise<PathIndex> {
    const cached = this.folders.get(cwd);
    const isCurrent = cached && Date.now() - cached.startedAt < FRESH_MS;
    if (isCurrent) return cached.ready ? Promise.resolve(cached.ready) : cached.newest;
    const { newest, ready } = this.list(cwd, env, cached);
    return ready ? Promise.race([newest, delay(MAX_WAIT_MS, ready)]) : newest;
  }

  private list(cwd: string, env: Environment, before: Listing | undefined): Listing {
    clearTimeout(before?.expiry);
    const listing: Listing = {
      startedAt: Date.now(),
      ready: before?.ready,
      expiry: setTimeout(() => this.folders.delete(cwd), CACHE_MS).unref(),
      newest: listProject(cwd, env).then((paths) => {
        listing.ready = listing.ready?.hasSamePaths(paths) ? listing.ready : new PathIndex(paths);
        return listing.ready;
      }),
    };
    this.folders.set(cwd, listing);
    return listing;
  }
}

/** How many paths are searched at a time: few enough to take a few milliseconds. */
const SLICE_SIZE = 1000;

/** A fuzzy search over many paths that yields between slices, so that the server goes on serving. */
export class PathIndex {
  private readonly slices: Snapshot[] = [];

  constructor(private readonly paths: readonly string[]) {}

  hasSamePaths(paths: readonly string[]): boolean {
    return paths.length === this.paths.length && paths.every((path, index) => path === this.paths[index]);
  }

  async search(query: string, limit: number): Promise<string[]> {
    const found: Pick<Result, 'target' | 'score'>[] = [];
    for (let slice = 0; slice * SLICE_SIZE < this.paths.length; slice++) {
      const targets = this.slices[slice] ?? snapshot(this.paths.slice(slice * SLICE_SIZE, (slice + 1) * SLICE_SIZE));
      this.slices[slice] = targets;
      for (const { target, score } of go(query, targets, { limit, threshold: 0 })) found.push({ target, score });
      await setImmediate();
    }
    found.sort((left, right) => right.score - left.score);
    return found.slice(0, limit).map(({ target }) => target);
  }
}
