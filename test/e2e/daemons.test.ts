import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { REPEAT_DELAY_MS } from '../../src/app/input/repeat.ts';
import { connect } from '../drills/support/server.ts';
import { printed, RELEASE } from '../gate/samples.ts';
import { claudesOf } from '../support/hosted.ts';
import { bash, createWorld, isAlive, tool, until } from '../support/index.ts';
import { startMacServer } from '../support/mac.ts';
import { createHost } from '../support/ssh.ts';

const QUIET = '</dev/null >/dev/null 2>&1';
const TMUX = 'tmux -S "$HOME/tmux.sock" -f /dev/null';
/** Each process writes its id to a file of its name. `system` is one whose environment a Mac hides. */
const files = {
  system: '#!/bin/sh\necho $$ > "$1.pid"; exec sleep 900\n',
  own: '#!/bin/sh\necho $$ > "$1.pid"; exec node -e "setInterval(() => {}, 1e6)"\n',
  'mcp.cjs': `require('node:child_process').spawn('./own', ['browser'], { detached: true, stdio: 'ignore' });
    require('node:fs').writeFileSync('mcp.pid', process.pid + '\\n');
    setInterval(() => {}, 1e6);
    require('node:readline').createInterface(process.stdin).on('line', (line) => {
      const { id, params } = JSON.parse(line);
      const result = { protocolVersion: params?.protocolVersion, capabilities: {}, serverInfo: { name: 'a', version: '1' } };
      if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
    });`,
};
const START = [
  `${TMUX} new -d 'sh -c "nohup ./own pane-job ${QUIET} &"; exec ./system pane'`,
  `setsid sh -c './own forked-twice &' ${QUIET}`,
  `nohup ./own nohup ${QUIET} &`,
  `nohup ./system hidden ${QUIET} &`,
  `nohup env -i ./system cleared ${QUIET} &`,
];
const DAEMONS = ['pane', 'pane-job', 'forked-twice'];
const COMMANDS = ['nohup', 'hidden', 'cleared', 'hook', 'mcp'];
const settings = {
  permissions: { allow: ['Bash'] },
  hooks: { SessionStart: [{ hooks: [{ type: 'command', command: `nohup ./own hook ${QUIET} &` }] }] },
};

async function contentOf(world, name) {
  const path = join(world.project, name);
  return until(
    () => existsSync(path) && /^(.*)\n$/s.exec(readFileSync(path, 'utf8'))?.[1],
    () => `No ${name}.`,
  );
}

