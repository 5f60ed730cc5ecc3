// The server's end of JSON-RPC with one client, and the limits on how much that client can make the server hold.
import type { Socket } from 'node:net';
import * as z from 'zod';
import { encodeFrame, type RpcFrame, readFrames } from '../../rpc/framing.ts';
import { encodeError, type RpcId, type RpcMessage, type RpcRequest } from '../../rpc/messages.ts';
import { log, logFailure } from '../../system/log.ts';
import { Refusal } from '../../system/refusal.ts';

const MEGABYTE = 1024 * 1024;
/** Above the largest message with its images. */
const MAX_REQUEST_MEGABYTES = 80;
export const MAX_REQUEST_DEPTH = 256;
const MAX_REQUEST_VALUES = 1_000_000;
const MAX_OPEN_REQUESTS = 1000;
/** A client that leaves more than this unread is dropped. One that wakes up connects again. */
const MAX_UNREAD_MEGABYTES = 64;

export interface Handlers {
  onRequest(method: string, params: unknown): Promise<unknown>;
  onNotification(method: string, params: unknown): void;
}

export class Peer {
  private openRequests = 0;

  /** `logFile` is where the client is told to look after a fault. */
  constructor(
    private readonly socket: Socket,
    private readonly logFile: string,
  ) {
    socket.on('error', logFailure('debug', 'A client’s socket failed.'));
  }

  /** Serves the client, and hangs up on anything that is not a request. */
  listen(handlers: Handlers): void {
    this.read(handlers).catch((error: Error) => {
      // Only the name, since a parser's message quotes what it read, which may be a secret.
      log.debug(`Stopped reading from a client: ${error.name}`);
      this.socket.destroy();
    });
  }

  /** Resolves once the system has taken the whole message. */
  notify(method: string, params: unknown): Promise<void> {
    return this.send({ method, params });
  }

  private async read(handlers: Handlers): Promise<void> {
    for await (const frame of readFrames(this.socket, MAX_REQUEST_MEGABYTES * MEGABYTE)) {
      const request = parseRequest(frame);
      if ('refusal' in request) this.sendError(request.id, new Refusal(request.refusal));
      else if (request.id === undefined) handlers.onNotification(request.method, request.params);
      else void this.respond(request.id, request, handlers);
    }
  }

  private async respond(id: RpcId, { method, params }: RpcRequest, handlers: Handlers): Promise<void> {
    const startedAt = performance.now();
    const name = /^\w{1,40}$/.test(method) ? method : '(malformed)';
    let outcome = 'ok';
    try {
      if (++this.openRequests > MAX_OPEN_REQUESTS)
        throw new Refusal(`${MAX_OPEN_REQUESTS} requests are under way already.`);
      void this.send({ id, result: (await handlers.onRequest(method, params)) ?? null });
    } catch (error) {
      outcome = error instanceof Refusal ? 'refusal' : 'fault';
      if (outcome === 'fault') log.error(`The request ${name} failed.`, error);
      this.sendError(id, error);
    }
    this.openRequests--;
    // Neither the parameters nor a refusal's text, which may quote them: they hold messages and environments.
    log.debug(`Request ${name}: ${outcome} in ${(performance.now() - startedAt).toFixed(1)} ms`);
  }

  private sendError(id: RpcId, error: unknown): void {
    void this.send({ id, error: encodeError(error, this.logFile) });
  }

  private send(message: RpcMessage): Promise<void> {
    if (this.socket.writable && this.socket.writableLength > MAX_UNREAD_MEGABYTES * MEGABYTE) {
      log.debug(`Dropped a client that left over ${MAX_UNREAD_MEGABYTES} MB unread.`);
      this.socket.destroy();
    }
    if (!this.socket.writable) return Promise.resolve();
    const frame = encodeFrame(message);
    return new Promise((resolve) => this.socket.write(frame, () => resolve()));
  }
}

const requestSchema = z.object({
  id: z.union([z.number(), z.string()]).optional(),
  method: z.string(),
  params: z.unknown().optional(),
});

const LEADING_ID = /^\{(?:"jsonrpc":"2\.0",)?"id":(\d+)/;
const LEADING_ID_BYTES = 64;

/** Parses a request, or says which limit it exceeds. Throws if the frame is no request at all. */
export function parseRequest({ body, isTooLarge }: RpcFrame): RpcRequest | { id: RpcId; refusal: string } {
  const refusal = isTooLarge ? `The request is over ${MAX_REQUEST_MEGABYTES} MB.` : exceededLimit(body);
  if (!refusal) return requestSchema.parse(JSON.parse(body.toString()));
  const id = LEADING_ID.exec(body.toString('latin1', 0, LEADING_ID_BYTES))?.[1];
  if (id === undefined) throw new Error(refusal);
  return { id: Number(id), refusal };
}

const [QUOTE, BACKSLASH, COMMA, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');

/** Counts depth and values before parsing: small values take many times their bytes, and deep ones overflow the stack. */
function exceededLimit(json: Buffer): string | undefined {
  let [depth, values, inString] = [0, 0, false];
  for (let index = 0; index < json.length; index++) {
    const byte = json[index];
    if (byte === QUOTE) inString = !inString;
    else if (inString) index += byte === BACKSLASH ? 1 : 0;
    else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) depth--;
    else if (byte === COMMA || byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
      if (byte !== COMMA && ++depth > MAX_REQUEST_DEPTH) return `The request is nested over ${MAX_REQUEST_DEPTH} deep.`;
      if (++values > MAX_REQUEST_VALUES) return 'The request holds over a million values.';
    }
  }
  return undefined;
}
