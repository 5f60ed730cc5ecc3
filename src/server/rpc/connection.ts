// One client's connection: who is calling, its feed, and the way from a request to its method.
import type { Socket } from 'node:net';
import * as z from 'zod';
import { logFailure } from '../../system/log.ts';
import { identify, type ProcessId } from '../../system/processes.ts';
import { Refusal } from '../../system/refusal.ts';
import type { Caller, MethodName } from '../contract.ts';
import type { DraftStore } from '../drafts.ts';
import type { Sessions } from '../sessions/registry.ts';
import { checkAccess, type Origin, originOf } from './access.ts';
import { Feed } from './feed.ts';
import { type Call, type Method, parseParams } from './methods/define.ts';
import { methods } from './methods/index.ts';
import { Peer } from './peer.ts';

const callerSchema = z.object({
  env: z.record(z.string(), z.string().optional()),
  cwd: z.string(),
  pid: z.int(),
  umask: z.int().optional(),
});
const envelopeSchema = z.object({
  commandId: z.string().max(64),
  deadline: z.number().optional(),
  params: z.unknown(),
});

/** What all connections share. */
export interface ServerContext {
  readonly sessions: Sessions;
  readonly drafts: DraftStore;
  readonly logFile: string;
  /** Runs a command unless one with its id has run, and gives that one's result. */
  runOnce(commandId: string, name: MethodName, run: () => Promise<unknown>): Promise<unknown>;
  shutdown(): Promise<unknown>;
  replace(successor: ProcessId, socket: Socket): Promise<{ memory: string }>;
}

/** Serves one client until its socket closes. */
export class ClientConnection {
  readonly feed: Feed;
  private readonly closed = new AbortController();
  /** Set by the client's first notification. */
  private client: { readonly caller: Caller; readonly origin: Promise<Origin> } | undefined;
  private process: ProcessId | undefined;
  private search: AbortController | undefined;

  constructor(
    private readonly socket: Socket,
    private readonly server: ServerContext,
  ) {
    const peer = new Peer(socket, server.logFile);
    this.feed = new Feed(server.sessions, (update) => peer.notify('update', update));
    socket.once('close', () => {
      this.closed.abort();
      this.feed.close();
    });
    peer.listen(this);
  }

  onNotification(name: string, params: unknown): void {
    if (name !== 'caller' || this.client) return;
    const { sessions } = this.server;
    const caller = callerSchema.parse(params);
    this.client = { caller, origin: originOf(caller, sessions) };
    this.client.origin
      .then((origin) => origin === 'user' && sessions.noteLogin(caller.env))
      .catch(logFailure('error', 'Could not identify a client.'));
  }

  async onRequest(name: string, envelope: unknown): Promise<unknown> {
    const { client, server } = this;
    if (!client || !isMethodName(name)) throw new Refusal(`The server does not take the request ${name}.`);
    const method: Method<z.ZodType, unknown> = methods[name];
    const origin = await client.origin;
    const { commandId, deadline = Infinity, params } = parseParams(envelopeSchema, envelope);
    if (Date.now() > deadline) throw new Refusal('That took too long to reach the server, so nothing was done.');
    checkAccess(origin, { name, access: method.access, params }, server.sessions);
    const run = async (): Promise<unknown> => method.run(parseParams(method.params, params), this.call(client.caller));
    const result = await (method.access === 'read' ? run() : server.runOnce(commandId, name, run));
    if (!this.closed.signal.aborted) this.feed.flush();
    return result;
  }

  private call(caller: Caller): Call {
    const { sessions, drafts, shutdown } = this.server;
    return {
      sessions,
      drafts,
      shutdown,
      caller,
      feed: this.feed,
      signal: this.closed.signal,
      replace: (successor) => this.server.replace(successor, this.socket),
      callerProcess: () => this.identifyCaller(caller),
      startSearch: () => this.startSearch(),
    };
  }

  /** Cached, since a UI's last save can arrive after its process has ended. */
  private identifyCaller({ pid }: Caller): ProcessId {
    this.process ??= identify(pid) ?? { pid, startTime: 'unknown' };
    return this.process;
  }

  private startSearch(): AbortSignal {
    this.search?.abort();
    this.search = new AbortController();
    return AbortSignal.any([this.search.signal, this.closed.signal]);
  }
}

const isMethodName = (name: string): name is MethodName => Object.hasOwn(methods, name);
