// The client's end of JSON-RPC over one channel, with the heartbeat that tells when the far end has gone.
import { on } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { encodeFrame, readFrames } from '../rpc/framing.ts';
import { decodeError, type RpcId, type RpcMessage, type RpcResponse } from '../rpc/messages.ts';
import type { Envelope, MethodName, Params, Result, Update } from '../server/contract.ts';
import { log, logFailure } from '../system/log.ts';
import { errorText } from '../text/format.ts';
import { printableDeep } from '../text/printable.ts';
import { ConnectionLost, ConnectionTimedOut } from './errors.ts';

/** Bytes to and from a server: its socket, or the pipes of an ssh process. Whoever opens them logs their errors. */
export interface Channel {
  readonly input: Readable;
  readonly output: Writable;
  /** Grows with every sign of life from the far end. */
  bytesReceived(): number;
  /** How long the far end may give no sign of life before it counts as gone. */
  readonly timeoutSeconds: number;
  /** Hangs up on a far end that is listening. */
  end(): void;
  /** Gives up on one that may not be. */
  destroy(): void;
}

/** A connection lasts as long as its channel. A server can respond and send updates, but request nothing. */
export class Connection {
  private readonly closing = Promise.withResolvers<ConnectionLost>();
  /** Resolves to the reason, after all that arrived has been handled. */
  readonly closed: Promise<ConnectionLost> = this.closing.promise;
  onUpdate: (update: Update) => void = () => {};
  onTime: (serverNow: number) => void = () => {};
  private readonly pending = new Map<RpcId, PromiseWithResolvers<RpcResponse>>();
  private readonly stopHeartbeat: () => void;
  private closeReason: ConnectionLost | undefined;
  private lastId = 0;
  private silentSeconds = 0;

  constructor(private readonly channel: Channel) {
    this.stopHeartbeat = startHeartbeat(channel, {
      ping: () => this.ping(),
      onTick: (silentSeconds) => {
        this.silentSeconds = silentSeconds;
      },
      onTimeout: () => this.destroy(new ConnectionTimedOut(`No answer for ${channel.timeoutSeconds} seconds.`)),
    });
    void this.read().then((reason) => this.destroy(reason));
  }

  /** About how long the connection will last if nothing more is received. */
  get timeoutMs(): number {
    return (this.channel.timeoutSeconds + 1 - this.silentSeconds) * 1000;
  }

  /** Reads the server's clock. It never rejects. */
  async ping(): Promise<void> {
    const result = await this.request('ping', {}).catch(logFailure('debug', 'A ping failed.'));
    if (result) this.onTime(result.now);
  }

  /** Rejects with `Refusal` or `ServerFault` as the server says, or with `ConnectionLost` if it never does. */
  async request<Name extends MethodName>(
    method: Name,
    params: Params<Name>,
    envelope: Omit<Envelope, 'params'> = { commandId: newCommandId() },
  ): Promise<Result<Name>> {
    if (this.closeReason) throw this.closeReason;
    const id = ++this.lastId;
    this.channel.output.write(encodeFrame({ id, method, params: { ...envelope, params } }));
    const response = await this.pending.getOrInsert(id, Promise.withResolvers()).promise;
    if ('error' in response) throw decodeError(response.error);
    // Client data is the client's own text, and must come back as it was.
    return (method === 'getClientData' ? response.result : printableDeep(response.result)) as Result<Name>;
  }

  close(): void {
    if (this.markClosed(new ConnectionLost('The link was closed.'))) this.channel.end();
  }

  /** Handles messages until the channel ends, and returns why it did. */
  private async read(): Promise<ConnectionLost> {
    const { input } = this.channel;
    try {
      for await (const { body } of readFrames(chunksOf(input)))
        if (!this.closeReason) this.receive(JSON.parse(body.toString()));
    } catch (error) {
      if (error !== input.errored) {
        log.error('Could not handle what the server sent.', error);
        return new ConnectionLost(`The server sent nonsense: ${errorText(error)}`);
      }
    }
    return new ConnectionLost('The connection was lost.');
  }

  private receive(message: RpcMessage): void {
    if (!('method' in message)) {
      this.pending.get(message.id)?.resolve(message);
      this.pending.delete(message.id);
    } else if (message.method === 'update' && message.id === undefined) {
      this.onUpdate(printableDeep(message.params as Update));
    }
  }

  private destroy(reason: ConnectionLost): void {
    if (this.markClosed(reason)) this.channel.destroy();
  }

  /** Returns false if it was closed already. */
  private markClosed(reason: ConnectionLost): boolean {
    if (this.closeReason) return false;
    this.closeReason = reason;
    this.stopHeartbeat();
    for (const { reject } of this.pending.values()) reject(reason);
    this.closing.resolve(reason);
    return true;
  }
}

/** A stream's chunks. Its own iterator would drop the buffered ones when a write fails, and with them a last update. */
async function* chunksOf(input: Readable): AsyncGenerator<Buffer> {
  if (input.closed) return;
  for await (const [chunk] of on(input, 'data', { close: ['close'] })) yield chunk;
}

/** Unique, with no need to be secret. Node's crypto module would add milliseconds to every command. */
const COMMAND_ID_PREFIX = `${Date.now()}-${process.pid}-${Math.random().toString(36).slice(2)}`;
let commandCount = 0;

export const newCommandId = (): string => `${COMMAND_ID_PREFIX}-${++commandCount}`;

const HEARTBEAT_MS = 1000;

interface HeartbeatHandlers {
  ping(): Promise<void>;
  onTick?(silentSeconds: number): void;
  onTimeout(): void;
}

/**
 * Pings a quiet channel and reports one that stays silent, until the returned function is called. Any byte is a sign
 * of life, so a large transfer is not silence. Ticks are counted instead of time, so neither is a laptop's sleep.
 */
export function startHeartbeat(
  channel: Pick<Channel, 'bytesReceived' | 'timeoutSeconds'>,
  { ping, onTick, onTimeout }: HeartbeatHandlers,
): () => void {
  let received = channel.bytesReceived();
  let silentSeconds = 0;
  let isPinging = false;

  const timer = setInterval(async () => {
    silentSeconds = channel.bytesReceived() === received ? silentSeconds + 1 : 0;
    received = channel.bytesReceived();
    onTick?.(silentSeconds);
    if (silentSeconds > channel.timeoutSeconds) return onTimeout();
    if (silentSeconds === 0 || isPinging) return;
    isPinging = true;
    await ping();
    isPinging = false;
  }, HEARTBEAT_MS);
  return () => clearInterval(timer);
}