describe.each(['Linux', 'a Mac'])('on %s', (platform) => {
  const startServer = (world) => (platform === 'Linux' ? world.cli('ls') : startMacServer(world));

  /** A session that has started daemons and commands. `alive` lists those that still run. */
  async function start({ config, more = [] } = {}) {
    const world = await createWorld({ files, settings, config });
    await startServer(world);
    world.model.on('Launch them', [
      ...[...START.map((command) => bash(command)), ...more].map((call) => ({ tools: [call] })),
      'Started.',
    ]);
    const mcp = JSON.stringify({ mcpServers: { a: { command: 'node', args: ['mcp.cjs'] } } });
    await world.cli('new', '--name', 'main', 'Launch them', '--', '--mcp-config', mcp);
    const pids = new Map();
    const track = async (...names) => {
      for (const name of names) pids.set(name, Number(await contentOf(world, `${name}.pid`)));
      for (const name of names) world.adopt(pids.get(name));
    };
    await track(...DAEMONS, ...COMMANDS);
    return { world, track, pids, alive: () => [...pids.keys()].filter((name) => isAlive(pids.get(name))) };
  }

  const background = tool('Bash', { command: './system background', run_in_background: true });

  test('a close ends the commands, and spares and names the daemons', async () => {
    const { world, track, alive } = await start({ more: [background] });
    await track('background', 'browser');
    expect(alive()).toEqual([...DAEMONS, ...COMMANDS, 'background', 'browser']);
    const shells = join(world.state, 'shells');
    for (const name of readdirSync(shells)) expect(statSync(join(shells, name)).mode & 0o077, name).toBe(0);
    const { stdout } = await world.cli('close', 'main');
    expect(readdirSync(shells)).toEqual(['mark.sh']);
    expect(alive()).toEqual(DAEMONS);
    expect(stdout).toMatch(/^Left running as daemons: .*tmux \(process \d+\)/);
    expect(stdout).toMatch(/node \(process \d+\)/);
  });

  test('sleep waits for a command’s jobs and then leaks nothing, and kill-server spares the daemons too', async () => {
    const { world, track, alive, pids } = await start({ config: { sleepAfterMinutes: 0.05 } });
    await track('browser');
    // A session that became idle later falls asleep first.
    await world.cli('wait', 'main');
    await world.cli('new', '--name', 'later');
    await world.cli('send', 'later', '--wait', 'Hello');
    await expect.poll(() => claudesOf(world)).toHaveLength(1);
    expect(alive()).toEqual([...DAEMONS, ...COMMANDS, 'browser']);
    for (const job of ['nohup', 'hidden', 'cleared']) process.kill(pids.get(job));
    await expect.poll(alive).toEqual(DAEMONS);
    expect((await world.cli('kill-server')).stdout).toMatch(/^Left running as daemons: .*tmux/);
    expect(alive()).toEqual(DAEMONS);
  });

  test('after a crash of both server and Claude Code, the next server ends the commands, and spares a `!` one and the daemons', async () => {
    const { world, track, alive } = await start({ more: [background] });
    await track('background');
    const client = await connect(world);
    client.request('runShell', { session: 'main', command: './system typed' }).catch(() => {});
    await track('typed');
    const { process: claude } = await client.request('state', { session: 'main' });
    await world.killServer();
    process.kill(claude.pid, 'SIGKILL');
    await until(() => !isAlive(claude.pid));
    await startServer(world);
    expect(alive()).toEqual([...DAEMONS, 'typed']);
    await world.cli('close', 'main');
    expect(alive()).toEqual(DAEMONS);
  });

  test('inside a daemon, only what answers a question is refused', async () => {
    const script = [
      'mullion new --name made',
      'mullion send made Hi --wait',
      'mullion answer asking allow',
      'env -u MULLION_SESSION mullion answer asking allow',
      'mullion send gated a',
      'mullion new --trust',
      'mullion close main',
      'mullion close made',
    ].map((command) => `${command} >>said 2>&1; printf '%s ' $? >>codes`);
    const world = await createWorld({
      files: { 'inside.sh': `${script.join('\n')}\necho >>codes\nmullion attach asking`, 'gate.txt': printed(RELEASE) },
      settings: { permissions: { allow: ['Bash(tmux:*)', 'Bash(cat:*)'] } },
    });
    await startServer(world);
    const tmux = (...args) => world.run('tmux', ['-S', join(world.home, 'tmux.sock'), ...args]);
    world.model.on('Touch it', [{ tools: [bash('touch approved')] }]);
    world.model.on('Print the menu', [{ tools: [bash('cat gate.txt')] }, 'Pick.']);
    world.model.on('Launch them', [
      { tools: [bash(`tmux -S ${world.home}/tmux.sock new -d -x 120 -y 30 sh inside.sh`)] },
    ]);
    for (const [name, text] of Object.entries({ asking: 'Touch it', gated: 'Print the menu' })) {
      await world.cli('new', '--name', name, '--permission-mode', 'default', text);
      await world.waitForStatus(name, 'waiting');
    }
    await world.cli('new', '--name', 'main', 'Launch them');
    expect(await contentOf(world, 'codes')).toBe('0 0 1 1 1 1 0 0 ');
    expect((await contentOf(world, 'said')).match(/would answer a question/g)).toHaveLength(4);

    const screen = async () => (await tmux('capture-pane', '-p')).stdout;
    await expect.poll(screen).toContain('Run this command?');
    // A key that comes sooner answers nothing.
    await sleep(REPEAT_DELAY_MS);
    await tmux('send-keys', 'Tab', 'y');
    await expect.poll(screen).toContain('would answer');
    expect(await world.session('asking')).toMatchObject({ status: 'waiting' });
    expect(existsSync(join(world.project, 'approved'))).toBe(false);
  });
});

test('the user’s own CLAUDE_ENV_FILE still runs before each command', async () => {
  const world = await createWorld({
    files: { 'env.sh': 'export GREETING=hello' },
    settings: { permissions: settings.permissions },
  });
  const CLAUDE_ENV_FILE = join(world.project, 'env.sh');
  world.model.on('Echo them', [{ tools: [bash('echo "$GREETING $CLAUDE_ENV_FILE"')] }]);
  await world.cli('new', '--name', 'main', 'Echo them', { env: { CLAUDE_ENV_FILE } });
  expect((await world.waitForRequest('env.sh')).latest).toContain(`hello ${CLAUDE_ENV_FILE}`);
});

test('a daemon reaches another host, and can answer nothing there either', async () => {
  const local = await createWorld({ settings: { permissions: settings.permissions } });
  const box = await createHost(local, 'box');
  box.model.on('Touch it', [{ tools: [bash('touch approved')] }]);
  await box.cli('new', '--name', 'far', '--permission-mode', 'default', 'Touch it');
  await box.waitForStatus('far', 'waiting');
  local.write({
    'inside.sh': 'mullion --host box answer far allow 2>said; mullion --host box close far; echo $? >code',
  });
  local.model.on('Launch them', [{ tools: [bash(`${TMUX} new -d sh inside.sh`)] }]);
  await local.cli('new', '--name', 'main', 'Launch them');
  expect(await contentOf(local, 'code')).toBe('0');
  expect(await contentOf(local, 'said')).toContain('would answer a question');
  expect(existsSync(join(box.project, 'approved'))).toBe(false);
});
