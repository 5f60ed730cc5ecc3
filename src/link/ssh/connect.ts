// Connecting to another host's server: logging in over SSH, and running the bridge there.

import { isatty } from 'node:tty';
import { SESSION_VARIABLE } from '../../server/contract.ts';
import { runsInDaemon } from '../../system/daemons.ts';
import { isDestination } from '../../system/destination.ts';
import type { Environment } from '../../system/paths.ts';
import type { Channel } from '../connection.ts';
import { ConnectionTimedOut, NeedsUser } from '../errors.ts';
import { type Greeted, greet, requireProtocol } from '../handshake.ts';
import type { AskUser } from '../link.ts';
import { serveAskpass } from './askpass.ts';
import { launchSsh } from './process.ts';

/** This does not count the time that the user takes over a question. */
const LOGIN_TIMEOUT_SECONDS = 20;
const STANDARD_STREAMS = [0, 1, 2];

export interface SshTarget {
  readonly host: string;
  readonly command: string | undefined;
  readonly env: Environment;
  readonly start: boolean;
  readonly ask: AskUser | undefined;
}

interface Attempt extends SshTarget {
  readonly signal: AbortSignal;
  readonly bypassControlMaster: boolean;
}

/** Gives the function that makes each connection of one link. */
export function sshConnector(target: SshTarget): (signal: AbortSignal) => Promise<Greeted> {
  // After a silence the user's ControlMaster may be what is stuck, and it can stay so for many minutes.
  let bypassControlMaster = false;
  const onEnd = (reason: unknown): void => {
    bypassControlMaster ||= reason instanceof ConnectionTimedOut;
  };
  return (signal) => {
    const attempt = connect({ ...target, signal, bypassControlMaster });
    attempt.then(({ connection }) => connection.closed).then(onEnd, onEnd);
    return attempt;
  };
}

async function connect(target: Attempt): Promise<Greeted> {
  const { host, env, start } = target;
  // The bridge announces its own environment, so a session could pass for its user by way of ssh.
  if (env[SESSION_VARIABLE] && !runsInDaemon(SESSION_VARIABLE))
    throw new NeedsUser("Other hosts can't be reached from inside a Mullion session.");
  if (!isDestination(host))
    throw new NeedsUser(`"${host}" is not an SSH destination. Expected an alias, user@host or ssh://user@host:port.`);
  const greeted = await greet(await logIn(target));
  return start ? requireProtocol(host, greeted) : greeted;
}

async function logIn({
  host,
  command = 'mullion',
  env,
  start,
  ask,
  signal,
  bypassControlMaster,
}: Attempt): Promise<Channel> {
  const login = new AbortController();
  const cancel = (): void => login.abort(new NeedsUser(`The login to ${host} was cancelled.`));
  let timer: NodeJS.Timeout | undefined;
  const startTimer = (): void => {
    const timedOut = new ConnectionTimedOut(`Can't reach ${host}: no answer in ${LOGIN_TIMEOUT_SECONDS} seconds.`);
    timer = setTimeout(() => login.abort(timedOut), LOGIN_TIMEOUT_SECONDS * 1000).unref();
  };
  signal.addEventListener('abort', cancel);

  const askpass =
    ask &&
    (await serveAskpass(async (prompt, options) => {
      clearTimeout(timer);
      const answer = await ask(`Logging in to ${host}\n${prompt}`, options);
      if (options.signal.aborted) return undefined;
      // Given no answer, ssh would try an empty password and ask again.
      if (answer === undefined) cancel();
      else startTimer();
      return answer;
    }));
  // On a terminal, ssh may be waiting for a password that Mullion knows nothing of.
  if (askpass || !STANDARD_STREAMS.some(isatty)) startTimer();
  try {
    return await launchSsh({
      host,
      command: `${command} bridge${start ? '' : ' --no-start'}${env[SESSION_VARIABLE] ? ' --daemon' : ''}`,
      env: { ...env, ...askpass?.env },
      detached: askpass !== undefined,
      bypassControlMaster,
      signal: login.signal,
    });
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', cancel);
    askpass?.close();
  }
}
