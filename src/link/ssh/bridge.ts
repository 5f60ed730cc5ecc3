// The far end of an SSH link: `mullion bridge` joins its standard streams to the server on its own machine.

import type { Socket } from 'node:net';
import { log, logFailure } from '../../system/log.ts';
import type { Environment } from '../../system/paths.ts';
import { NeedsUser } from '../errors.ts';
import { connectLocally } from '../local.ts';
import { openSocket } from '../socket.ts';
import { LAST_PACKET, toPackets } from './packets.ts';

// The ready marker, the keepalive and the exit codes are the same in every protocol.

/** The bridge's first line. What comes before it is a banner, or the output of a shell's start-up files. */
export const READY_MARKER = '\nmullion-bridge-ready\n';
/** Written to stderr while bytes arrive, because the server can't answer a ping that is stuck behind a large upload. */
export const KEEPALIVE = '\0';
export const NO_SERVER_EXIT_CODE = 69;
/** There is no server, but its sessions have processes. */
export const CRASHED_EXIT_CODE = 70;

/** Comes just before the ready marker, from a bridge that writes packets. That of 0.1.0 does not. */
export const PACKETS_MARKER = '\nmullion-bridge-packets';

const KEEPALIVE_MS = 500;

export async function runBridge(env: Environment, start: boolean): Promise<void> {
  if (start) await replaceOutdatedServer(env);
  const socket = await openSocket(env, start);
  for (const stream of [socket, process.stdin, process.stdout, process.stderr])
    stream.on('error', (error) => {
      log.debug('A stream of the bridge failed.', error);
      socket.destroy();
    });

  await write(PACKETS_MARKER + READY_MARKER);
  process.stdin.pipe(socket);
  keepAliveOnInput();
  // However the socket ends, the client learns of it from the last packet.
  await relayOutput(socket).catch(logFailure('debug', 'The bridge lost the server.'));
  await write(LAST_PACKET);
  process.stdin.destroy();
}

async function relayOutput(socket: Socket): Promise<void> {
  for await (const bytes of socket) for (const packet of toPackets(bytes)) await write(packet);
}

/** One write to stdout. Each is awaited, since Node would join the writes that wait into one. */
const write = (bytes: string | Buffer): Promise<unknown> =>
  new Promise((resolve) => process.stdout.write(bytes, resolve));

/** Connects once, which replaces an outdated server. Only this machine's own Mullion can tell that it is outdated. */
async function replaceOutdatedServer(env: Environment): Promise<void> {
  try {
    (await connectLocally(env, true)).connection.close();
  } catch (error) {
    if (error instanceof NeedsUser) throw error;
    log.warn('Could not check the version of the server.', error);
  }
}

function keepAliveOnInput(): void {
  let last = 0;
  process.stdin.on('data', () => {
    if (performance.now() - last < KEEPALIVE_MS) return;
    last = performance.now();
    process.stderr.write(KEEPALIVE);
  });
}
