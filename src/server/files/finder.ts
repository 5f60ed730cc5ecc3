import { setTimeout as delay, setImmediate as giveWay } from 'node:timers/promises';
import { go, type Result, type Snapshot, snapshot } from 'fuzzysort';
import type { Environment } from '../../system/paths.ts';
import { listProject, namesBeside } from './list-project.ts';

interface Listed {
  readonly at: number;
  readonly newest: Promise<PathIndex>;
  /** The last listing that has finished. */
  ready: PathIndex | undefined;
  readonly expiry: NodeJS.Timeout;
}

const MOST_RESULTS = 50;
/** A file that Claude has just made should be found. */
const FRESH_MS = 3000;
/** A listing that takes longer than this goes on in the background while the one before answers. */
const PATIENCE_MS = 60;
/** An index is large, so it is held only while someone is completing. */
const KEPT_MS = 60_000;
const OUTSIDE_PROJECT = /^(?:\/|~\/|\.\.?\/)/;

/** Completes `@` paths. A folder's name ends in a slash. */
export class FileFinder {
  private readonly folders = new Map<string, Listed>();

  /** What the folder in the query really holds comes first, which reaches ignored files too, then fuzzy matches. */
  async find(cwd: string, query: string, env: Environment): Promise<string[]> {
    const beside = namesBeside(cwd, query, env);
    if (OUTSIDE_PROJECT.test(query)) return (await beside).slice(0, MOST_RESULTS);
    const index = this.indexOf(cwd, env);
    const fuzzy = query === '' ? [] : await (await index).search(query, MOST_RESULTS);
    return [...new Set([...(await beside), ...fuzzy])]
      .filter((path) => path !== query || !path.endsWith('/'))
      .slice(0, MOST_RESULTS);
  }

  private indexOf(cwd: string, env: Environment): Promise<PathIndex> {
    const known = this.folders.get(cwd);
    const isCurrent = known && Date.now() - known.at < FRESH_MS;
    if (isCurrent) return known.ready ? Promise.resolve(known.ready) : known.newest;
    const { newest, ready } = this.list(cwd, env, known);
    return ready ? Promise.race([newest, delay(PATIENCE_MS, ready)]) : newest;
  }

  private list(cwd: string, env: Environment, before: Listed | undefined): Listed {
    clearTimeout(before?.expiry);
    const listed: Listed = {
      at: Date.now(),
      ready: before?.ready,
      expiry: setTimeout(() => this.folders.delete(cwd), KEPT_MS).unref(),
      newest: listProject(cwd, env).then((paths) => {
        listed.ready = listed.ready?.holds(paths) ? listed.ready : new PathIndex(paths);
        return listed.ready;
      }),
    };
    this.folders.set(cwd, listed);
    return listed;
  }
}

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
