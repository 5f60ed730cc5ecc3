import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { notificationSequence } from '../../src/screen/terminal/sequences.ts';
import { markedProcesses } from '../../src/system/processes.ts';
import { Emulator } from '../support/emulator.ts';
import { TestTerminal } from '../support/terminal.ts';
import { until } from '../support/until.ts';

const folder = mkdtempSync(join(tmpdir(), 'mullion-terminal-'));
const env = { PATH: process.env.PATH, HOME: folder, TERM: 'xterm-256color', LANG: 'C.UTF-8', PS1: 'shell> ' };
const AS_FOUND = new Emulator().modes;
const RUN = `printf '\\e]2;mine\\a'; found=$(stty -g)
  node program.mjs; echo "exit $?"
  [ "$found" = "$(stty -g)" ] && echo same modes; read`;

beforeAll(async () => {
  await build({
    entryPoints: [join(import.meta.dirname, 'terminal/program.ts')],
    outfile: join(folder, 'program.mjs'),
    bundle: true,
    format: 'esm',
    platform: 'node',
    jsx: 'automatic',
    external: ['*/devtools.js'],
    banner: { js: "const require = globalThis.process.getBuiltinModule('module').createRequire(import.meta.url);" },
  });
});
afterAll(async () => {
  // A program under a shell or tmux outlives its terminal, and writes its last note here.
  await until(() => markedProcesses([`HOME=${folder}`]).length === 0);
  rmSync(folder, { recursive: true });
});

const notesOf = (pid) => readFileSync(join(folder, `${pid}.txt`), { encoding: 'utf8', flag: 'a+' });

function open(file, ...words) {
  const terminal = new TestTerminal(file, words, { cwd: folder, env, cols: 80, rows: 24 });
  terminal.xterm.options.windowOptions = { pushTitle: true, popTitle: true };
  onTestFinished(() => terminal.hangUp());
  return terminal;
}

const pidOn = async (terminal) => Number(/pid (\d+) at/.exec(await terminal.waitFor(/pid \d+ at/))[1]);

async function expectRestored(terminal) {
  await terminal.waitFor('same modes');
  expect(terminal.modes).toEqual(AS_FOUND);
  expect(terminal.title).toBe('mine');
}

test('it takes the terminal, keeps early keys, follows its size and gives it back', async () => {
  const terminal = open('bash', '-c', RUN);
  terminal.type('ab');
  await terminal.waitFor('seen a b');
  expect(terminal.modes).toMatchObject({ alternateScreen: true, mouse: true, bracketedPaste: true, wrap: false });
  expect(terminal.title).toBe('A ␛ title');
  terminal.type('\x1b');
  await terminal.waitFor('seen a b escape');
  terminal.resize(60, 10);
  await terminal.waitFor('at 60x10');
  terminal.type('MY');
  await terminal.until(() =>
    terminal.raw.includes(`\x1b]52;c;${Buffer.from('copied 漢\ntext').toString('base64')}\x07`),
  );
  await terminal.until(() => !terminal.modes.mouse);
  terminal.type('Q');
  await expectRestored(terminal);
  expect(terminal.screen()).toContain('exit 0');
});

test.each(['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'])('%s leaves it as it was found', async (signal) => {
  const terminal = open('bash', '-c', RUN);
  const pid = await pidOn(terminal);
  process.kill(pid, signal);
  await expectRestored(terminal);
  expect(notesOf(pid)).toBe(`ended by ${signal}\n`);
});

test('the signal of a file that has grown too large ends nothing', async () => {
  const terminal = open('node', 'program.mjs');
  process.kill(await pidOn(terminal), 'SIGXFSZ');
  for (const key of 'ab') {
    terminal.type(key);
    await terminal.waitFor(new RegExp(`seen.* ${key}`));
  }
});

test('a crash is printed on the restored screen', async () => {
  const terminal = open('bash', '-c', RUN);
  await pidOn(terminal);
  terminal.type('X');
  await expectRestored(terminal);
  expect(terminal.screen()).toContain('Error: crashed on purpose');
});

test('after a hang-up the program finishes its work and exits cleanly', async () => {
  const terminal = open('node', 'program.mjs');
  await pidOn(terminal);
  expect(await terminal.hangUp()).toMatchObject({ exitCode: 0, signal: 0 });
  expect(notesOf(terminal.pid)).toBe('ended by SIGHUP\n');
});

test.each(['a key', 'SIGTSTP', 'SIGSTOP'])('stopped by %s, it comes back whole at the new size', async (cause) => {
  const terminal = open('bash', '--norc');
  terminal.type('node program.mjs\r');
  const pid = await pidOn(terminal);
  if (cause === 'a key') terminal.type('Z');
  else process.kill(pid, cause);
  await terminal.waitFor('Stopped');
  if (cause !== 'SIGSTOP') expect(terminal.modes).toMatchObject({ alternateScreen: false, mouse: false, wrap: true });
  terminal.resize(70, 20);
  terminal.type('fg\r');
  await terminal.waitFor('at 70x20');
  terminal.type('k');
  await terminal.waitFor(/seen.* k/);
  expect(terminal.screen()).not.toContain('Stopped');
});

test('a child that borrows the terminal gets every key, and Ctrl+C ends it alone', async () => {
  const terminal = open('node', 'program.mjs');
  await pidOn(terminal);
  terminal.type('H');
  await terminal.waitFor('released');
  expect(terminal.modes).toEqual(AS_FOUND);
  terminal.type('hello\r');
  await terminal.waitFor('child got hello');
  terminal.type('\x03');
  await terminal.waitFor('seen H');
  terminal.type('k');
  await terminal.waitFor('seen H k');
});

test('a terminal that reads nothing blocks nothing, and then gets the newest frame', async () => {
  const terminal = open('node', 'program.mjs');
  await pidOn(terminal);
  terminal.pty.pause();
  terminal.type('F');
  const [, frames] = await terminal.until(() => /flooded with (\d+)/.exec(notesOf(terminal.pid)));
  expect(Number(frames)).toBeLessThan(200);
  terminal.pty.resume();
  await terminal.until(() => terminal.lines().at(-1) === '#'.repeat(80));
});

test('inside tmux a paste is exact, and a copy reaches the outer terminal', async () => {
  const socket = join(folder, 'tmux');
  onTestFinished(() => execa('tmux', ['-S', socket, 'kill-server'], { reject: false }));
  const start = ['set', '-s', 'extended-keys', 'on', ';', 'new', 'node program.mjs'];
  const terminal = open('tmux', '-S', socket, '-f', '/dev/null', ...start);
  await pidOn(terminal);
  terminal.paste('a\r\nb\t漢');
  terminal.type('\x1b[13;2uY');
  await terminal.waitFor('"a\\nb\\t漢" shift+enter Y');
  await terminal.until(() => terminal.raw.includes(Buffer.from('copied 漢\ntext').toString('base64')));
  expect(terminal.raw).toContain('\x1b]52;');
});

test.each([
  [{}, '\x1b]9;api, ␇: waits here\x07'],
  [{ TERM: 'xterm-kitty' }, '\x1b]99;;api, ␇: waits here\x1b\\'],
  [{ TERM: 'foot' }, '\x1b]777;notify;api, ␇;waits here\x07'],
  [{ TMUX: 'socket' }, '\x1bPtmux;\x1b\x1b]9;api, ␇: waits here\x07\x1b\\'],
])('a notification for %j', (variables, bytes) => {
  expect(notificationSequence('api; \x07', 'waits\nhere', variables)).toBe(bytes);
});
