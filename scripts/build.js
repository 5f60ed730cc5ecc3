// Bundles src/ into dist/.
import { rmSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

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

/** Node 20 caches compiled code only for scripts, and a script can't import. So Node's own modules are required. */
const requireBuiltins = {
  name: 'require-builtins',
  setup(bundler) {
    bundler.onResolve({ filter: /^[a-z0-9_:/-]+$/ }, ({ path, kind }) => {
      const isOutside = isBuiltin(path) || path === 'react-devtools-core';
      return isOutside
        ? kind === 'require-call'
          ? { path, external: true }
          : { path, namespace: 'required' }
        : undefined;
    });
    bundler.onLoad({ filter: /./, namespace: 'required' }, ({ path }) => ({
      contents: `module.exports = require('${path}');`,
    }));
  },
};

const lazyWidth = {
  name: 'lazy-width',
  setup(bundler) {
    const path = `${root}scripts/lazy-width.js`;
    bundler.onResolve({ filter: /^string-width$/ }, ({ importer }) => (importer === path ? undefined : { path }));
  },
};

await Promise.all([
  build({
    ...common,
    entryPoints: { launch: 'src/launch.ts', server: 'src/server/main.ts', demo: 'src/demo/main.ts' },
    // The SDK finds its Claude Code binary relative to its own files.
    external: ['@anthropic-ai/claude-agent-sdk'],
    banner: {
      js: "import { createRequire as bundleRequire } from 'node:module'; const require = bundleRequire(import.meta.url);",
    },
  }),
  // The command line and the UI: one function, which src/launch.ts compiles and calls.
  build({
    ...common,
    entryPoints: { client: 'src/cli/main.ts' },
    plugins: [requireBuiltins, lazyWidth],
    // Given `fetch`, Yoga loads Node's whole HTTP client to read its own data URL. The client fetches nothing.
    define: { ...common.define, 'import.meta': 'bundleMeta', fetch: 'undefined' },
    banner: { js: "(async (require, bundleMeta) => { 'use strict';" },
    footer: { js: '})' },
  }),
]);
