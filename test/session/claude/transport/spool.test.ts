import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Spool } from '../../../../src/session/claude/transport/spool.ts';
import { scratchFolder } from '../../../support/scratch.ts';

const spoolPath = () => join(scratchFolder(), 'spool');
const message = (text) => JSON.stringify({ type: 'assistant', text });
const bytesOf = (...lines) => Buffer.from(lines.map((line) => `${line}\n`).join(''));

function recovered(path) {
  const spool = new Spool(path);
  spool.close();
  return spool.recovered;
}

test('wherever a crash cuts the output, the next server gets every line whole and once', async () => {
  const folder = scratchFolder();
  let runs = 0;
  const lines = fc.array(fc.string({ unit: 'grapheme' }).map(message), { minLength: 1 });
  const property = fc.property(lines, fc.nat(), (written, cut) => {
    const [path, bytes] = [join(folder, String(runs++)), bytesOf(...written)];
    const end = cut % bytes.length;
    // So short a start can't be told from a response's, and the repair from the conversation covers it.
    fc.pre(
      end === 0 || !'{"type":"'.startsWith(bytes.toString('utf8', bytes.lastIndexOf(0x0a, end - 1) + 1, end) || '.'),
    );
    const first = new Spool(path);
    first.add(bytes.subarray(0, end));
    first.close();
    const second = new Spool(path);
    expect([...second.recovered, ...second.add(bytes.subarray(end))]).toEqual(written);
    second.close();
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test('tokens and responses never reach the disk, however they are split', () => {
  const path = spoolPath();
  const spool = new Spool(path);
  const lines = ['{"type":"stream_event","event":{"a":1}}', '{"type":"control_response","env":{"KEY":"secret"}}'];
  expect([...bytesOf(...lines)].flatMap((byte) => spool.add(Buffer.of(byte)))).toEqual(lines);
  expect(readFileSync(path, 'utf8')).toBe('');
});

test('it is emptied once its lines are stored, but keeps an open request and stays small', () => {
  const path = spoolPath();
  const spool = new Spool(path);
  const request = '{"type":"control_request","request_id":"hook"}';
  spool.add(bytesOf(request));
  spool.keepRequest('hook', request);
  spool.add(bytesOf(message('x'.repeat(2_000_000))));
  spool.release();
  expect(recovered(path)).toEqual([request]);
  spool.dropRequest('hook', '{}');
  spool.release();
  expect(statSync(path).size).toBe(0);
});
