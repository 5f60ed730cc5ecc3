import type { Socket } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import * as z from 'zod';
import { Refusal } from '../../system/refusal.ts';
import { errorText } from '../../text/format.ts';
import { frameOf, readFrames } from './frames.ts';
import { parseRequest, type Request } from './request.ts';

/** A client that leaves more than this unread is dropped. One that wakes up connects again. */
const UNREAD_MEGABYTES = 64;
const OPEN_REQUESTS = 1000;

const UNREAD_BYTES = UNREAD_MEGABYTES * 1024 * 1024;
const [INVALID_PARAMS, INTERNAL_ERROR] = [-32602, -32603];

export interface Handlers {
  onRequest(method: string, params: unknown): Promise<unknown>;
  onNotification(method: string, params: unknown): void;
}

/** The server's end of JSON-RPC with one client, which can make it hold only so much, whatever it does. */
export class Peer {
  private openRequests = 0;

  constructor(private readonly socket: Socket) {
    // A client that vanishes is no fault of the server's, and `close` follows.
    socket.on('error', () => {});
  }

  /** Hangs up on nonsense. That is not logged, since a parser's error quotes what it read, which may be a secret. */
  listen(handlers: Handlers): void {
    this.read(handlers).catch(() => this.socket.destroy());
  }

  /** Settles once the system has taken the whole message. */
  notify(method: string, params: unknown): Promise<void> {
    return this.send({ method, params });
  }

  private async read(handlers: Handlers): Promise<void> {
    for await (const frame of readFrames(this.socket)) {
      const request = parseRequest(frame);
      if ('refusal' in request) this.refuse(request.id, new Refusal(request.refusal));
      else if (request.id === undefined) handlers.onNotification(request.method, request.params);
      else void this.answer(request, handlers);
      // One request in each turn of the event loop, so that a flood from one client holds up no other.
      await setImmediate();
    }
  }

  private async answer({ id, method, params }: Request, handlers: Handlers): Promise<void> {
    try {
      if (++this.openRequests > OPEN_REQUESTS) throw new Refusal(`${OPEN_REQUESTS} requests are under way already.`);
      void this.send({ id, result: (await handlers.onRequest(method, params)) ?? null });
    } catch (error) {
      this.refuse(id, error);
    }
    this.openRequests--;
  }

  private refuse(id: Request['id'], error: unknown): void {
    void this.send({ id, error: explain(error) });
  }

  private send(message: object): Promise<void> {
    if (this.socket.writableLength > UNREAD_BYTES) this.socket.destroy();
    if (!this.socket.writable) return Promise.resolve();
    const frame = frameOf({ jsonrpc: '2.0', ...message });
    return new Promise((resolve) => this.socket.write(frame, () => resolve()));
  }
}

function explain(error: unknown): { code: number; message: string } {
  if (error instanceof z.ZodError) return { code: INVALID_PARAMS, message: z.prettifyError(error) };
  if (!(error instanceof Refusal)) console.error(error);
  return { code: INTERNAL_ERROR, message: errorText(error) };
}
