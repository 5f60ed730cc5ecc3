import { setTimeout as delay } from 'node:timers/promises';
import type { Environment } from '../../system/paths.ts';
import { listProject } from './list-project.ts';
import { namesBeside } from './names-beside.ts';
import { PathIndex } from './path-index.ts';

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
