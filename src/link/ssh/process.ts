// The ssh process: its options, its streams as a channel, and what its failures mean.
import { type ChildProcessWithoutNullStreams, execFile, spawn } from 'node:child_process';
import { PassThrough } from 'node:stream';
import { logFailure } from '../../system/log.ts';
import type { Environment } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';
import { drainOutput } from '../../system/subprocess.ts';
import { errorText, oneLine } from '../../text/format.ts';
import type { Channel } from '../connection.ts';
import { NeedsUser, NoServer, ServerCrashed } from '../errors.ts';
import { CRASHED_EXIT_CODE, KEEPALIVE, NO_SERVER_EXIT_CODE, PACKETS_MARKER, READY_MARKER } from './bridge.ts';
import { PacketReader } from './packets.ts';

const TIMEOUT_SECONDS = 5;
const STDERR_TAIL_LENGTH = 8192;

/** No terminal and no X11, since the link is a stream of bytes, and enough logging to explain a failure. */
const STREAM_OPTIONS = ['-T', '-x', '-oLogLevel=INFO'];

export interface SshLaunch {
  readonly host: string;
  /** For the host's shell. */
  readonly command: string;
  readonly env: Environment;
  /** Leaves ssh with no terminal to write on. */
  readonly detached: boolean;
  readonly bypassControlMaster: boolean;
  /** Gives up on the login, with the signal's reason as the error. */
  readonly signal: AbortSignal;
}

/** Runs the user's ssh, and resolves once the bridge at its far end is ready. */
export async function launchSsh({
  host,
  command,
  env,
  detached,
  bypassControlMaster,
  signal,
}: SshLaunch): Promise<Channel> {
  const options = [
    ...STREAM_OPTIONS,
    ...(await commandOptions(env)),
    ...(bypassControlMaster ? ['-oControlPath=none'] : []),
  ];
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
      stderr = (stderr + chunk.toString().replaceAll(KEEPALIVE, '')).slice(-STDERR_TAIL_LENGTH);
    });
    ssh.on('error', (error) => reject(new NeedsUser(`Can't run ssh (${errorText(error)}). Is OpenSSH installed?`)));
    ssh.once('exit', (code) => drainOutput(ssh.stderr).then(() => reject(explainFailure(host, code, stderr))));
    signal.addEventListener('abort', () => reject(signal.reason));
  });
}

function channelOf(ssh: ChildProcessWithoutNullStreams, packets: PacketReader | undefined): Channel {
  const input = new PassThrough();
  // What a background job prints is no sign of the server's life.
  let received = 0;
  ssh.stderr.on('data', (chunk: Buffer) => {
    if (chunk.includes(KEEPALIVE)) received++;
  });
  ssh.stdout.on('data', (chunk: Buffer) => {
    if (input.writableEnded) return;
    const bytes = packets?.read(chunk) ?? chunk;
    received += bytes.length;
    input.write(bytes);
    if (packets?.hasEnded) input.end();
  });
  for (const stream of [ssh.stdin, ssh.stdout]) stream.on('error', logFailure('debug', 'A pipe to ssh failed.'));
  ssh.stdout.once('close', () => input.end());
  return {
    input,
    output: ssh.stdin,
    bytesReceived: () => received,
    timeoutSeconds: TIMEOUT_SECONDS,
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

/** Options that override the user's ssh config where it would keep a command from running or reaching its streams, or open a port. */
export const commandOptions = (env: Environment): Promise<readonly string[]> =>
  new Promise((resolve) =>
    // ssh checks its options in order, and `-V` then ends it before it reads any config.
    execFile('ssh', [...NEWER_OPTIONS, '-V'], { env }, (error) =>
      resolve(error ? OPTIONS : [...OPTIONS, ...NEWER_OPTIONS]),
    ),
  );

/** The highest exit code that can be the remote command's own. Signals are above it, and ssh's failures are 255. */
const HIGHEST_OWN_EXIT_CODE = 128;
const SHELL_CANNOT_RUN = [126, 127];
/** Logins that are not retried, since that would only fill the host's log with failed logins, or get this machine banned. */
const LOGIN_REFUSED =
  /^.*(Permission denied \(|Too many authentication failures|Host key verification failed|Unable to negotiate|Bad configuration option|Bad owner or permissions).*/im;

/** Why ssh ended before the bridge was ready, from its exit code and what it wrote to stderr. */
function explainFailure(host: string, exitCode: number | null, stderr: string): Refusal {
  const lastLine = oneLine(stderr.trim().split('\n').at(-1) ?? '', 400).replace(/^(ssh|mullion): /, '');
  if (exitCode === NO_SERVER_EXIT_CODE) return new NoServer();
  if (exitCode === CRASHED_EXIT_CODE) return new ServerCrashed();
  if (exitCode === null || exitCode > HIGHEST_OWN_EXIT_CODE) return explainSsh(host, stderr, lastLine || 'ssh ended.');
  if (SHELL_CANNOT_RUN.includes(exitCode))
    return new NeedsUser(
      `Can't run mullion on ${host} (${lastLine}). Install it there, or give the host a "command" in config.json.`,
    );
  return new NeedsUser(
    `Mullion did not start on ${host}: ${lastLine || `its command ended with exit code ${exitCode}.`}`,
  );
}

function explainSsh(host: string, stderr: string, lastLine: string): Refusal {
  if (stderr.includes('REMOTE HOST IDENTIFICATION HAS CHANGED'))
    return new NeedsUser(`The host key of ${host} has changed. Run ssh ${host} to see OpenSSH's warning.`);
  const refused = LOGIN_REFUSED.exec(stderr)?.[0];
  return refused
    ? new NeedsUser(`Can't log in to ${host}: ${refused}`)
    : new Refusal(`Can't reach ${host}: ${lastLine}`);
}
