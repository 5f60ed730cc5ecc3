// The line to one Claude Code process. Its messages are handled as they are read, and only the control protocol goes
// through the SDK. A server that adopts the process takes the line up where the last one left it.
import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { PassThrough, Writable } from 'node:stream';
import type { SpawnedProcess } from '@anthropic-ai/claude-agent-sdk';
import { logFailure } from '../../../system/log.ts';
import { parseJson } from '../../../text/json.ts';
import { pauseUntilTick } from './batching.ts';
import { Pipes } from './pipes.ts';
import { Spool } from './spool.ts';
import type { Trace } from './trace.ts';

/** A line of output, of which the transport reads only what routing needs. */
export interface Line {
  readonly type?: string;
  readonly subtype?: string;
  readonly uuid?: string;
  readonly request_id?: string;
  readonly request?: { readonly subtype?: string };
  readonly response?: { readonly request_id?: string; readonly response?: { readonly session_state?: string } };
}

export interface Receiver {
  /** Returns whether the journal has the events of all messages so far. */
  onMessage(message: Line): boolean;
  readonly trace?: Trace;
  /** Set where the process is adopted. */
  readonly adoption?: Adoption;
}

export interface Adoption {
  /** The id of the last message whose events the journal has. */
  readonly cursor: string | undefined;
  /** Given all that the process has said since, returns what to handle. `state` is its own word on what it is doing. */
  repair(backlog: readonly Line[], state: string | undefined): Promise<Line[]>;
}

/** An adopted process's output so far. It is whole once the response to `initialize` has come. */
interface Backlog {
  readonly lines: Line[];
  initializeId?: string;
}

/** The response to `initialize` lists those of these that are still open, and the SDK serves them from there. */
const PROMPTS = ['can_use_tool', 'request_user_dialog'];

export class Transport {
  readonly pipes: Pipes;
  /** What the SDK takes for its child. It can't kill the process, as it would when the server exits. */
  readonly forSdk: SpawnedProcess & EventEmitter;
  private readonly toSdk = new PassThrough();
  private readonly spool: Spool;
  private backlog: Backlog | undefined;
  private isStored = true;

  constructor(
    folder: string,
    private readonly receiver: Receiver,
  ) {
    this.pipes = new Pipes(folder, (chunk) => this.read(chunk));
    this.spool = new Spool(join(folder, 'spool'));
    const { adoption } = receiver;
    if (adoption)
      this.backlog = { lines: unhandled(this.spool.recovered.splice(0).flatMap(parseLine), adoption.cursor) };
    const stdin = new Writable({ decodeStrings: false, write: (line, _, done) => done(void this.write(String(line))) });
    const child = { stdin, stdout: this.toSdk, killed: false, exitCode: null, kill: () => true };
    this.forSdk = Object.assign(new EventEmitter(), child);
  }

  /** Call once the process has gone. Whatever it said before is still handled. */
  close(): void {
    for (const line of this.backlog?.lines.splice(0) ?? []) if (!isControl(line)) this.receiver.onMessage(line);
    this.backlog = undefined;
    this.pipes.close();
    this.spool.close();
    this.toSdk.end();
    Object.assign(this.forSdk, { exitCode: 0 }).emit('exit', 0, null);
  }

  private write(text: string): void {
    const line = this.backlog && !this.backlog.initializeId ? withoutHooks(text, this.backlog) : text;
    this.receiver.trace?.('claude', line);
    this.pipes.write(line);
  }

  private read(chunk: Buffer): void {
    let last: Line | undefined;
    for (const text of this.spool.add(chunk)) {
      this.receiver.trace?.('mullion', text);
      [last] = parseLine(text);
      if (last && this.backlog) this.gather(last, this.backlog);
      else if (last) this.route(last);
    }
    if (this.backlog) return;
    if (this.isStored) this.spool.release();
    if (last?.type === 'stream_event') pauseUntilTick(this.pipes.stdout, chunk.length);
  }

  private gather(line: Line, backlog: Backlog): void {
    if (line.type === 'control_response' && line.response?.request_id === backlog.initializeId) {
      this.catchUp(backlog, line).catch(logFailure('error', 'An adopted process’s output could not be handled'));
    } else backlog.lines.push(line);
  }

  /** What comes while the repair is under way gathers behind the response. */
  private async catchUp(backlog: Backlog, initialized: Line): Promise<void> {
    const earlier = backlog.lines.splice(0);
    const closed = new Set(earlier.map(closedRequestOf));
    const isStale = ({ type, request_id, request }: Line): boolean =>
      type === 'control_request' && (closed.has(request_id) || PROMPTS.includes(request?.subtype ?? ''));
    const open = earlier.filter((line) => !isStale(line));
    const repaired = await this.receiver.adoption
      ?.repair(open, initialized.response?.response?.session_state)
      .catch(logFailure('warn', 'An adopted process’s output could not be checked against its conversation'));
    if (this.backlog !== backlog) return;
    this.backlog = undefined;
    for (const line of [...(repaired ?? open), initialized, ...backlog.lines]) this.route(line);
    if (this.isStored) this.spool.release();
  }

  private route(line: Line): void {
    if (!isControl(line)) this.isStored = this.receiver.onMessage(line);
    // The SDK keeps the list of slash commands.
    if (!isControl(line) && line.subtype !== 'commands_changed') return;
    const { type, request_id, request } = line;
    // Every hook has the same callback, so its id means nothing, whichever version of Mullion gave it out.
    const text = JSON.stringify(
      request?.subtype === 'hook_callback' ? { ...line, request: { ...request, callback_id: 'hook_0' } } : line,
    );
    if (type === 'control_request' && request_id && !PROMPTS.includes(request?.subtype ?? ''))
      this.spool.keepRequest(request_id, text);
    const closed = closedRequestOf(line);
    if (closed) this.spool.dropRequest(closed, JSON.stringify({ type: 'control_cancel_request', request_id: closed }));
    // The SDK's `readline` would split a line at these, which JSON leaves unescaped.
    this.toSdk.write(`${text.replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029')}\n`);
  }
}

/** Nothing for text, for a bare value, or for the rest of a line whose start a dead server had read. */
const parseLine = (text: string): Line[] =>
  text.startsWith('{') ? [parseJson(text) as Line | undefined].filter((line) => line !== undefined) : [];

const isControl = ({ type }: Line): boolean =>
  type === 'control_request' || type === 'control_response' || type === 'control_cancel_request';

/** The request that a line says is over. Claude Code echoes each response that it gets. */
const closedRequestOf = ({ type, request_id, response }: Line): string | undefined =>
  type === 'control_cancel_request' ? request_id : type === 'control_response' ? response?.request_id : undefined;

/** Of the lines in a spool: the messages after the cursor, and the control protocol. */
function unhandled(lines: readonly Line[], cursor: string | undefined): Line[] {
  const last = cursor === undefined ? -1 : lines.findIndex(({ uuid }) => uuid === cursor);
  return lines.filter((line, index) => index > last || isControl(line));
}

/** An `initialize` with hooks would fail those that are waiting, and block their prompt. Without, the old ones stay. */
function withoutHooks(initialize: string, backlog: Backlog): string {
  const line = JSON.parse(initialize) as Line;
  backlog.initializeId = line.request_id;
  return `${JSON.stringify({ ...line, request: { ...line.request, hooks: undefined } })}\n`;
}
