// Runs the client, and each library that it asks for, from V8's code cache.
import { CLIENT_BUNDLE, libraryBundle } from './bundles.ts';
import { runCached } from './system/code-cache.ts';

/** What scripts/bundle/plugins.js asks for a library by. */
const LIBRARY = 'library:';

const libraries = new Map<string, unknown>();

function load(name: string): unknown {
  if (!name.startsWith(LIBRARY)) return require(name);
  if (!libraries.has(name)) libraries.set(name, runCached(libraryBundle(name.slice(LIBRARY.length)), 'all', load));
  return libraries.get(name);
}

// A cache holds the functions that its run called, and the UI calls many that a command does not.
const use = process.stdout.isTTY && /^(attach|[./~].*|)$/.test(process.argv[2] ?? '') ? 'ui' : 'command';
runCached(CLIENT_BUNDLE, use, load);
