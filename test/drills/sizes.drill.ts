import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { printed, RELEASE } from '../gate/samples.ts';
import { agents, bash, createWorld, Hold, workflow } from '../support/index.ts';
import { draw, IS_SHORT } from './support/seed.ts';

const FAULT = /ould not (be )?draw|Error/;
const REPLY = '# 配送 👩‍👩‍👧\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n- one\n  > two\n\n```js\nconst x = 1;\n```\n';
/** By the key that opens it, something that each one shows. */
const OVERLAYS = {
  '?': 'is the prefix',
  ':': 'Commands',
  w: 'Go to a session',
  r: 'Tab filter',
  ',': 'Rename the session',
  x: 'Only the pane',
  '[': /copy/i,
};

const upTo = (last) => Array.from({ length: last }, (_, index) => index + 1);
const grid = (widths, heights) => widths.flatMap((cols) => heights.map((rows) => [cols, rows]));

/** Four panes: a running workflow, a prompt, a gate, and a thread with a reply in mid-stream. */
async function busyScreen() {
  const world = await createWorld({
    files: { 'gate.txt': printed(RELEASE) },
    settings: { permissions: { allow: ['Workflow', 'Bash(cat:*)'] } },
  });
  const phases = { Scan: agents(3, [{ hold: new Hold() }]) };
  world.model.on('Do flow', [{ tools: [workflow(world.model, { name: 'review', phases })] }, REPLY]);
  world.model.on('Do asks', [{ tools: [bash('touch built')] }]);
  world.model.on('Do gate', [{ tools: [bash('cat gate.txt')] }, REPLY]);
  world.model.on('Do lead', [{ text: [REPLY, new Hold()] }]);
  const names = ['flow', 'asks', 'gate', 'lead'];
  for (const name of names) await world.cli('new', '--name', name, '--permission-mode', 'default', `Do ${name}`);
  await world.cli('thread', 'lead', '--add', 'asks');
  const terminal = world.open(['attach', ...names], { cols: 160, rows: 60 });
  await expectWhole(terminal);
  return terminal;
}

async function expectWhole(terminal) {
  terminal.resize(160, 60);
  for (const text of ['agent-3', 'Run this command?', 'Tag and publish']) await terminal.waitFor(text);
  expect(terminal.raw).not.toMatch(FAULT);
}

/** Waits for a frame at each size, so that none is passed over. */
async function drawAt(terminal, sizes) {
  for (const [cols, rows] of sizes) {
    const before = terminal.raw.length;
    terminal.resize(cols, rows);
    await terminal.until(() => terminal.raw.length > before, `a frame at ${cols}×${rows}`, { every: 1 });
    expect([terminal.exit, FAULT.test(terminal.raw.slice(before))], terminal.screen()).toEqual([undefined, false]);
  }
}

test('every size from 1×1 up draws, with panes and with each overlay', async () => {
  const terminal = await busyScreen();
  await drawAt(terminal, IS_SHORT ? grid([...upTo(12), 20, 40, 80], [...upTo(6), 12, 24]) : grid(upTo(100), upTo(30)));
  const small = IS_SHORT ? grid([1, 2, 3, 5, 8, 20], [1, 2, 3, 5]) : grid(upTo(24), upTo(8));
  for (const [key, sign] of Object.entries(OVERLAYS)) {
    await expectWhole(terminal);
    await terminal.press('ctrl+b', key);
    await terminal.waitFor(sign);
    await drawAt(terminal, small);
    await terminal.press('escape');
  }
  await expectWhole(terminal);
});

test('a storm of resizes loses no key, and ends in a whole screen', async () => {
  const terminal = await busyScreen();
  const step = fc.tuple(fc.integer({ min: 1, max: 300 }), fc.integer({ min: 1, max: 100 }), fc.nat(4));
  for (const [index, [cols, rows, pause]] of (await draw(step, 1000)).entries()) {
    terminal.resize(cols, rows);
    if (index % 100 === 0) terminal.type(`${index / 100}`);
    if (pause > 0) await sleep(pause);
  }
  await expectWhole(terminal);
  await terminal.waitFor('❯ 0123456789');
});
