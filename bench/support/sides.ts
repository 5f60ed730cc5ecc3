// The three ways to run Claude Code that are compared. Each gets a fresh world, and so a fresh home.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../../test/support/index.ts';
import type { TestTerminal } from '../../test/support/terminal.ts';

export const SIZE = { cols: 200, rows: 50 };
const IN_VIEW = 4;

export interface Running {
  /** Four panes in view, the first one focused. The floor's holds `cat`. */
  readonly terminal: TestTerminal;
  /** Every process on this side is one of these, or descends from one. */
  readonly roots: readonly number[];
  send(session: number, text: string): Promise<unknown>;
}

export interface Side {
  start(world, sessions: number): Promise<Running>;
  /** Does what is needed once, and returns what opens a screen that shows `ready` when it can be typed at. */
  prepareLaunch(world, conversation?: string): Promise<() => TestTerminal>;
  readonly ready: string;
}

const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

export const mullion: Side = {
  ready: '❯',
  async start(world, sessions) {
    for (const index of upTo(sessions)) await world.cli('new', '--name', `s${index}`);
    const terminal = world.open(['attach', ...upTo(IN_VIEW).map((index) => `s${index}`)], SIZE);
    await terminal.waitFor(this.ready);
    return {
      terminal,
      roots: [terminal.pid, world.serverPid()],
      send: (index, text) => world.cli('send', `s${index}`, text),
    };
  },
  async prepareLaunch(world, conversation) {
    await world.cli('new', '--name', 'main', ...(conversation ? ['--resume', conversation] : []));
    return () => world.open(['attach', 'main'], SIZE);
  },
};

export const peer: Side = {
  ready: '❯',
  async start(world, sessions) {
    const { tmux, attach, server } = await startTmux(world);
    const panes: string[] = [];
    for (const index of upTo(sessions)) {
      const place = index % IN_VIEW === 0 ? 'new-window' : 'split-window';
      panes.push(await tmux(place, '-P', '-F', '#{pane_id}', world.env.MULLION_CLAUDE));
      await tmux('select-layout', 'tiled');
    }
    await tmux('select-window', '-t', panes[0], ';', 'select-pane', '-t', panes[0]);
    const shows = (index: number, text: string): Promise<boolean> =>
      until(async () => (await tmux('capture-pane', '-p', '-t', panes[index])).includes(text));
    for (const index of upTo(sessions)) await shows(index, this.ready);
    const terminal = attach('attach');
    await terminal.waitFor(this.ready);
    const send = async (index: number, text: string): Promise<void> => {
      await tmux('send-keys', '-t', panes[index], '-l', text);
      await shows(index, text);
      await tmux('send-keys', '-t', panes[index], 'Enter');
    };
    return { terminal, roots: [terminal.pid, server], send };
  },
  async prepareLaunch(world, conversation) {
    const { attach } = await startTmux(world);
    const claude = [world.env.MULLION_CLAUDE, ...(conversation ? ['--resume', conversation] : [])];
    return () => attach('new-session', 'env', ...claude, ';', 'set', 'destroy-unattached', 'on');
  },
};

const HEADLESS = '-p --verbose --include-partial-messages --input-format stream-json --output-format stream-json';

export const floor: Side = {
  ready: 'up',
  async start(world, sessions) {
    const options = { stdin: 'pipe', buffer: false, reject: false };
    const children = upTo(sessions).map(() => world.run(world.env.MULLION_CLAUDE, HEADLESS.split(' '), options));
    const message = (content: string): string => JSON.stringify({ type: 'user', message: { role: 'user', content } });
    return {
      terminal: world.openProgram('sh', ['-c', 'stty raw -echo; exec cat'], SIZE),
      roots: children.map(({ pid }) => pid),
      send: async (index, text) => children[index].stdin.write(`${message(text)}\n`),
    };
  },
  prepareLaunch: async (world) => () =>
    world.openProgram(process.execPath, ['-e', 'console.log("up"); process.stdin.resume()'], SIZE),
};

async function startTmux(world) {
  skipOnboarding(world);
  const common = ['-u', '-S', join(world.root, 'tmux'), '-f', '/dev/null'];
  const tmux = async (...args: string[]): Promise<string> => (await world.run('tmux', [...common, ...args])).stdout;
  const size = ['-x', `${SIZE.cols}`, '-y', `${SIZE.rows}`];
  const server = Number(await tmux('new-session', '-d', ...size, '-P', '-F', '#{pid}', 'cat'));
  world.adopt(server);
  return { tmux, server, attach: (...args: string[]) => world.openProgram('tmux', [...common, ...args], SIZE) };
}

function skipOnboarding({ home, env }): void {
  const path = join(home, '.claude.json');
  const customApiKeyResponses = { approved: [env.ANTHROPIC_API_KEY.slice(-20)], rejected: [] };
  const known = JSON.parse(readFileSync(path, 'utf8'));
  writeFileSync(path, JSON.stringify({ ...known, hasCompletedOnboarding: true, customApiKeyResponses }));
}
