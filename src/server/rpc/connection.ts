import type { Socket } from 'node:net';
import * as z from 'zod';
import { Refusal } from '../../system/refusal.ts';
import type { Caller, MethodName } from '../contract.ts';
import type { Sessions } from '../sessions/registry.ts';
import { checkAccess, type Origin, originOf } from './access.ts';
import { Feed } from './feed.ts';
import type { Call, Method } from './methods/define.ts';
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

export interface ServerSide {
  readonly sessions: Sessions;
  /** Runs a command unless one with its id has run, and gives that one's result. */
  once(commandId: string, run: () => Promise<unknown>): Promise<unknown>;
  shutdown(): Promise<unknown>;
}

/** Serves one client until its socket closes. */
export function serve(socket: Socket, server: ServerSide): Feed {
  const peer = new Peer(socket);
  const feed = new Feed(server.sessions, (update) => peer.notify('update', update));
  const closed = new AbortController();
  let caller: Caller | undefined;
  let origin: Promise<Origin> | undefined;

  function onNotification(name: string, params: unknown): void {
    if (name !== 'caller' || caller) return;
    caller = callerSchema.parse(params);
    const { env } = caller;
    origin = originOf(caller, server.sessions);
    origin.then((found) => found === 'user' && server.sessions.noteLogin(env)).catch(console.error);
  }

  async function onRequest(name: string, envelope: unknown): Promise<unknown> {
    if (!caller || !origin || !Object.hasOwn(methods, name))
      throw new Refusal(`The server does not take the request ${name}.`);
    const method: Method<z.ZodType, unknown> = methods[name as MethodName];
    const from = await origin;
    const { commandId, deadline = Infinity, params } = envelopeSchema.parse(envelope);
    if (Date.now() > deadline) throw new Refusal('That took too long to reach the server, so nothing was done.');
    checkAccess(from, { name: name as MethodName, access: method.access, params }, server.sessions);
    const call: Call = { sessions: server.sessions, caller, feed, signal: closed.signal, shutdown: server.shutdown };
    const run = async (): Promise<unknown> => method.run(method.params.parse(params), call);
    const result = await (method.access === 'read' ? run() : server.once(commandId, run));
    if (!closed.signal.aborted) feed.flush();
    return result;
  }

  socket.once('close', () => {
    closed.abort();
    feed.close();
  });
  peer.listen({ onRequest, onNotification });
  return feed;
}
