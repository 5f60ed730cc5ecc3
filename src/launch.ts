// Runs the client's bundle, and each library that it asks for, from V8's code cache. Node's own compile cache is saved
// before a module runs, so it lacks the functions that are compiled on their first call, which are nearly all of them.
import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';
import { Worker } from 'node:worker_threads';
import { CLIENT_BUNDLE, cacheFolder, libraryBundle } from './bundles.ts';
import { clientLogOutput } from './cli/client-log.ts';
import { log, logFailure, setLogOutput } from './system/log.ts';

/** The prefix by which scripts/lazy-imports.js asks for a library. */
const LIBRARY_PREFIX = 'library:';
/** How long a bundle runs before its cache is written. What runs later is left out, since a larger cache loads slower. */
const WRITE_DELAY = { ticks: 10, tickMs: 100 };

const libraries = new Map<string, unknown>();
const pendingWrites = new Set<() => void>();

setLogOutput(clientLogOutput(process.env));
process.once('exit', (code) => {
  if (code === 0) for (const write of pendingWrites) write();
});

// The UI has a cache of its own, since it calls many functions that a command does not.
const opensUi = process.stdout.isTTY && /^(attach|[./~].*|)$/.test(process.argv[2] ?? '');
if (opensUi) preloadIcu();
runBundle(CLIENT_BUNDLE, opensUi ? 'ui' : 'command');

/** Ink's first frame needs ICU's tables, which take 20 ms to read. Threads share them, so another one reads them now. */
function preloadIcu(): void {
  const worker = new Worker('new Intl.Segmenter()', { eval: true, env: {} });
  worker.on('error', logFailure('debug', 'ICU’s tables were not preloaded')).unref();
}

/** Calls the function that a bundle is, and returns its result. */
function runBundle(bundle: string, cacheName: string): unknown {
  const file = join(cacheFolder(bundle, process.env), `${basename(bundle)}.${cacheName}-cache`);
  const { ino, mtimeMs } = statSync(bundle);
  // V8 checks only the length of the source, so a cache starts with the build that it is for.
  const header = Buffer.from(`${bundle} ${ino} ${mtimeMs}\n`);
  const cachedData = readCache(file, header);
  const script = new Script(readFileSync(bundle).toString(), { filename: bundle, cachedData });
  if (!cachedData || script.cachedDataRejected) scheduleWrite(() => writeCache(file, header, script));
  return script.runInThisContext()(requireFromBundle, { url: pathToFileURL(bundle).href });
}

function requireFromBundle(name: string): unknown {
  if (!name.startsWith(LIBRARY_PREFIX)) return require(name);
  return libraries.getOrInsertComputed(name, () => runBundle(libraryBundle(name.slice(LIBRARY_PREFIX.length)), 'all'));
}

function readCache(file: string, header: Buffer): Buffer | undefined {
  try {
    const bytes = readFileSync(file);
    return header.equals(bytes.subarray(0, header.length)) ? bytes.subarray(header.length) : undefined;
  } catch (error) {
    log.debug('Could not read the code cache', error);
    return undefined;
  }
}

/** Counts ticks, not time: on a busy machine one timer would fire before the first frame, and leave its code out. */
function scheduleWrite(write: () => void): void {
  pendingWrites.add(write);
  let ticks = 0;
  const timer = setInterval(() => {
    if (++ticks < WRITE_DELAY.ticks) return;
    clearInterval(timer);
    pendingWrites.delete(write);
    write();
  }, WRITE_DELAY.tickMs).unref();
}

/** Without a cache Mullion only starts more slowly, so a failure stops nothing. */
function writeCache(file: string, header: Buffer, script: Script): void {
  const temporary = `${file}.${process.pid}`;
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    // Flushed, since V8 would crash on what a power cut can leave.
    writeFileSync(temporary, Buffer.concat([header, script.createCachedData()]), { flush: true, mode: 0o600 });
    renameSync(temporary, file);
  } catch (error) {
    log.debug('Could not write the code cache', error);
  }
}
