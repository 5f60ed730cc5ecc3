import type { Socket } from 'node:net';
import {
  createMessageConnection,
  ErrorCodes,
  ResponseError,
  SocketMessageReader,
  SocketMessageWriter,
} from 'vscode-jsonrpc/node';
import { z } from 'zod';
import { descendsFrom } from '../system/processes.ts';
import { Refusal } from '../system/refusal.ts';
import { errorText } from '../text/format.ts';
import { type Caller, type MethodName, SESSION_VARIABLE } from './contract.ts';
import { Feed } from './feed.ts';
import type { Call, Method } from './methods/define.ts';
import { methods } from './methods/index.ts';
import type { Sessions } from './sessions/sessions.ts';

const callerSchema = z.object({ env: z.record(z.string(), z.string().optional()), cwd: z.string(), pid: z.int() });
const envelopeSchema = z.object({ commandId: z.string(), params: z.unknown() });

export interface ServerSide {
  readonly sessions: Sessions;
  /** Runs a command unless one with its id has run, and gives that one's result. */
  once(commandId: string, run: () => Promise<unknown>): Promise<unknown>;
  shutdown(): Promise<void>;
}

/** Serves one client until its socket closes. */
export function serve(socket: Socket, server: ServerSide): Feed {
  const rpc = createMessageConnection(new SocketMessageReader(socket), new SocketMessageWriter(socket));
  const feed = new Feed(server.sessions, async (update) => rpc.sendNotification('update', update));
  const closed = new AbortController();
  let caller: Caller | undefined;
  let isHosted = false;

  rpc.onNotification('caller', (params) => {
    if (caller) return;
    caller = callerSchema.parse(params);
    isHosted = caller.env[SESSION_VARIABLE] !== undefined || descendsFrom(caller.pid, process.pid);
  });

  async function dispatch(name: string, envelope: unknown): Promise<unknown> {
    if (!caller || !Object.hasOwn(methods, name)) throw new Refusal(`The server does not take the request ${name}.`);
    const method: Method<z.ZodType, unknown> = methods[name as MethodName];
    if (method.access === 'write' && isHosted)
      throw new Refusal('From inside a session that Mullion hosts, only the commands that read work.');
    const { commandId, params } = envelopeSchema.parse(envelope);
    const call: Call = { sessions: server.sessions, caller, feed, signal: closed.signal, shutdown: server.shutdown };
    const run = async (): Promise<unknown> => method.run(method.params.parse(params), call);
    const result = await (method.access === 'write' ? server.once(commandId, run) : run());
    if (!closed.signal.aborted) feed.flush();
    return result;
  }

  rpc.onRequest((name, envelope) => dispatch(name, envelope).catch(explain));
  // A client that vanishes is no fault of the server's, and `close` follows.
  socket.on('error', () => {});
  socket.once('close', () => {
    closed.abort();
    feed.close();
    rpc.dispose();
  });
  rpc.listen();
  return feed;
}

function explain(error: unknown): ResponseError {
  if (error instanceof z.ZodError) return new ResponseError(ErrorCodes.InvalidParams, z.prettifyError(error));
  if (!(error instanceof Refusal)) console.error(error);
  return new ResponseError(ErrorCodes.InternalError, errorText(error));
}
