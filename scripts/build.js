// Bundles src/ into dist/.
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { readOnce, requireBuiltins, standIn } from './bundle/plugins.js';

const root = fileURLToPath(new URL('..', import.meta.url));
rmSync(`${root}dist`, { recursive: true, force: true });

const common = {
  absWorkingDir: root,
  outdir: 'dist',
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // Names stay, so that a log's stack traces and a profile can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  // Fixed at build time, so that React runs its production build and children inherit no NODE_ENV.
  define: { 'process.env.NODE_ENV': '"production"' },
  logLevel: 'warning',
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
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    define: { 'import.meta.url': 'bundleUrl' },
    banner: { js: "const bundleUrl = require('node:url').pathToFileURL(__filename);" },
  }),
  // The command line and the UI: one function, which src/launch.ts compiles and calls.
  build({
    ...common,
    entryPoints: { client: 'src/cli/main.ts' },
    plugins: [readOnce, requireBuiltins, standIn('string-width', 'lazy-width.js'), standIn('marked', 'lazy-marked.js')],
    inject: ['scripts/bundle/lazy-segmenter.js'],
    // Given `fetch`, Yoga loads Node's whole HTTP client to read its own data URL. The client fetches nothing.
    define: { ...common.define, 'import.meta': 'bundleMeta', fetch: 'undefined' },
    banner: { js: "(async (require, bundleMeta) => { 'use strict';" },
    footer: { js: '})' },
  }),
]);
