import { CLI_BUNDLE } from '../../bundles.ts';
import type { Config } from '../../config/config.ts';
import { LOCAL_HOST } from '../../link/link.ts';
import { commandOptions } from '../../link/ssh/options.ts';
import type { Errand } from '../../session/errands.ts';
import { Refusal } from '../../system/refusal.ts';

/** The id is the one word here that a server supplies, and over ssh a shell reads it. */
const SESSION_ID = /^[a-z][a-z\d]*$/;

/** What the client runs for a hand-over: `mullion enter` on the session's machine. */
export async function enterCommandLine(
  host: string,
  id: string,
  errand: Errand,
  { hosts }: Pick<Config, 'hosts'>,
): Promise<[string, ...string[]]> {
  if (!SESSION_ID.test(id)) throw new Refusal('The server gave this session an id that Mullion never makes.');
  if (host === LOCAL_HOST) return [process.execPath, CLI_BUNDLE, 'enter', errand, id];
  const mullion = hosts.find((entry) => entry.host === host)?.command ?? 'mullion';
  return ['ssh', '-t', ...(await commandOptions(process.env)), '--', host, `${mullion} enter ${errand} ${id}`];
}
