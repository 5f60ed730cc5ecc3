import { existsSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { inject, onTestFinished } from 'vitest';
import { ScriptedModel } from '../../src/demo/model/model.ts';
import { matchesPattern } from '../../src/demo/model/scripts.ts';
import { createRepository, createSandbox, writeFiles } from '../../src/demo/sandbox.ts';
import { markedProcesses, processTableSync, variableOf } from '../../src/system/processes.ts';
import { familyOf, isAlive, kill, survivorsOf } from './processes.ts';
import { TestTerminal } from './terminal.ts';
import { until } from './until.ts';

export const MULLION = fileURLToPath(new URL('../../bin/mullion.js', import.meta.url));

/** A scratch home, project, store and model for the running test. It is removed when the test ends. */
export async function createWorld(options = {}) {
  const world = new World(await ScriptedModel.start(), options);
  onTestFinished(() => world.dispose());
  return world;
}

class World {
  root = realpathSync(mkdtempSync(join(tmpdir(), 'mullion-')));
  #children = new Set();
  #adopted = [];

  constructor(model, { files = { 'a.txt': 'hello\n' }, env, config, settings }) {
    const claude = process.env.MULLION_TEST_CLAUDE;
    const sandbox = createSandbox(this.root, { modelUrl: model.url, files, claude });
    const PATH = [join(this.root, 'bin'), sandbox.env.PATH].join(delimiter);
    Object.assign(this, sandbox, { model, env: { ...sandbox.env, PATH, TERM: 'xterm-256color', ...env } });
    writeFiles(this.root, { 'bin/mullion': `#!/bin/sh\nexec '${process.execPath}' '${MULLION}' "$@"\n` });
    if (config) writeFiles(this.state, { 'config.json': JSON.stringify(config) });
    if (settings) writeFiles(this.home, { '.claude/settings.json': JSON.stringify(settings) });
  }

  /** Runs `mullion`, and fails the test unless it succeeds. A last object holds execa's options. */
  cli(...args) {
    const options = typeof args.at(-1) === 'object' ? args.pop() : {};
    return this.run(process.execPath, [built(), ...args], options);
  }

  /** Runs `mullion`, and resolves to `{ exitCode, stdout, stderr }` however it ends. */
  tryCli(...args) {
    const options = typeof args.at(-1) === 'object' ? args.pop() : {};
    return this.cli(...args, { ...options, reject: false });
  }

  async json(...args) {
    return JSON.parse((await this.cli(...args, '--json')).stdout);
  }

  /** Runs any program in this world. */
  run(file, args = [], options = {}) {
    const stdin = options.input === undefined ? 'ignore' : 'pipe';
    const child = execa(file, args, { stdin, ...this.#inside(options), extendEnv: false });
    this.#children.add(child.pid);
    child.nodeChildProcess.once('exit', () => this.#children.delete(child.pid));
    return child;
  }

  /** Opens `mullion` in a terminal. */
  open(args = [], options = {}) {
    return this.openProgram(process.execPath, [built(), ...args], options);
  }

  openProgram(file, args = [], options = {}) {
    const terminal = new TestTerminal(file, args, this.#inside(options));
    this.#children.add(terminal.pid);
    terminal.pty.onExit(() => this.#children.delete(terminal.pid));
    return terminal;
  }

  /** A session's row in `ls --json`. */
  async session(name) {
    return (await this.json('ls')).find((session) => session.name === name || session.id === name);
  }

  async waitForStatus(name, status) {
    let session = null;
    const hasStatus = async () => {
      session = await this.session(name);
      return session?.status === status;
    };
    await until(hasStatus, () => `${name} never became ${status}: ${JSON.stringify(session)}`, { every: 250 });
    return session;
  }

  /** The first request in which the model newly read `pattern`. */
  waitForRequest(pattern) {
    const { requests } = this.model;
    return until(
      () => requests.find(({ latest }) => matchesPattern(latest, pattern)),
      () => `The model never read ${pattern}. Its last request ended:\n${requests.at(-1)?.latest.slice(-2000)}`,
    );
  }

  /** Writes files, by paths from the project. */
  write(files) {
    writeFiles(this.project, files);
  }

  /** Makes another repository in the home folder, which nobody trusts yet, and returns its path. */
  repository(name, files = {}) {
    const folder = resolve(this.home, name);
    createRepository(folder, files, this.env);
    return folder;
  }

  serverPid(state = this.state) {
    const lock = join(state, 'server.lock');
    const [holder] = existsSync(lock) ? readdirSync(lock) : [];
    return holder && Number.parseInt(holder, 10);
  }

  /** A crash, which the sessions' work outlives. Resolves to the server and the processes that it had started. */
  async killServer(signal = 'SIGKILL') {
    const pid = this.serverPid();
    if (!pid) throw new Error('No server is running.');
    const family = this.adopt(pid);
    kill(pid, signal);
    await until(() => !isAlive(pid));
    return family;
  }

  /** Ends the server and all its sessions' processes at once, as a power cut does. */
  async reboot() {
    const living = () => familyOf([this.serverPid(), ...this.sessionProcesses().map(({ pid }) => pid)]);
    for (const { pid } of living()) kill(pid, 'SIGSTOP');
    // The server goes last, or an attached UI could start the next while there is still something to adopt.
    const [all, server] = [living(), this.serverPid()];
    const others = all.filter(({ pid }) => pid !== server);
    for (const { pid } of others) kill(pid);
    await until(() => survivorsOf(others).length === 0);
    for (const { pid } of survivorsOf(all)) kill(pid);
    await until(() => survivorsOf(all).length === 0);
  }

  /** All that runs for a session. It is found by its environment, since a crash leaves it no server for a parent. */
  sessionProcesses() {
    const isOfSession = (info) => variableOf(info, 'HOME') === this.home && variableOf(info, 'MULLION_SESSION');
    const marked = processTableSync().all().filter(isOfSession);
    return familyOf(marked.map(({ pid }) => pid));
  }

  /** Has clean-up end a daemon that the test started, with its children. */
  adopt(pid) {
    const family = familyOf([pid]);
    this.#adopted.push(...family);
    return family;
  }

  async dispose() {
    // A client that is still up may start a server as the last one dies, so go round until nothing is left.
    await until(() => {
      const adopted = survivorsOf(this.#adopted).map(({ pid }) => pid);
      // A child that was started just before its parent was killed is known only by its scratch home.
      const orphans = markedProcesses([`HOME=${this.home}`]).map(({ pid }) => pid);
      const family = familyOf([...this.#children, ...adopted, ...orphans, ...this.#serverPids()]);
      for (const { pid } of family) kill(pid);
      return family.length === 0;
    });
    this.model.close();
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  /** The servers of every store under the root. A lock can outlive its server, so the command is checked too. */
  #serverPids() {
    const locks = findLocks(this.root).map((state) => this.serverPid(state));
    const holders = familyOf(locks).filter(({ pid, command }) => locks.includes(pid) && command.includes(this.root));
    return holders.map(({ pid }) => pid);
  }

  #inside({ cwd = this.project, env, ...rest }) {
    const entries = Object.entries({ ...this.env, ...env }).filter(([, value]) => value !== undefined);
    return { ...rest, cwd, env: Object.fromEntries(entries) };
  }
}

function findLocks(folder) {
  try {
    const folders = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
    if (folders.some(({ name }) => name === 'server.lock')) return [folder];
    return folders.flatMap(({ name }) => findLocks(join(folder, name)));
  } catch {
    // Running processes remove folders as they are walked.
    return [];
  }
}

function built() {
  if (inject('buildFailure')) throw new Error(`The build failed:\n${inject('buildFailure')}`);
  return MULLION;
}
