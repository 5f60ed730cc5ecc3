import { readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { runInThisContext } from 'node:vm';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { CLIENT_BUNDLE, libraryBundle } from '../../src/bundles.ts';
import { createWorld, MULLION } from '../support/index.ts';

const require = createRequire(import.meta.url);

test('Ink measures text with the same string-width as Mullion, and the client has no second copy', () => {
  const inks = createRequire(require.resolve('ink')).resolve('string-width');
  expect(realpathSync(inks)).toBe(realpathSync(require.resolve('string-width')));
  const { sources } = JSON.parse(readFileSync(`${CLIENT_BUNDLE}.map`, 'utf8'));
  expect(sources.filter((source) => source.includes('node_modules/string-width/'))).toEqual([]);
});

test('the client’s bundle leaves out the Agent SDK, which would slow every launch', () => {
  const { sources } = JSON.parse(readFileSync(`${CLIENT_BUNDLE}.map`, 'utf8'));
  expect(sources.filter((source) => source.includes('node_modules/@anthropic-ai/'))).toEqual([]);
});

test('the bundled string-width, whose tables are made on first use, measures as the package does', () => {
  const bundled = runInThisContext(readFileSync(libraryBundle('string-width'), 'utf8'))(require).default;
  const texts = ['plain', '─❯', '漢字', 'e\u0301', '👩‍👩‍👧', '🇳🇴', '❤️', '1️⃣', '👍🏽', '\u0600👍', '\x1b[1mbold\x1b[m'];
  expect(texts.map((text) => bundled(text))).toEqual(texts.map((text) => stringWidth(text)));
});

test('an older Node is told in one line which one is needed', async () => {
  const world = await createWorld();
  const script = `Object.defineProperty(process.versions, 'node', { value: '24.1.0' }); require(process.argv[1]);`;
  const { exitCode, all } = await world.run(process.execPath, ['-e', script, MULLION], { reject: false, all: true });
  expect(all).toBe(`mullion: Node.js 26 or later is needed, and ${process.execPath} is 24.1.0.`);
  expect(exitCode).toBe(1);
});
