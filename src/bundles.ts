// This file sits one folder below the package, as the bundles do, so these paths hold from the source and from dist/.
import { fileURLToPath } from 'node:url';

const DIST = fileURLToPath(new URL('../dist/', import.meta.url));

export const SERVER_BUNDLE: string = `${DIST}server.js`;
export const CLI_BUNDLE: string = `${DIST}launch.cjs`;
export const DEMO_BUNDLE: string = `${DIST}demo.js`;
export const CLIENT_BUNDLE: string = `${DIST}client.js`;

export const libraryBundle = (name: string): string => `${DIST}libraries/${name}.js`;
