// `mullion kill-server`, which ends a server of any version, even a frozen one, and what a crashed one left.
import { loadHosts } from '../../config/config.ts';
import { ConnectionLost, ConnectionTimedOut, NoServer, ServerCrashed } from '../../link/errors.ts';
import type { Greeted } from '../../link/handshake.ts';
import { findLeftovers } from '../../link/leftovers.ts';
import { LOCAL_HOST } from '../../link/link.ts';
import { greetLocalServer } from '../../link/local.ts';
import { sshConnector } from '../../link/ssh/connect.ts';
import { log } from '../../system/log.ts';
import { lockHolder } from '../../system/machine.ts';
import { type Environment, pathsFor } from '../../system/paths.ts';
import { type ProcessId, signal } from '../../system/processes.ts';
import { type CliCommand, refuseInsideSession, runOnHost } from '../command.ts';
import { printResult, printWarning } from '../print.ts';

/** A server that is silent for longer than this counts as frozen. Killing one loses nothing that it has answered for. */
const FROZEN_AFTER_SECONDS = 2;

export const killServerCommand: CliCommand = {
  command: 'kill-server',
  describe: 'End the server and all work. The sessions are kept',
  handler: async (args) => {
    refuseInsideSession('end the server');
    const { host = LOCAL_HOST } = args;
    try {
      const notes = await (host === LOCAL_HOST ? endLocalServer(process.env) : endRemoteServer(host, process.env));
      printResult(args, { ended: true }, notes);
    } catch (error) {
      if (!(error instanceof NoServer)) throw error;
      printResult(args, { ended: false }, error.message);
    }
  },
};

async function endLocalServer(env: Environment): Promise<string> {
  const server = findServer(env);
  // One that was only stopped can still end in good order.
  if (server) signal(server, 'SIGCONT');
  try {
    return await shutDown(await greetLocalServer(env, false, FROZEN_AFTER_SECONDS));
  } catch (error) {
    if (!(error instanceof ConnectionLost || error instanceof NoServer)) throw error;
    if (server) {
      log.warn(`Killing the server, process ${server.pid}: ${error.message}`);
      signal(server, 'SIGKILL');
    } else if (findLeftovers(env).length === 0) throw error;
    // This server ends the processes that the last one left, and records what was cut off.
    return await shutDown(await greetLocalServer(env, 'to-end'));
  }
}

function findServer(env: Environment): ProcessId | undefined {
  try {
    return lockHolder(pathsFor(env).state);
  } catch (error) {
    // There is no store yet, or one that connecting will explain.
    log.debug('Could not read the store’s lock.', error);
    return undefined;
  }
}

async function endRemoteServer(host: string, env: Environment): Promise<string> {
  const { command = 'mullion' } = (await loadHosts(env, printWarning)).find((entry) => entry.host === host) ?? {};
  try {
    return await shutDown(
      await sshConnector({ host, command, env, start: false, ask: undefined })(new AbortController().signal),
    );
  } catch (error) {
    if (!(error instanceof ConnectionTimedOut || error instanceof ServerCrashed)) throw error;
    // Only the host's own Mullion can kill a frozen server, or end what a crashed one left.
    return runOnHost(host, 'kill-server');
  }
}

/** Resolves once the server has said that it is ending, and has hung up. Gives its notes, as text. */
async function shutDown({ connection }: Greeted): Promise<string> {
  let isEnding = false;
  connection.onUpdate = ({ ending = false }) => {
    isEnding ||= ending;
  };
  const result = await connection.request('shutdown', {}).catch((error) => {
    // It may hang up before its response is out.
    if (error instanceof ConnectionLost) return;
    connection.close();
    throw error;
  });
  const reason = await connection.closed;
  if (reason instanceof ConnectionTimedOut || !isEnding) throw reason;
  // The server may be of any version.
  return (result as { notes?: string[] } | null | undefined)?.notes?.join('\n') ?? '';
}
