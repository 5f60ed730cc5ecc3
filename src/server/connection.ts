import type { Socket } from 'node:net';
import * as z from 'zod';
import { descendsFrom } from '../system/processes.ts';
import { Refusal } from '../system/refusal.ts';
import { type Caller, type MethodName, SESSION_VARIABLE } from './contract.ts';
import { Feed } from './feed.ts';
import type { Call, Method } from './methods/define.ts';
import { methods } from './methods/index.ts';
import type { Sessions } from './sessions/sessions.ts';
import { Peer } from './wire/peer.ts';

const callerSchema = z.object({
  env: z.record(z.string(), z.string().optional()),
  cwd: z.string(),
  pid: z.int(),
  umask: z.int().optional(),
});
const envelopeSchema = z.object({ commandId: z.string().max(64), params: z.unknown() });

export interface ServerSide {
  readonly sessions: Sessions;
  /** Runs a command unless one with its id has run, and gives that one's result. */
  once(commandId: string, run: () => Promise<unknown>): Promise<unknown>;
  shutdown(): Promise<void>;
}

/** Serves one client until its socket closes. */
export function serve(socket: Socket, server: ServerSide): Feed {
  const peer = new Peer(socket);
  const feed = new Feed(server.sessions, (update) => peer.notify('update', update));
  const closed = new AbortController();
  let caller: Caller | undefined;
  let isHosted = false;

  function onNotification(name: string, params: unknown): void {
    if (name !== 'caller' || caller) return;
    caller = callerSchema.parse(params);
    isHosted = caller.env[SESSION_VARIABLE] !== undefined || descendsFrom(caller.pid, process.pid);
    if (!isHosted) server.sessions.noteLogin(caller.env);
  }

  async function onRequest(name: string, envelope: unknown): Promise<unknown> {
    if (!caller || !Object.hasOwn(methods, name)) throw new Refusal(`The server does not take the request ${name}.`);
    const method: Method<z.ZodType, unknown> = methods[name as MethodName];
    if (method.access !== 'read' && isHosted)
      throw new Refusal('From inside a session that Mullion hosts, only the commands that read work.');
    const { commandId, params } = envelopeSchema.parse(envelope);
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
