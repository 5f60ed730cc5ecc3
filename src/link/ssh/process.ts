import { type ChildProcessWithoutNullStreams, execFile, spawn } from 'node:child_process';
import { PassThrough } from 'node:stream';
import type { Environment } from '../../system/paths.ts';
import { drainOutput } from '../../system/subprocess.ts';
import { errorText } from '../../text/format.ts';
import { type Channel, NeedsUser } from '../channel.ts';
import { KEEPALIVE, PACKETS_MARKER, READY_MARKER } from './bridge.ts';
import { explainFailure } from './failure.ts';
import { PacketReader } from './packets.ts';

const PATIENCE_SECONDS = 5;
const KEPT_STDERR = 8192;

/** The link is a stream of bytes, and its failure needs a reason. */
const STREAM_OPTIONS = ['-T', '-x', '-oLogLevel=INFO'];

export interface SshLaunch {
  readonly host: string;
  /** For the host's shell. */
  readonly command: string;
  readonly env: Environment;
  /** Leaves ssh with no terminal to write on. */
  readonly detached: boolean;
  /** Passes over any ControlMaster. */
  readonly unshared: boolean;
  /** Gives up on the login, with the signal's reason as the error. */
  readonly signal: AbortSignal;
}

/** Runs the user's ssh, and settles once the bridge at its far end is ready. */
export async function launchSsh({ host, command, env, detached, unshared, signal }: SshLaunch): Promise<Channel> {
  const options = [...STREAM_OPTIONS, ...(await commandOptions(env)), ...(unshared ? ['-oControlPath=none'] : [])];
  signal.throwIfAborted();
  const ssh = spawn('ssh', [...options, '--', host, command], { env, detached });
  try {
    return await whenReady(ssh, host, signal);
  } catch (error) {
    ssh.kill();
    release(ssh);
    throw error;
  }
}

function whenReady(ssh: ChildProcessWithoutNullStreams, host: string, signal: AbortSignal): Promise<Channel> {
  return new Promise((resolve, reject) => {
    let [stdout, stderr] = ['', ''];
    ssh.stdout.on('data', function findMarker(chunk: Buffer) {
      stdout = stdout.slice(-(PACKETS_MARKER + READY_MARKER).length) + chunk.toString('latin1');
      if (!stdout.includes(READY_MARKER)) return;
      ssh.stdout.off('data', findMarker);
      resolve(channelOf(ssh, stdout.includes(PACKETS_MARKER + READY_MARKER) ? new PacketReader() : undefined));
    });
    ssh.stderr.on('data', (chunk: Buffer) => {
      stderr = (stderr + chunk.toString().replaceAll(KEEPALIVE, '')).slice(-KEPT_STDERR);
    });
    ssh.on('error', (error) => reject(new NeedsUser(`Can't run ssh (${errorText(error)}). Is OpenSSH installed?`)));
    ssh.once('exit', (code) => drainOutput(ssh.stderr).then(() => reject(explainFailure(host, code, stderr))));
    signal.addEventListener('abort', () => reject(signal.reason));
  });
}

function channelOf(ssh: ChildProcessWithoutNullStreams, packets: PacketReader | undefined): Channel {
  const input = new PassThrough();
  // What a background job prints is no sign of the server's life.
  let heard = 0;
  ssh.stderr.on('data', (chunk: Buffer) => {
    if (chunk.includes(KEEPALIVE)) heard++;
  });
  ssh.stdout.on('data', (chunk: Buffer) => {
    if (input.writableEnded) return;
    const bytes = packets?.read(chunk) ?? chunk;
    heard += bytes.length;
    input.write(bytes);
    if (packets?.hasEnded) input.end();
  });
  ssh.stdout.on('error', () => {}).once('close', () => input.end());
  return {
    input,
    output: ssh.stdin,
    bytesHeard: () => heard,
    patienceSeconds: PATIENCE_SECONDS,
    end: () => release(ssh),
    destroy: () => {
      ssh.kill();
      release(ssh);
    },
  };
}

/** Leaves ssh to end by itself, because other logins may be sharing it as their ControlMaster. */
function release(ssh: ChildProcessWithoutNullStreams): void {
  for (const stream of [ssh.stdin, ssh.stdout, ssh.stderr]) stream.destroy();
  ssh.unref();
}

const OPTIONS = ['-oRemoteCommand=none', '-oClearAllForwardings=yes'];
/** An ssh before 8.7 refuses these, and `IgnoreUnknown` would take the place of the user's own. */
const NEWER_OPTIONS = ['-oSessionType=default', '-oStdinNull=no', '-oForkAfterAuthentication=no'];

/** These override the user's ssh config where it would keep a command from running or being heard, or open a port. */
export const commandOptions = (env: Environment): Promise<readonly string[]> =>
  new Promise((resolve) =>
    // ssh checks its options in order, and `-V` then ends it before it reads any config.
    execFile('ssh', [...NEWER_OPTIONS, '-V'], { env }, (error) =>
      resolve(error ? OPTIONS : [...OPTIONS, ...NEWER_OPTIONS]),
    ),
  );
