// What every command shares: its type, a link to the server, and finding a session.
import type { CommandModule } from 'yargs';
import { loadHosts } from '../config/config.ts';
import { type Link, LOCAL_HOST } from '../link/link.ts';
import { openLink, whenUp } from '../link/open.ts';
import { commandOptions } from '../link/ssh/process.ts';
import { SESSION_VARIABLE } from '../server/contract.ts';
import type { Summary } from '../session/summary.ts';
import { runsInDaemon } from '../system/daemons.ts';
import { isDestination } from '../system/destination.ts';
import { logFailure } from '../system/log.ts';
import { Refusal } from '../system/refusal.ts';
import { printable } from '../text/printable.ts';
import { printWarning } from './print.ts';

export interface GlobalArguments {
  readonly host?: string | undefined;
  readonly json?: boolean | undefined;
}

export type CliCommand<Arguments = object> = CommandModule<GlobalArguments, GlobalArguments & Arguments>;

/** The argument that names a session: `.positional('session', SESSION)`. */
export const SESSION = { type: 'string', demandOption: true, describe: 'Its name or id' } as const;

/** Runs `use` with a link to the server that the command names, which is started if need be. */
export const withLink = <T>(args: GlobalArguments, use: (link: Link) => Promise<T>): Promise<T> =>
  useLink(args, false, use);

/** How long a waiting command goes on trying to reach its server again. */
const RECONNECT_MS = 30_000;

/** As `withLink`, but the link outlasts a crash or an upgrade. `lost` rejects once it is not coming back. */
export const withWaitingLink = <T>(
  args: GlobalArguments,
  use: (link: Link, lost: Promise<never>) => Promise<T>,
): Promise<T> =>
  useLink(args, true, (link) => {
    const { promise: lost, reject } = Promise.withResolvers<never>();
    lost.catch(logFailure('debug', 'A waiting command has lost its server.'));
    let timer: NodeJS.Timeout | undefined;
    link.onStatus((status) => {
      if (status.state === 'up') {
        clearTimeout(timer);
        timer = undefined;
      } else if (status.state === 'ended') reject(new Refusal('The server was ended.'));
      else if (status.state === 'down') {
        if (status.needsUser) reject(status.cause);
        timer ??= setTimeout(reject, RECONNECT_MS, status.cause).unref();
      }
    });
    return use(link, lost);
  });

async function useLink<T>(
  { host = LOCAL_HOST }: GlobalArguments,
  persistent: boolean,
  use: (link: Link) => Promise<T>,
): Promise<T> {
  const config = { hosts: await loadHosts(process.env, printWarning) };
  const link = openLink(host, { config, env: process.env, persistent });
  try {
    await printNotices(link);
    return await use(link);
  } finally {
    link.close();
  }
}

async function printNotices(link: Link): Promise<void> {
  const { notices } = await whenUp(link);
  for (const notice of notices) printWarning(notice);
  // They are repeated until a person can be taken to have seen them.
  if (notices.length > 0 && process.stderr.isTTY)
    await link.call('dismissNotices', {}).catch(logFailure('debug', 'Could not dismiss the notices.'));
}

/** Runs `use` with a link, and the summary of the session that the command names. */
export const withSession = <T>(
  args: GlobalArguments & { readonly session: string },
  use: (link: Link, summary: Summary) => Promise<T>,
): Promise<T> => withLink(args, async (link) => use(link, await link.call('find', { name: args.session })));

const HOST_COMMAND_TIMEOUT_MS = 60_000;
/** What comes before this line is the output of a shell's start-up files. */
const OUTPUT_MARKER = 'mullion-output';

/** Runs a command of the host's own Mullion, and returns its output. */
export async function runOnHost(host: string, words: string): Promise<string> {
  if (!isDestination(host)) throw new Refusal(`"${host}" is not an SSH destination.`);
  const { env } = process;
  const { command = 'mullion' } = (await loadHosts(env, printWarning)).find((entry) => entry.host === host) ?? {};
  const { execa } = await import('execa');
  const sshArguments = [
    '-T',
    '-oConnectTimeout=5',
    ...(await commandOptions(env)),
    '--',
    host,
    `echo ${OUTPUT_MARKER}; ${command} ${words}`,
  ];
  const { failed, stdout, stderr } = await execa('ssh', sshArguments, {
    stdin: 'ignore',
    timeout: HOST_COMMAND_TIMEOUT_MS,
    reject: false,
  });
  if (failed) throw new Refusal(`Running mullion ${words} on ${host} failed. ${printable(stderr)}`.trim());
  return printable(stdout.split(`${OUTPUT_MARKER}\n`).at(-1) ?? '');
}

/** Guards the actions that the server's access check never sees. A daemon that a session started counts as outside. */
export function refuseInsideSession(action: string): void {
  if (process.env[SESSION_VARIABLE] && !runsInDaemon(SESSION_VARIABLE))
    throw new Refusal(`Can't ${action} from inside a Mullion session. Only the commands that read work here.`);
}
