import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { drainOutput } from '../../src/system/subprocess.ts';
import { scratchFolder } from '../support/scratch.ts';

test('what arrives after the exit was reported is waited for', async () => {
  const output = new PassThrough().setEncoding('utf8');
  const said = [];
  output.on('data', (text) => said.push(text));
  setImmediate(() => output.end('last'));
  await drainOutput(output);
  expect(said).toEqual(['last']);
});

test('what was written last is read, though the pipe stays open and this process stalls past its patience', async () => {
  const written = join(scratchFolder(), 'written');
  const child = spawn('/bin/sh', ['-c', 'read go; echo last; : > "$0"; exec cat', written], { env: {} });
  onTestFinished(() => child.kill());
  await once(child, 'spawn');
  let said = '';
  child.stdout.on('data', (chunk) => {
    said += chunk;
  });

  await new Promise(setImmediate);
  const read = drainOutput(child.stdout);
  child.stdin.write('go\n');
  do Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000);
  while (!existsSync(written));
  await read;
  expect(said).toBe('last\n');
});
