// Bundles src/ into dist/.
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { readOnce, requireBuiltins, setApart, standIn } from './bundle/plugins.js';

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
  // Its main file is UMD, whose `require` calls a bundler can't follow.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  logLevel: 'warning',
};

// A bundle that is one function, which src/launch.ts compiles and calls.
const asFunction = {
  ...common,
  plugins: [readOnce, requireBuiltins, standIn('string-width', 'lazy-width.js')],
  inject: ['scripts/bundle/lazy-segmenter.js'],
  define: { ...common.define, 'import.meta': 'bundleMeta' },
};

await Promise.all([
  build({
    ...common,
    entryPoints: { server: 'src/server/main.ts', demo: 'src/demo/main.ts' },
    // The SDK finds its Claude Code binary relative to its own files.
    external: ['@anthropic-ai/claude-agent-sdk'],
    banner: {
      js: "import { createRequire as bundleRequire } from 'node:module'; const require = bundleRequire(import.meta.url);",
    },
  }),
  build({
    ...common,
    entryPoints: ['src/launch.ts'],
    plugins: [requireBuiltins],
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    define: { 'import.meta.url': 'bundleUrl' },
    banner: { js: "const bundleUrl = require('node:url').pathToFileURL(__filename);" },
  }),
  buildClient(),
]);

/** The command line and the UI, then the libraries that they load only on use. */
async function buildClient() {
  const libraries = {};
  await build({
    ...asFunction,
    entryPoints: { client: 'src/cli/main.ts' },
    plugins: [
      ...asFunction.plugins,
      standIn('marked', 'lazy-marked.js'),
      standIn('signal-exit', 'no-signal-exit.js'),
      setApart(/^(execa|marked|yargs|highlight\.js\/.*)$/, libraries),
    ],
    // Short names load a twentieth faster. The map leads from a stack trace back to the source.
    minifyIdentifiers: true,
    sourcemap: 'external',
    sourcesContent: false,
    // Given `fetch`, Yoga loads Node's whole HTTP client to read its own data URL. The client fetches nothing.
    define: { ...asFunction.define, fetch: 'undefined' },
    banner: { js: "(async (require, bundleMeta) => { 'use strict';" },
    footer: { js: '})' },
  });
  await build({
    ...asFunction,
    entryPoints: libraries,
    outdir: 'dist/libraries',
    format: 'iife',
    globalName: 'library',
    banner: { js: "((require, bundleMeta) => { 'use strict';" },
    footer: { js: 'return library; })' },
  });
}
