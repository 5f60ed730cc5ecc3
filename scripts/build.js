// Bundles src/ into dist/. Split chunks keep a CLI command from loading the UI, and the UI from loading the server.
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
rmSync(`${root}dist`, { recursive: true, force: true });

await build({
  absWorkingDir: root,
  entryPoints: { cli: 'src/cli/main.ts', server: 'src/server/main.ts', demo: 'src/demo/main.ts' },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // The SDK finds its Claude Code binary relative to its own files.
  external: ['@anthropic-ai/claude-agent-sdk', 'react-devtools-core'],
  // Fixed at build time, so that React runs its production build and children inherit no NODE_ENV.
  define: { 'process.env.NODE_ENV': '"production"' },
  banner: {
    js: "import { createRequire as bundleRequire } from 'node:module'; const require = bundleRequire(import.meta.url);",
  },
  logLevel: 'warning',
});
