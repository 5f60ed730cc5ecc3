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
    bundler.onLoad({ filter: /./, namespace: 'read-once' }, ({ path }) => {
      const named = exportsOf(path).map((name) => `export const ${name} = /* @__PURE__ */ (() => all.${name})();`);
      const contents = [`const all = require('${path}');`, 'export default all;', ...named].join('\n');
      return { contents, resolveDir: bundler.initialOptions.absWorkingDir };
    });
  },
};

/** Puts a file of this folder in a package's place, for all but that file itself. */
export const standIn = (name, file) => ({
  name: file,
  setup(bundler) {
    const path = fileURLToPath(new URL(file, import.meta.url));
    const filter = new RegExp(`^${name}$`);
    bundler.onResolve({ filter }, ({ importer }) => (importer === path ? undefined : { path }));
  },
});
