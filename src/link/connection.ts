// Unique, with no need to be secret. Node's crypto module would add milliseconds to every command.
import { setImmediate } from 'node:timers/promises';
import {
  Message,
  type NotificationMessage,
  type RequestMessage,
  type ResponseMessage,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-jsonrpc/node';
import type { Caller, Envelope, MethodName, Params, Result, Update } from '../server/contract.ts';
import { Refusal } from '../system/refusal.ts';
import { errorText } from '../text/format.ts';
import { printable, printableDeep } from '../text/printable.ts';
import { type Channel, ConnectionLost, ConnectionTimedOut } from './channel.ts';
import { startHeartbeat } from './heartbeat.ts';

const ORIGIN = `${Date.now()}-${process.pid}-${Math.random().toString(36).slice(2)}`;
let count = 0;

export const newCommandId = (): string => `${ORIGIN}-${++count}`;

/** Says on whose behalf a socket was opened. It comes before anything else. */
export function announce(socket: NodeJS.WritableStream, caller: Caller): Promise<void> {
  const message: NotificationMessage = { jsonrpc: '2.0', method: 'caller', params: caller };
  return new StreamMessageWriter(socket).write(message);
}

/** JSON-RPC over one channel, for as long as that lasts. A server can answer and send updates, but ask nothing. */
export class Connection {
  /** Settles with the reason, after all that arrived has been handed on. */
  readonly closed: Promise<ConnectionLost>;
  onUpdate: (update: Update) => void = () => {};
  onTime: (serverNow: number) => void = () => {};
  private readonly writer: StreamMessageWriter;
  private readonly awaited = new Map<ResponseMessage['id'], (response?: ResponseMessage) => void>();
  private readonly stopHeartbeat: () => void;
  private settle: (reason: ConnectionLost) => void = () => {};
  private reason: ConnectionLost | undefined;
  private sent = 0;
  private received = 0;
  private silentSeconds = 0;

  constructor(private readonly channel: Channel) {
    this.closed = new Promise((resolve) => {
      this.settle = resolve;
    });
    this.writer = new StreamMessageWriter(channel.output);
    const reader = new StreamMessageReader(channel.input);
    reader.partialMessageTimeout = 0;
    reader.onError((error) => {
      // A stream's own error is followed by its close.
      if (!channel.input.destroyed) this.drop(new ConnectionLost(`The server sent nonsense: ${errorText(error)}`));
    });
    reader.onClose(() => this.drain().then(() => this.drop(new ConnectionLost('The connection was lost.'))));
    reader.listen((message) => this.receive(message));
    this.stopHeartbeat = startHeartbeat(channel, {
      ping: () => this.ping(),
      onBeat: (silentSeconds) => {
        this.silentSeconds = silentSeconds;
      },
      onDead: () => this.drop(new ConnectionTimedOut(`No answer for ${channel.patienceSeconds} seconds.`)),
    });
  }

  /** About how long the connection will last if nothing more is heard. */
  get timeoutMs(): number {
    return (this.channel.patienceSeconds + 1 - this.silentSeconds) * 1000;
  }

  /** Reads the server's clock. */
  async ping(): Promise<void> {
    this.onTime((await this.request('ping', {})).now);
  }

  async request<Name extends MethodName>(
    method: Name,
    params: Params<Name>,
    envelope: Omit<Envelope, 'params'> = { commandId: newCommandId() },
  ): Promise<Result<Name>> {
    const response = this.reason === undefined ? await this.exchange(method, { ...envelope, params }) : undefined;
    if (!response) throw this.reason;
    if (response.error) throw new Refusal(printable(String(response.error.message)));
    // What a client kept is its own text, and must come back as it was.
    return (method === 'getClientData' ? response.result : printableDeep(response.result)) as Result<Name>;
  }

  close(): void {
    if (this.finish(new ConnectionLost('The link was closed.'))) this.channel.end();
  }

  private exchange(method: string, params: Envelope): Promise<ResponseMessage | undefined> {
    const message: RequestMessage = { jsonrpc: '2.0', id: ++this.sent, method, params };
    // A write fails only on a channel that is closing, and the close settles the request.
    this.writer.write(message).catch(() => {});
    return new Promise((resolve) => this.awaited.set(message.id, resolve));
  }

  private receive(message: Message): void {
    this.received++;
    if (this.reason !== undefined) return;
    if (Message.isResponse(message)) {
      this.awaited.get(message.id)?.(message);
      this.awaited.delete(message.id);
    } else if (Message.isNotification(message) && message.method === 'update') {
      this.onUpdate(printableDeep(message.params as Update));
    }
  }

  /** The reader hands on one message in each turn of the event loop, but reports a close at once. */
  private async drain(): Promise<void> {
    for (let before = -1; before !== this.received; ) {
      before = this.received;
      await setImmediate();
      await setImmediate();
    }
  }

  private drop(reason: ConnectionLost): void {
    if (this.finish(reason)) this.channel.destroy();
  }

  private finish(reason: ConnectionLost): boolean {
    if (this.reason !== undefined) return false;
    this.reason = reason;
    this.stopHeartbeat();
    for (const resolve of this.awaited.values()) resolve();
    this.settle(reason);
    return true;
  }
}
