import { onTestFinished, vi } from 'vitest';
import { App } from '../../src/app/app.ts';
import { DEFAULT_CONFIG } from '../../src/config/config.ts';
import { Decoder } from '../../src/screen/input/decode.ts';
import { rowText } from '../../src/screen/rows.ts';
import { summarize } from '../../src/session/summary.ts';
import { Refusal } from '../../src/system/refusal.ts';
import { keyBytes, mouseBytes } from '../support/keys.ts';
import { foldEvents, stateAfter } from '../support/session.ts';

const THREADS = { main: { role: 'thread', ask: true }, sub: { role: 'sub', thread: 'main' }, other: null };

/** The whole client, from a terminal's bytes to its frames, on a paused clock. It shows the session `main`. */
export class Client {
  /** Each answer that reached the server, as `question id: keys`. */
  answers = [];
  /** The error with which the link refuses an answer. */
  refusal = undefined;
  /** The server takes answers without a reply. */
  isSilent = false;
  /** Each other request, as `[method, params]`. */
  calls = [];
  /** What the server replies, by method. Any other request waits for ever. */
  replies = {};
  #onUpdate = () => {};
  #decoder = new Decoder();
  #regions = [];

  constructor(config = {}) {
    vi.useFakeTimers();
    const link = {
      host: '',
      status: { state: 'up', greeting: { home: '/home/dev', pid: 1 } },
      now: () => Date.now(),
      onStatus: () => () => {},
      call: (method, params) => (method === 'answer' ? this.#answer(params) : this.#call(method, params)),
      onUpdate: (listener) => {
        this.#onUpdate = listener;
      },
    };
    this.app = new App({ ...DEFAULT_CONFIG, ...config }, { HOME: '/nowhere' }, link);
    this.app.terminal.draw = (makeFrame) => {
      this.#regions = makeFrame().regions;
    };
    this.sessions = {};
    for (const [id, thread] of Object.entries(THREADS)) {
      const state = stateAfter([], { id, name: id, thread });
      this.sessions[id] = Object.assign(this.app.hosts.adopt(link, summarize(state)), { state });
    }
    this.app.show(this.sessions.main);
    this.wait(1);
  }

  get composer() {
    return this.app.paneOf(this.sessions.main).composer;
  }

  /** Has the server list its sessions, after which one that it lacks counts as closed. */
  async subscribe() {
    this.replies.subscribe = Object.values(this.sessions).map(({ summary }) => summary);
    await this.app.hosts.add(this.app.hosts.local);
    return this.wait(1);
  }

  /** The server says that a session has changed or, with null, that it has been closed. */
  announce(name, summary) {
    this.#onUpdate({ summaries: { [name]: summary }, snapshots: {}, events: {} });
    return this;
  }

  /** Opens a layout as an attach does. */
  async restore(layout) {
    this.replies.layout = JSON.parse(JSON.stringify(layout));
    await this.app.windows.restore();
    this.app.redraw();
    return this.wait(10);
  }

  callsTo(name) {
    return this.calls.flatMap(([method, params]) => (method === name ? [params] : []));
  }

  get text() {
    return this.#regions.flatMap(({ rows }) => rows.map(rowText)).join('\n');
  }

  receive(name, ...events) {
    const session = this.sessions[name];
    session.state = foldEvents(session.state, events);
    session.summary = summarize(session.state);
    this.app.display.drawNow();
    return this;
  }

  ask(name, question, id = question.id) {
    return this.receive(name, { type: 'asked', question: { ...question, id } });
  }

  wait(milliseconds = 1000) {
    vi.advanceTimersByTime(milliseconds);
    return this;
  }

  /** One read from the terminal. */
  type(bytes) {
    this.app.display.receive(this.#decoder.feed(Buffer.from(bytes)));
    return this;
  }

  press(...keys) {
    return this.type(keys.map(keyBytes).join(''));
  }

  hold(key, { delay = 500, every = 30, repeats = 100 } = {}) {
    this.press(key).wait(delay);
    for (let count = 0; count < repeats; count++) this.press(key).wait(every);
    return this;
  }

  /** Clicks this many columns to the right of where a text starts. */
  click(text, right = 0) {
    const block = this.#regions.findLast(({ rows }) => rows.some((row) => rowText(row).includes(text)));
    const line = block.rows.findIndex((row) => rowText(row).includes(text));
    const point = { x: block.x + rowText(block.rows[line]).indexOf(text) + right, y: block.y + line };
    return this.type(mouseBytes('left', point) + mouseBytes('left', point, false));
  }

  close() {
    this.app.display.close();
    vi.useRealTimers();
  }

  #call(method, params) {
    this.calls.push([method, params]);
    return method in this.replies ? Promise.resolve(this.replies[method]) : new Promise(() => {});
  }

  async #answer({ session, question, answer }) {
    if (this.refusal) throw new Refusal(this.refusal);
    this.answers.push(`${question}: ${answer.map(({ keys, text }) => [...keys, ...(text ? [text] : [])].join(' '))}`);
    if (this.isSilent) await new Promise(() => {});
    setTimeout(() => this.receive(session, { type: 'question-closed', id: question }), 5);
  }
}

/** A client that is closed after the test. */
export function startClient(config) {
  const client = new Client(config);
  onTestFinished(() => client.close());
  return client;
}
