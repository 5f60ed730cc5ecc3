// Compiling a bundle afresh would take longer than all else before the first frame.
import { accessSync, constants, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';
import { pathsFor } from './paths.ts';

/** What runs later is left out, since a larger cache takes longer to load. */
const STARTED_AFTER_MS = 1000;

const unwritten = new Set<() => void>();
process.once('exit', (code) => {
  if (code === 0) for (const write of unwritten) write();
});

/** Calls the function that a bundle is, and returns its result. Each `use` has a cache of its own. */
export function runCached(bundle: string, use: string, require: (name: string) => unknown): unknown {
  const file = join(cacheFolder(bundle), `${basename(bundle)}.${use}-cache`);
  // V8 checks only the length of the source, so a cache is marked with the build that it is for.
  const { mtimeMs, ino } = statSync(bundle);
  const mark = Buffer.from(`${bundle} ${ino} ${mtimeMs}\n`);
  const cachedData = readCache(file, mark);
  const script = new Script(readFileSync(bundle).toString(), { filename: bundle, cachedData });
  if (!cachedData || script.cachedDataRejected) whenStarted(() => writeCache(file, mark, script));
  return script.runInThisContext()(require, { url: pathToFileURL(bundle).href });
}

/** Beside the bundle, unless it was installed by another user, as with `sudo npm install -g`. */
function cacheFolder(bundle: string): string {
  try {
    accessSync(dirname(bundle), constants.W_OK);
    return dirname(bundle);
  } catch {
    return pathsFor(process.env).cache;
  }
}

function readCache(file: string, mark: Buffer): Buffer | undefined {
  try {
    const bytes = readFileSync(file);
    return mark.equals(bytes.subarray(0, mark.length)) ? bytes.subarray(mark.length) : undefined;
  } catch {
    return undefined;
  }
}

function whenStarted(write: () => void): void {
  unwritten.add(write);
  setTimeout(() => unwritten.delete(write) && write(), STARTED_AFTER_MS).unref();
}

/** Without a cache Mullion only starts more slowly, so failing to write one is no error. */
function writeCache(file: string, mark: Buffer, script: Script): void {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    const draft = `${file}.${process.pid}`;
    writeFileSync(draft, Buffer.concat([mark, script.createCachedData()]), { flush: true, mode: 0o600 });
    renameSync(draft, file);
  } catch {}
}
