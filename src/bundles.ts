// This file sits one folder below the package, as the bundles do, so these paths hold from the source and from dist/.
import { fileURLToPath } from 'node:url';

export const SERVER_BUNDLE: string = fileURLToPath(new URL('../dist/server.js', import.meta.url));
export const CLI_BUNDLE: string = fileURLToPath(new URL('../dist/launch.cjs', import.meta.url));
export const DEMO_BUNDLE: string = fileURLToPath(new URL('../dist/demo.js', import.meta.url));
export const CLIENT_BUNDLE: string = fileURLToPath(new URL('../dist/client.js', import.meta.url));
