import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { lastWords } from '../../src/system/last-words.ts';

test('what was written last is read, though the pipe stays open and this process stalls past its patience', async () => {
  const child = spawn('/bin/sh', ['-c', 'read go; echo last; exec cat'], { env: {} });
  onTestFinished(() => child.kill());
  await once(child, 'spawn');
  let said = '';
  child.stdout.on('data', (chunk) => {
    said += chunk;
  });

  await new Promise(setImmediate);
  const read = lastWords(child.stdout);
  child.stdin.write('go\n');
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1500);
  await read;
  expect(said).toBe('last\n');
});
