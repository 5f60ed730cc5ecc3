// The background server. Its one argument is the state folder, and the IPC channel brings its order and takes its report.
import { once } from 'node:events';
import { chmodSync, existsSync } from 'node:fs';
import { flushCompileCache } from 'node:module';
// biome-ignore lint/style/noRestrictedImports: a starting server is a client of the one that it replaces.
import { replaceServer } from '../link/replace.ts';
import { claudeCode } from '../session/claude/agent.ts';
import { makeFolder, PRIVATE_FOLDER } from '../store/files.ts';
import { lockStore, onLockLost } from '../store/lock.ts';
import { StateFile } from '../store/state-file.ts';
import { Store } from '../store/store.ts';
import { log, setLogOutput } from '../system/log.ts';
import { claimStore, isServedElsewhere, lockHolder } from '../system/machine.ts';
import { SOCKET_NAME } from '../system/paths.ts';
import { signal } from '../system/processes.ts';
import { withoutSecrets } from '../system/secrets.ts';
import { VERSION } from '../system/version.ts';
import { errorText } from '../text/format.ts';
import type { StartOrder, StartReport } from './contract.ts';
import { preventSystemSleep } from './monitors/caffeinate.ts';
import { restoreMemory } from './replace.ts';
import { Server } from './rpc/server.ts';
import { writeShellScript } from './sessions/process-cleanup.ts';
import { restoreSessions } from './sessions/recovery.ts';
import { Sessions } from './sessions/registry.ts';

/** The first clients are served before the compile cache is written. */
const CACHE_DELAY_MS = 500;

// Node has read it by now, and nothing that the server runs should.
delete process.env.NODE_COMPILE_CACHE;

async function start(folder: string, order: StartOrder): Promise<StartReport> {
  new StateFile(folder).refuseIfNewer();
  if (isServedElsewhere(folder))
    return {
      outcome: 'failed',
      reason: `A server on another machine is using ${folder}. End it there, or set MULLION_HOME to another folder.`,
    };
  makeFolder(folder);
  chmodSync(folder, PRIVATE_FOLDER);
  process.chdir(folder);
  // A hang-up is no reason to end everyone's sessions, and may come as soon as the lock is held.
  process.on('SIGHUP', () => {});
  const replaces = order.kind === 'upgrade' || order.kind === 'restart';
  // All that adoption needs must have loaded before the old server is asked to go.
  if (replaces) await claudeCode.load();
  const memory = replaces ? await replaceServer(folder, order) : undefined;
  const unlock = lockStore(folder);
  if (!unlock) return yieldTo(folder);
  claimStore(folder);
  process.once('exit', unlock);

  const sessions = new Sessions(new Store(folder), claudeCode);
  setLogOutput((line) => void process.stderr.write(maskSecrets(sessions, line)));
  writeShellScript();
  preventSystemSleep(sessions);
  if (memory) restoreMemory(sessions, memory);
  await restoreSessions(sessions, { memories: memory?.sessions, adopts: order.kind !== 'end' });
  const server = new Server(sessions);
  await server.listen();
  for (const name of ['SIGTERM', 'SIGINT']) process.on(name, server.shutdown);
  process.on('SIGHUP', () => server.restoreSocket());
  onLockLost(folder, server.shutdown);
  // A fault in one request must not end the server.
  process.on('uncaughtException', (error) => log.error('An error was not caught', error));
  log.info(`Server ${VERSION} is listening, as process ${process.pid}`);
  // Node would write it at exit, which a crash skips.
  setTimeout(flushCompileCache, CACHE_DELAY_MS).unref();
  return { outcome: 'listening' };
}

/** The log is the server's standard error, and a fault may quote what a command printed. */
const maskSecrets = (sessions: Sessions, line: string): string =>
  sessions.list().reduce((rest, { env }) => env.mask(rest), withoutSecrets(line, process.env));

/** The holder's socket may have been deleted. A hang-up has it make another. */
function yieldTo(folder: string): StartReport {
  const holder = lockHolder(folder);
  if (holder && !existsSync(SOCKET_NAME)) signal(holder, 'SIGHUP');
  return { outcome: 'yielded' };
}

// A UI of 0.1.0 starts a server too, and sends no order.
const [folder = '', flag] = process.argv.slice(2);
const [order]: StartOrder[] = flag === '--order' ? await once(process, 'message') : [];
const report = await start(folder, order ?? { kind: 'start' }).catch(
  (error: unknown): StartReport => ({ outcome: 'failed', reason: errorText(error) }),
);
process.send?.(report, () => {
  if (report.outcome !== 'listening') process.exit(report.outcome === 'failed' ? 1 : 0);
  if (process.connected) process.disconnect?.();
});
