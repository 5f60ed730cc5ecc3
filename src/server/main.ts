// The background server. Its one argument is the state folder, and it reports to its parent over the IPC channel.
import { chmodSync } from 'node:fs';
import { makeFolder, PRIVATE_FILE, PRIVATE_FOLDER } from '../store/files.ts';
import { lockStore } from '../store/lock.ts';
import { StateFile } from '../store/state-file.ts';
import { Store } from '../store/store.ts';
import { SOCKET_NAME } from '../system/paths.ts';
import { errorText } from '../text/format.ts';
import type { StartReport } from './contract.ts';
import { featuresFor } from './features.ts';
import { Server } from './server.ts';
import { restoreSessions } from './sessions/restore.ts';
import { Sessions } from './sessions/sessions.ts';

async function start(folder: string): Promise<StartReport> {
  new StateFile(folder).refuseIfNewer();
  makeFolder(folder);
  chmodSync(folder, PRIVATE_FOLDER);
  process.chdir(folder);
  const unlock = lockStore(folder);
  if (!unlock) return { outcome: 'yielded' };
  process.once('exit', unlock);

  const sessions = new Sessions(new Store(folder));
  sessions.features.push(...featuresFor(sessions));
  await restoreSessions(sessions);
  const server = new Server(sessions);
  await server.listen();
  chmodSync(SOCKET_NAME, PRIVATE_FILE);
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, server.shutdown);
  // Neither a hang-up nor a fault in one request is a reason to end everyone's sessions.
  process.on('SIGHUP', () => {});
  process.on('uncaughtException', (error) => console.error(new Date(), error));
  return { outcome: 'listening' };
}

const report = await start(process.argv[2] ?? '').catch(
  (error: unknown): StartReport => ({ outcome: 'failed', reason: errorText(error) }),
);
process.send?.(report, () => {
  if (report.outcome !== 'listening') process.exit(report.outcome === 'failed' ? 1 : 0);
  if (process.connected) process.disconnect();
});
