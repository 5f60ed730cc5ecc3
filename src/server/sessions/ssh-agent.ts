// SSH agent forwarding for sessions, which outlive the login that started them.
import { once } from 'node:events';
import { type FSWatcher, renameSync, rmSync, symlinkSync, watch } from 'node:fs';
import { connect } from 'node:net';
import { basename, dirname, isAbsolute, join } from 'node:path';
import PQueue from 'p-queue';
import { log, logFailure } from '../../system/log.ts';

const LINK_NAME = 'agent.sock';
/** The longest socket path that both Linux and macOS take. */
const MAX_ADDRESS_BYTES = 103;
const MAX_LOGINS = 16;

/**
 * Keeps `SSH_AUTH_SOCK` on the agent of the latest login that still has one. A running process can't be given a new
 * value, so sessions get a symbolic link, and the link moves.
 */
export class SshAgent {
  private readonly link: string;
  /** The logins' sockets, latest first. */
  private sockets: string[] = [];
  private current: string | undefined;
  private watcher: FSWatcher | undefined;
  private readonly refreshes = new PQueue({ concurrency: 1 });

  constructor(stateFolder: string) {
    this.link = join(stateFolder, LINK_NAME);
  }

  /** The value for a session's `SSH_AUTH_SOCK`. Where the link's path is too long to dial, it is the agent itself. */
  get address(): string | undefined {
    return Buffer.byteLength(this.link) <= MAX_ADDRESS_BYTES ? this.link : this.current;
  }

  get logins(): readonly string[] {
    return this.sockets;
  }

  /** Takes in the `SSH_AUTH_SOCK` of a command that has connected. Settles once the link has moved. */
  noteLogin(socket: string | undefined): Promise<void> {
    if (socket && isAbsolute(socket) && socket !== this.link)
      this.sockets = [...new Set([socket, ...this.sockets])].slice(0, MAX_LOGINS);
    return this.refresh();
  }

  private refresh(): Promise<void> {
    return this.refreshes
      .add(async () => {
        for (const socket of this.sockets) if (await isListening(socket)) return this.relink(socket);
      })
      .catch(logFailure('warn', 'The link to the SSH agent could not be moved'));
  }

  private relink(socket: string): void {
    if (socket === this.current) return;
    const next = `${this.link}.new`;
    rmSync(next, { force: true });
    symlinkSync(socket, next);
    renameSync(next, this.link);
    this.current = socket;
    // A logout removes the socket, and an earlier login's agent then takes over.
    this.watcher?.close();
    this.watcher = watch(dirname(socket), { persistent: false }, (_, name) => {
      if (name === basename(socket)) void this.refresh();
    }).on('error', logFailure('warn', 'The SSH agent’s socket can’t be watched'));
  }
}

async function isListening(path: string): Promise<boolean> {
  const socket = connect(path);
  return once(socket, 'connect')
    .then(
      () => true,
      (error: unknown) => {
        log.debug('An SSH agent does not answer', error);
        return false;
      },
    )
    .finally(() => socket.destroy());
}
