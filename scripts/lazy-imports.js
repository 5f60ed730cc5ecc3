// The esbuild plugins that keep the client from loading anything before it is used.
import { readFileSync, realpathSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, relative } from 'node:path';

/** Libraries that many runs never use. Each gets a bundle of its own, since even code that never runs takes time to load. */
const SEPARATE_LIBRARY = /^(execa|marked|string-width|yargs|highlight\.js\/.*)$/;

/** CommonJS that most files import. esbuild would copy all its exports for each of them, and now does so once. */
const WIDELY_IMPORTED = /^react(\/jsx-runtime)?$/;

/**
 * Turns imports of those, and of Node's own modules, into getters that call `require`: a script, unlike an ES module,
 * can't import. Adds each separate library that is imported to `entryPoints`.
 */
export const lazyImports = (entryPoints = {}) => ({
  name: 'lazy-imports',
  setup(bundler) {
    const resolveDir = bundler.initialOptions.absWorkingDir;

    bundler.onResolve({ filter: /^[^.]/ }, ({ path, kind, namespace }) => {
      if (namespace === 'exports') return { path, namespace: 'getters' };
      if (path.startsWith('library:')) return { path, external: true };
      const isImport = kind === 'import-statement' || kind === 'dynamic-import';
      const isLazy = isBuiltin(path) || SEPARATE_LIBRARY.test(path) || WIDELY_IMPORTED.test(path);
      return isImport && isLazy ? { path, namespace: 'exports' } : undefined;
    });

    // Imported directly, the getters would be taken for the default export.
    bundler.onLoad({ filter: /./, namespace: 'exports' }, async ({ path }) => ({
      contents: `export { ${await exportNames(path)} } from '${path}';`,
    }));

    bundler.onLoad({ filter: /./, namespace: 'getters' }, async ({ path }) => {
      const name = path.replaceAll('/', '-');
      const isSeparate = SEPARATE_LIBRARY.test(path);
      if (isSeparate) entryPoints[name] = path;
      const getter = (key) => `get ${key}() { return load()${key === 'default' && !isSeparate ? '' : `.${key}`}; }`;
      const contents = `
        let loaded;
        const load = () => (loaded ??= require('${isSeparate ? `library:${name}` : path}'));
        module.exports = { __esModule: true, ${(await exportNames(path)).map(getter)} };`;
      return { contents, resolveDir };
    });
  },
});

const exportNames = async (path) => Object.keys(await import(path)).filter((name) => /^\w+$/.test(name));

/** By file, the constants that read ICU's tables. The first takes 20 ms, and most commands need none of them. */
const SLOW_CONSTANTS = {
  'string-width/index.js': ['segmenter', 'emojiPrefixRegex', 'textPresentationEmojiRegex'],
  'wrap-ansi/index.js': ['segmenter'],
  'slice-ansi/tokenize-ansi.js': ['GRAPHEME_SEGMENTER'],
  '@alcalzone/ansi-tokenize/build/tokenize.js': ['segmenter'],
  'ink/build/line-update.js': ['segmenter'],
};

/** Has those libraries make them on first use. */
export const lazyWidthTables = {
  name: 'lazy-width-tables',
  setup(bundler) {
    const modules = join(bundler.initialOptions.absWorkingDir, 'node_modules');
    bundler.onLoad({ filter: /node_modules/, namespace: 'file' }, ({ path }) => {
      const names = SLOW_CONSTANTS[relative(realpathSync(modules), path)];
      return names && { contents: names.reduce(deferConstant, readFileSync(path, 'utf8')) };
    });
  },
};

function deferConstant(source, name) {
  const declaration = new RegExp(`^const ${name} = (.+);$`, 'm');
  if (!declaration.test(source)) throw new Error(`A library no longer declares ${name}.`);
  return source
    .replaceAll(`${name}.`, `${name}().`)
    .replace(declaration, `let ${name}Value; const ${name} = () => (${name}Value ??= $1);`);
}
