// A server's sessions on a fake agent, for testing the server's rules with no Claude Code and no socket.
import { randomUUID } from 'node:crypto';
import { onTestFinished } from 'vitest';
import { Sessions } from '../../src/server/sessions/registry.ts';
import { Store } from '../../src/store/store.ts';
import { scratchFolder } from './scratch.ts';

/** A process that says only what its test has it say. */
export class FakeProcess {
  hasAnswered = true;
  heardAt = Date.now();
  isQuiet = false;
  ready = Promise.resolve();
  /** The messages that it has been given and has not started on. */
  inbox = [];
  /** The texts of all that it has been given. */
  received = [];
  #exit = Promise.withResolvers();
  ended = this.#exit.promise;
  /** With this set, `end` leaves the exit to the test. */
  isSlowToEnd = false;

  constructor(host, env) {
    this.host = host;
    this.env = env;
    // No process has this id.
    host.record({ type: 'process-started', process: { pid: 2 ** 30, startedAt: '0' } });
  }

  send(message) {
    this.inbox.push(message);
    this.received.push(message.text);
  }

  async takeBack(id) {
    const { length } = this.inbox;
    this.inbox = this.inbox.filter((message) => message.id !== id);
    return this.inbox.length < length;
  }

  async end() {
    if (!this.isSlowToEnd) this.exit();
    await this.ended;
  }

  exit(failure) {
    this.#exit.resolve(failure);
  }

  /** Takes all that waits into one turn, as Claude Code does. */
  startTurn() {
    this.host.record({ type: 'turn-started' });
    for (const { id } of this.inbox.splice(0)) this.host.record({ type: 'message-started', id });
  }

  endTurn(text, outcome = 'finished') {
    if (outcome === 'finished') this.host.record({ type: 'said', kind: 'text', text });
    this.host.record({ type: 'turn-ended', reply: { outcome, text } });
  }

  interrupt = async () => this.endTurn('', 'stopped');
  ping = async () => {};
  mustStayAwake = async () => false;
  guardInbox = async () => {};
  stopTask = async () => {};
  statusLine = async () => [];
}

export function fakeServer() {
  const [home, cwd] = [scratchFolder(), scratchFolder()];
  const caller = { env: { HOME: home }, cwd, umask: 0o022 };
  const processes = [];
  const agent = {
    conversations: {
      find: () => undefined,
      savedMessages: () => undefined,
      renew() {},
      listOpen: async () => [],
      watchOpen: () => true,
    },
    trustedFolders: () => [],
    async start(host, env) {
      processes.push(new FakeProcess(host, env));
      return processes.at(-1);
    },
  };
  const sessions = new Sessions(new Store(scratchFolder()), agent);
  onTestFinished(() => {
    for (const process of processes) process.exit();
    return sessions.stopAll();
  });
  /** A session whose process is running. */
  async function create(options = {}) {
    const session = await sessions.create({ trust: 'grant', ...options }, caller);
    await session.wake();
    return session;
  }
  return { sessions, agent, processes, caller, create };
}

/** Sends a message as the user, and returns its id. */
export function send(session, text, fields = {}) {
  const id = randomUUID();
  session.delivery.send({ id, text, origin: { kind: 'user' }, literal: false, ...fields });
  return id;
}

export const answer = (session, key) => session.questions.close(session.state.questions[0].id, [{ keys: [key] }]);

/** The texts of the messages that are marked unsent. */
export const unsent = (session) =>
  session.state.items.filter(({ delivery }) => delivery === 'unsent').map(({ message }) => message.text);
