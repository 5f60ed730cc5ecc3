// Bundles src/ into dist/.
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { lazyImports, lazyWidthTables } from './lazy-imports.js';

const root = fileURLToPath(new URL('..', import.meta.url));
rmSync(`${root}dist`, { recursive: true, force: true });

const common = {
  absWorkingDir: root,
  outdir: 'dist',
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node26',
  // Names stay, so that the server log's stack traces and a profile can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  // Fixed at build time, so that React runs its production build and children inherit no NODE_ENV.
  define: { 'process.env.NODE_ENV': '"production"' },
  // The SDK finds its Claude Code binary relative to its own files. Only the server loads it.
  external: ['@anthropic-ai/claude-agent-sdk'],
  // Its main file is UMD, whose `require` calls a bundler can't follow.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  logLevel: 'warning',
};

await Promise.all([
  build({
    ...common,
    entryPoints: { server: 'src/server/main.ts', demo: 'src/demo/main.ts' },
    banner: {
      js: "import { createRequire as bundleRequire } from 'node:module'; const require = bundleRequire(import.meta.url);",
    },
  }),
  build({
    ...common,
    entryPoints: ['src/launch.ts'],
    plugins: [lazyImports()],
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    define: { 'import.meta.url': 'bundleUrl' },
    banner: { js: "const bundleUrl = require('node:url').pathToFileURL(__filename);" },
  }),
  buildClient(),
]);

/** The command line and the UI, then the libraries that they load on use. Each is one function, for src/launch.ts. */
async function buildClient() {
  const libraries = {};
  const define = { ...common.define, 'import.meta': 'bundleMeta' };
  await build({
    ...common,
    entryPoints: { client: 'src/cli/main.ts' },
    plugins: [lazyImports(libraries), lazyWidthTables],
    // Ink imports this only under DEV, to reach React's developer tools.
    external: [...common.external, '*/devtools.js'],
    // Short names load a twentieth faster. The map leads from a stack trace back to the source.
    minifyIdentifiers: true,
    sourcemap: 'external',
    sourcesContent: false,
    // Given `fetch`, Yoga loads Node's whole HTTP client to read its own data URL. The client fetches nothing.
    define: { ...define, fetch: 'undefined', 'process.env.DEV': 'undefined' },
    banner: { js: "(async (require, bundleMeta) => { 'use strict';" },
    footer: { js: '})' },
  });
  await build({
    ...common,
    entryPoints: libraries,
    plugins: [lazyImports(), lazyWidthTables],
    define,
    outdir: 'dist/libraries',
    format: 'iife',
    globalName: 'library',
    banner: { js: "((require, bundleMeta) => { 'use strict';" },
    footer: { js: 'return library; })' },
  });
}
