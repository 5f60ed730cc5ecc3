// What every command shares: its type, a link to the server, and finding a session.
import type { CommandModule } from 'yargs';
import { loadHosts } from '../config/config.ts';
import { type Link, LOCAL_HOST } from '../link/link.ts';
import { openLink, whenUp } from '../link/open.ts';
import { SESSION_VARIABLE } from '../server/contract.ts';
import type { Summary } from '../session/summary.ts';
import { runsInDaemon } from '../system/daemons.ts';
import { Refusal } from '../system/refusal.ts';
import { tell } from './print.ts';

export interface GlobalArguments {
  readonly host?: string | undefined;
  readonly json?: boolean | undefined;
}

export type CliCommand<Arguments = object> = CommandModule<GlobalArguments, GlobalArguments & Arguments>;

/** For `.positional('session', SESSION)`. */
export const SESSION = { type: 'string', demandOption: true, describe: 'Its name or id' } as const;

export const warn = (text: string): void => tell(`mullion: ${text}`);

/** Runs `use` with a link to the server that the command names, which is started if need be. */
export async function withLink<T>({ host = LOCAL_HOST }: GlobalArguments, use: (link: Link) => Promise<T>): Promise<T> {
  const config = { hosts: await loadHosts(process.env, warn) };
  const link = openLink(host, { config, env: process.env, persistent: false });
  try {
    await passOnNotices(link);
    return await use(link);
  } finally {
    link.close();
  }
}

async function passOnNotices(link: Link): Promise<void> {
  const { notices } = await whenUp(link);
  for (const notice of notices) warn(notice);
  // They are repeated until a person can be taken to have seen them.
  if (notices.length > 0 && process.stderr.isTTY) await link.call('dismissNotices', {}).catch(() => {});
}

export const withSession = <T>(
  args: GlobalArguments & { readonly session: string },
  use: (link: Link, summary: Summary) => Promise<T>,
): Promise<T> => withLink(args, async (link) => use(link, await link.call('find', { name: args.session })));

/** For what the server's own refusal of writes does not cover. A daemon that a session started is outside it. */
export function refuseInsideSession(action: string): void {
  if (process.env[SESSION_VARIABLE] && !runsInDaemon(SESSION_VARIABLE))
    throw new Refusal(`Can't ${action} from inside a Mullion session. Only the commands that read work here.`);
}
