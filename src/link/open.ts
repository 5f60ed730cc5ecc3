// Opening a link to this machine's server or to another host's.
import type { Config } from '../config/config.ts';
import type { Greeting } from '../server/contract.ts';
import type { Environment } from '../system/paths.ts';
import { Refusal } from '../system/refusal.ts';
import { TooOld } from './errors.ts';
import { type AskUser, type Link, type LinkStatus, LOCAL_HOST } from './link.ts';
import { connectLocally } from './local.ts';
import { ServerLink } from './server-link.ts';
import { sshConnector } from './ssh/connect.ts';

export interface LinkOptions {
  readonly config: Pick<Config, 'hosts'>;
  readonly env: Environment;
  /** Reconnects after a break, as the UI does. Otherwise the first failure fails every call. */
  readonly persistent: boolean;
  /** False takes the server as it is: none is started or replaced, and any protocol will do. */
  readonly start?: boolean;
  /** Without it, ssh asks its questions on the terminal. */
  readonly ask?: AskUser;
}

/** Returns at once, with a link that is still connecting. */
export function openLink(host: string, { config, env, persistent, start = true, ask }: LinkOptions): Link {
  if (host === LOCAL_HOST) return new ServerLink(host, () => connectLocally(env, start), persistent);
  const command = config.hosts.find((entry) => entry.host === host)?.command;
  return new ServerLink(host, sshConnector({ host, command, env, start, ask }), persistent);
}

/** The outcome of the attempt under way: the greeting, or a refusal with the reason. */
export function whenUp(link: Link): Promise<Greeting> {
  return new Promise((resolve, reject) => {
    const check = (status: LinkStatus): void => {
      if (status.state === 'up') resolve(status.greeting);
      else if (status.state === 'down')
        reject(status.cause instanceof TooOld ? status.cause : new Refusal(status.reason));
      else if (status.state === 'ended') reject(status.cause);
    };
    check(link.status);
    link.onStatus(check);
  });
}
