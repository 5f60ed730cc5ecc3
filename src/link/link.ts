// The `Link` interface, through which a client reaches one host's server.
import type { Greeting, MethodName, Params, Result, Update } from '../server/contract.ts';
import type { Connection } from './connection.ts';

export const LOCAL_HOST = '';

export type LinkStatus =
  | { readonly state: 'connecting' }
  | { readonly state: 'up'; readonly greeting: Greeting }
  /** Lost or never made, and being tried again unless the user has to act first. */
  | { readonly state: 'down'; readonly reason: string; readonly needsUser: boolean; readonly cause: Error }
  /** The server was ended on purpose, or there is none and none was to be started. */
  | { readonly state: 'ended'; readonly cause: Error };

/** A client's link to one server. All incoming text is made printable here, except what `getClientData` returns. */
export interface Link {
  /** An SSH destination, or `LOCAL_HOST`. */
  readonly host: string;
  readonly status: LinkStatus;
  /**
   * Calls a method. It rejects with the server's `Refusal` or `ServerFault`, or with `Offline` if the link is down or
   * breaks and the method is not one of `RETRIED_METHODS`.
   */
  call<Name extends MethodName>(method: Name, params: Params<Name>): Promise<Result<Name>>;
  onUpdate(listener: (update: Update) => void): void;
  /** Each `up` is a new connection, on which the client subscribes and watches again. */
  onStatus(listener: (status: LinkStatus) => void): void;
  /** The server's clock. It never runs backwards. */
  now(): number;
  /** Tries a link that is down or ended again at once, even one that waits for the user. */
  retry(): void;
  /** Sends the calls that save drafts and the layout, now and from now on, to a server that is too new for any other. */
  saveThrough(connection: Connection): void;
  close(): void;
}

/**
 * Puts one of ssh's questions to the user: a password, a passphrase or whether to trust a host key. No answer gives
 * up on the host. `signal` aborts when ssh no longer waits.
 */
export type AskUser = (
  prompt: string,
  options: { readonly secret: boolean; readonly signal: AbortSignal },
) => Promise<string | undefined>;
