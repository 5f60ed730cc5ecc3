// Runs the client from V8's code cache. Compiling it afresh would take longer than all else before the first frame.
import { readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';
import { CLIENT_BUNDLE } from './bundles.ts';

/** What runs later is left out, since a larger cache takes longer to load. */
const STARTED_AFTER_MS = 1000;

// A cache holds the functions that its run called, and the UI calls many that a command does not.
const use = process.stdout.isTTY && /^(attach|[./~].*|)$/.test(process.argv[2] ?? '') ? 'ui' : 'command';
const cacheFile = `${CLIENT_BUNDLE}.${use}-cache`;
// V8 checks only the length of the source, so a cache is marked with the build that it is for.
const { mtimeMs, ino } = statSync(CLIENT_BUNDLE);
const mark = Buffer.from(`${CLIENT_BUNDLE} ${ino} ${mtimeMs}\n`);

const cachedData = readCache();
const script = new Script(readFileSync(CLIENT_BUNDLE).toString(), { filename: CLIENT_BUNDLE, cachedData });
if (!cachedData || script.cachedDataRejected) {
  const onExit = (code: number): void => void (code === 0 && writeCache());
  process.once('exit', onExit);
  setTimeout(() => {
    process.off('exit', onExit);
    writeCache();
  }, STARTED_AFTER_MS).unref();
}
script.runInThisContext()(createRequire(CLIENT_BUNDLE), { url: pathToFileURL(CLIENT_BUNDLE).href });

function readCache(): Buffer | undefined {
  try {
    const bytes = readFileSync(cacheFile);
    return mark.equals(bytes.subarray(0, mark.length)) ? bytes.subarray(mark.length) : undefined;
  } catch {
    return undefined;
  }
}

/** Without a cache Mullion only starts more slowly, so failing to write one is no error. */
function writeCache(): void {
  try {
    const draft = `${cacheFile}.${process.pid}`;
    writeFileSync(draft, Buffer.concat([mark, script.createCachedData()]), { flush: true });
    renameSync(draft, cacheFile);
  } catch {}
}
