// Starting the server as a background process.

import { type ChildProcess, spawn } from 'node:child_process';
import { chmodSync, closeSync, fchmodSync, mkdirSync, openSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder, SERVER_BUNDLE } from '../bundles.ts';
import type { StartOrder, StartReport } from '../server/contract.ts';
import { LOG_VARIABLE, log } from '../system/log.ts';
import { type Environment, homeOf, LOG_NAME } from '../system/paths.ts';
import { errorText } from '../text/format.ts';
import { NeedsUser } from './errors.ts';

/** A log that has grown past this is emptied: the server's by the next server, and the clients' by the next line. */
export const MAX_LOG_BYTES = 10 * 1024 * 1024;

/** Resolves once the new server listens, or has yielded to another one. */
export async function startServer(state: string, env: Environment, order: StartOrder): Promise<void> {
  const logDescriptor = openLog(state);
  const server = spawn(process.execPath, [SERVER_BUNDLE, state, '--order'], {
    cwd: state,
    detached: true,
    // The server outlives this command, so it keeps none of its secrets. Each session gets its own caller's.
    env: {
      PATH: env.PATH,
      HOME: homeOf(env),
      [LOG_VARIABLE]: env[LOG_VARIABLE],
      // It spares a quarter of the time from a crash to a current screen.
      NODE_COMPILE_CACHE: join(cacheFolder(SERVER_BUNDLE, env), 'server.js-cache'),
    },
    stdio: ['ignore', logDescriptor, logDescriptor, 'ipc'],
  });
  closeSync(logDescriptor);
  if (server.connected) server.send(order, (error) => error && log.debug('A starting server took no order.', error));
  const report = await waitForReport(server, join(state, LOG_NAME));
  if (server.connected) server.disconnect();
  server.unref();
  if (report.outcome === 'failed') throw new NeedsUser(report.reason);
}

function openLog(state: string): number {
  try {
    mkdirSync(state, { recursive: true, mode: 0o700 });
    chmodSync(state, 0o700);
    const path = join(state, LOG_NAME);
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) truncateSync(path);
    const descriptor = openSync(path, 'a', 0o600);
    fchmodSync(descriptor, 0o600);
    return descriptor;
  } catch (error) {
    throw new NeedsUser(`Can't keep state in ${state}: ${errorText(error)}`);
  }
}

function waitForReport(server: ChildProcess, logFile: string): Promise<StartReport> {
  return new Promise((resolve) => {
    const fail = (reason: string): void => resolve({ outcome: 'failed', reason });
    server.once('message', (report) => resolve(report as StartReport));
    server.once('error', (error) => fail(`Can't start the server: ${errorText(error)}`));
    server.once('close', (code, signal) => {
      // A kill says nothing about the store, so the caller starts another.
      if (signal === 'SIGKILL') resolve({ outcome: 'yielded' });
      else fail(`The server ended as it started (${signal ?? `exit code ${code}`}). Its log is ${logFile}.`);
    });
  });
}
