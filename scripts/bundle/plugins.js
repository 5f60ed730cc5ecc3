// What the client's bundle needs in order to start quickly.
import { createRequire, isBuiltin } from 'node:module';
import { fileURLToPath } from 'node:url';

/** Many modules import these, and a first frame calls none of them. */
const RARELY_CALLED = /^(node:)?(child_process|crypto|os|readline|v8|(fs|stream)\/promises)$/;

/** Node 20 caches compiled code only for scripts, and a script can't import. So Node's own modules are required. */
export const requireBuiltins = {
  name: 'require-builtins',
  setup(bundler) {
    bundler.onResolve({ filter: /^[a-z0-9_:/-]+$/ }, ({ path, namespace }) => {
      if (!isBuiltin(path) && path !== 'react-devtools-core') return undefined;
      return namespace === 'required' ? { path, external: true } : { path, namespace: 'required' };
    });
    bundler.onLoad({ filter: /./, namespace: 'required' }, ({ path }) => ({
      contents: `module.exports = ${RARELY_CALLED.test(path) ? gettersFor(path) : `require('${path}')`};`,
    }));
  },
};

const exportsOf = (path) => Object.keys(createRequire(import.meta.url)(path));

const gettersFor = (path) =>
  `{${exportsOf(path).map((name) => `get ${name}() { return require('${path}').${name}; }`)}}`;

/** esbuild copies all of a CommonJS module's exports for each file that imports it. Through an ES module, it is read once. */
export const readOnce = {
  name: 'read-once',
  setup(bundler) {
    bundler.onResolve({ filter: /^(react|react\/jsx-runtime|node:(process|fs|path|util))$/ }, ({ path, kind }) =>
      kind === 'import-statement' ? { path, namespace: 'read-once' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'read-once' }, ({ path }) => ({
      contents: reExport(path, exportsOf(path), 'all'),
      resolveDir: bundler.initialOptions.absWorkingDir,
    }));
  },
};

const reExport = (path, names, byDefault) =>
  [
    `const all = require('${path}');`,
    `export default ${byDefault};`,
    ...names.map((name) => `export const ${name} = /* @__PURE__ */ (() => all.${name})();`),
  ].join('\n');

/** Puts a file of this folder in a package's place, for all but that file itself. */
export const standIn = (name, file) => ({
  name: file,
  setup(bundler) {
    const path = fileURLToPath(new URL(file, import.meta.url));
    const filter = new RegExp(`^${name}$`);
    bundler.onResolve({ filter }, ({ importer }) => (importer === path ? undefined : { path }));
  },
});

/**
 * Leaves the packages that match out of a bundle, which asks src/launch.ts for each when it is first used. Code that is
 * never run still takes time to load. `entries` gathers them, to be bundled each by itself.
 */
export const setApart = (filter, entries) => ({
  name: 'set-apart',
  setup(bundler) {
    bundler.onResolve({ filter }, ({ path }) => ({ path, namespace: 'apart' }));
    bundler.onResolve({ filter: /^library:/ }, ({ path }) => ({ path, external: true }));
    bundler.onLoad({ filter: /./, namespace: 'apart' }, async ({ path }) => {
      const name = path.replaceAll('/', '-');
      entries[name] = path;
      const exported = Object.keys(await import(path)).filter((each) => /^(?!default$)\w+$/.test(each));
      return { contents: reExport(`library:${name}`, exported, 'all.default') };
    });
  },
});
