import { type ChildProcess, spawn } from 'node:child_process';
import { chmodSync, closeSync, fchmodSync, mkdirSync, openSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { SERVER_BUNDLE } from '../bundles.ts';
import type { StartReport } from '../server/contract.ts';
import { type Environment, homeOf, LOG_NAME } from '../system/paths.ts';
import { errorText } from '../text/format.ts';
import { NeedsUser } from './channel.ts';

/** A log that has grown past this starts again with the next server. */
const LOG_BYTES = 10 * 1024 * 1024;

/** Settles once the new server listens, or has yielded to another one. */
export async function startServer(state: string, env: Environment): Promise<void> {
  const log = openLog(state);
  const server = spawn(process.execPath, [SERVER_BUNDLE, state], {
    cwd: state,
    detached: true,
    // The server outlives this command, so it keeps none of its secrets. Each session gets its own caller's.
    env: { PATH: env.PATH, HOME: homeOf(env) },
    stdio: ['ignore', log, log, 'ipc'],
  });
  closeSync(log);
  const report = await reportOf(server, join(state, LOG_NAME));
  if (server.connected) server.disconnect();
  server.unref();
  if (report.outcome === 'failed') throw new NeedsUser(report.reason);
}

function openLog(state: string): number {
  try {
    mkdirSync(state, { recursive: true, mode: 0o700 });
    chmodSync(state, 0o700);
    const path = join(state, LOG_NAME);
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > LOG_BYTES) truncateSync(path);
    const log = openSync(path, 'a', 0o600);
    fchmodSync(log, 0o600);
    return log;
  } catch (error) {
    throw new NeedsUser(`Can't keep state in ${state}: ${errorText(error)}`);
  }
}

function reportOf(server: ChildProcess, logFile: string): Promise<StartReport> {
  return new Promise((resolve) => {
    const fail = (reason: string): void => resolve({ outcome: 'failed', reason });
    server.once('message', (report) => resolve(report as StartReport));
    server.once('error', (error) => fail(`Can't start the server: ${errorText(error)}`));
    server.once('close', (code, signal) => {
      // One that was killed has said nothing against the store, so the next one may do better.
      if (signal === 'SIGKILL') resolve({ outcome: 'yielded' });
      else fail(`The server ended as it started (${signal ?? `exit code ${code}`}). Its log is ${logFile}.`);
    });
  });
}
