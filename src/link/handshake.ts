// The `hello` request that opens every connection, and what to say when the two ends differ in version.
import { type Greeting, PROTOCOL } from '../server/contract.ts';
import { VERSION } from '../system/version.ts';
import { plural } from '../text/format.ts';
import { type Channel, Connection } from './connection.ts';
import { NeedsUser, TooOld } from './errors.ts';
import { LOCAL_HOST } from './link.ts';

/** A connection that the server has answered. */
export interface Greeted {
  readonly connection: Connection;
  readonly greeting: Greeting;
}

export async function greet(channel: Channel): Promise<Greeted> {
  const connection = new Connection(channel);
  try {
    return { connection, greeting: await connection.request('hello', {}) };
  } catch (error) {
    connection.close();
    throw error;
  }
}

export function requireProtocol(host: string, greeted: Greeted): Greeted {
  if (greeted.greeting.protocol === PROTOCOL) return greeted;
  greeted.connection.close();
  throw new (isOutdated(greeted.greeting) ? NeedsUser : TooOld)(describeMismatch(host, greeted.greeting));
}

type ServerVersion = Pick<Greeting, 'protocol' | 'version' | 'working' | 'isReplaceable'>;

/** Orders two versions. Equal ones take a shortcut, since loading the collator would slow every launch. */
export const compareVersions = (a: string, b: string): number =>
  a === b ? 0 : a.localeCompare(b, 'en', { numeric: true });

/** Whether Mullion has been upgraded since the server started. */
export const isOutdated = ({ protocol, version }: ServerVersion): boolean =>
  protocol === PROTOCOL ? compareVersions(version, VERSION) < 0 : protocol < PROTOCOL;

/** How the server's version differs from this one, and what to do about it. */
export function describeMismatch(
  host: string,
  server: ServerVersion,
  advice: string = adviceFor(host, server),
): string {
  const [theirs, ours] = [server, { version: VERSION, protocol: PROTOCOL }].map(
    ({ version, protocol }) => `${version} (protocol ${protocol})`,
  );
  return `${host === LOCAL_HOST ? 'The server' : host} runs Mullion ${theirs}, and this is ${ours}. ${advice}`;
}

function adviceFor(host: string, server: ServerVersion): string {
  if (!isOutdated(server)) return 'Upgrade Mullion here.';
  if (host !== LOCAL_HOST) return 'Upgrade Mullion there.';
  return server.isReplaceable || server.working === 0 ? 'The next command replaces it.' : describeHold(server, []);
}

/** Why a server that can't be replaced stays. */
export const describeHold = ({ working }: ServerVersion, names: readonly string[]): string =>
  `It has ${plural(working, 'session')} at work${names.length > 0 ? ` (${names.join(', ')})` : ''}, so it stays until that is done or you run mullion kill-server.`;
