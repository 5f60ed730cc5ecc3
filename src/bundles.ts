// This file sits one folder below the package, as the bundles do, so these paths hold from the source and from dist/.
import { accessSync, constants } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Environment, pathsFor } from './system/paths.ts';

const DIST = fileURLToPath(new URL('../dist/', import.meta.url));

export const SERVER_BUNDLE: string = `${DIST}server.js`;
export const CLI_BUNDLE: string = `${DIST}launch.cjs`;
export const DEMO_BUNDLE: string = `${DIST}demo.js`;
export const CLIENT_BUNDLE: string = `${DIST}client.js`;

export const libraryBundle = (name: string): string => `${DIST}libraries/${name}.js`;

/** Where a bundle's caches go: beside it, unless it was installed by another user, as with `sudo npm install -g`. */
export function cacheFolder(bundle: string, env: Environment): string {
  try {
    accessSync(dirname(bundle), constants.W_OK);
    return dirname(bundle);
  } catch {
    return pathsFor(env).cache;
  }
}
