// The smallest program on a Terminal. It shows the inputs so far, and some letters make it do things.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { Text } from 'ink';
import { createElement } from 'react';
import { copyToClipboard } from '../../../src/screen/clipboard.ts';
import { Parts } from '../../../src/screen/parts.ts';
import { textRow } from '../../../src/screen/rows.ts';
import { Terminal } from '../../../src/screen/terminal.ts';

const terminal = new Terminal({ mouse: true });
const seen = [];
let [filler, frames] = ['', 0];
const note = (text) => appendFileSync(`${process.pid}.txt`, `${text}\n`);

function draw() {
  terminal.draw(() => {
    frames++;
    const { width, height } = terminal.size;
    const rows = [`pid ${process.pid} at ${width}x${height}`, `seen ${seen.join(' ')}`];
    while (rows.length < height) rows.push(filler.repeat(width));
    return { width, height, regions: [{ x: 0, y: 0, width, height, rows: rows.map((row) => textRow(row)) }] };
  });
}

const CHILD = 'trap "echo interrupted; exit" INT; echo released; read line; echo "child got $line"; read line';
const ACTIONS = {
  Q: () => terminal.stop(),
  Z: () => terminal.suspend(),
  M: () => terminal.setMouse(false),
  Y: () => copyToClipboard(terminal, 'copied 漢\ntext'),
  H: () => terminal.handOff(() => once(spawn('bash', ['-c', CHILD], { stdio: 'inherit' }), 'exit')),
  X: () => {
    throw new Error('crashed on purpose');
  },
  F: async () => {
    for (let frame = 0; frame <= 1000; frame++) {
      filler = frame === 1000 ? '#' : String(frame % 10);
      draw();
      await nextTurn();
    }
    note(`flooded with ${frames} frames`);
  },
};

terminal.start({
  onInput(inputs) {
    seen.push(...inputs.map((input) => input.name ?? input.action ?? JSON.stringify(input.text ?? input.focused)));
    draw();
    for (const { name } of inputs) ACTIONS[name]?.();
  },
  onResize: draw,
  async onEnd(signal) {
    draw();
    process.stdout.write('bye\n');
    await sleep(50);
    note(`ended by ${signal}`);
  },
});
// An Ink root adds signal listeners of its own, after the terminal's, as it does in the client.
new Parts().draw('part', createElement(Text, {}, 'text'), 10);
terminal.setTitle('A \x1b title');
draw();
