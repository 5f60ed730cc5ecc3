import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeFrame, readFrames } from '../../src/rpc/framing.ts';
import { MAX_REQUEST_DEPTH, parseRequest } from '../../src/server/rpc/peer.ts';
import { SEED } from '../drills/support/seed.ts';

async function read(bytes, sizes, maxBytes) {
  async function* chunks() {
    for (let [at, turn] = [0, 0]; at < bytes.length; at += sizes[turn++ % sizes.length])
      yield bytes.subarray(at, at + sizes[turn % sizes.length]);
  }
  const requests = [];
  for await (const frame of readFrames(chunks(), maxBytes)) requests.push(parseRequest(frame));
  return requests;
}

const requests = fc.array(fc.record({ id: fc.nat(), method: fc.string({ unit: 'binary' }), params: fc.jsonValue() }));
const sizes = fc.array(fc.integer({ min: 1, max: 2000 }), { minLength: 1 });

test('a greeting has the bytes that every release reads and writes', async () => {
  const hello = { id: 1, method: 'hello', params: { commandId: 'é', params: {} } };
  const bytes =
    'Content-Length: 81\r\n\r\n{"jsonrpc":"2.0","id":1,"method":"hello","params":{"commandId":"é","params":{}}}';
  expect(encodeFrame(hello).toString()).toBe(bytes);
  expect(await read(Buffer.from(bytes), [7])).toEqual([hello]);
});

test('requests come out as they went in, however the stream is cut', async () => {
  const property = fc.asyncProperty(requests, sizes, async (sent, cuts) => {
    expect(JSON.stringify(await read(Buffer.concat(sent.map(encodeFrame)), cuts))).toBe(JSON.stringify(sent));
  });
  await fc.assert(property, { seed: SEED, numRuns: 300 });
});

test('a damaged stream ends, in an error or with no more requests than were sent', async () => {
  const property = fc.asyncProperty(requests, sizes, fc.nat(), fc.uint8Array(), async (sent, cuts, at, noise) => {
    const bytes = Buffer.concat(sent.map(encodeFrame));
    const [before, after] = [bytes.subarray(0, at % bytes.length), bytes.subarray(at % bytes.length)];
    const received = await read(Buffer.concat([before, noise, after]), cuts).catch(() => []);
    expect(received.length).toBeLessThanOrEqual(sent.length);
  });
  await fc.assert(property, { seed: SEED, numRuns: 300 });
});

test('only real nesting counts towards the limit, and not brackets in a string', async () => {
  const nested = (depth) => JSON.parse('['.repeat(depth) + ']'.repeat(depth));
  const params = [`\\"${'['.repeat(1000)}`, nested(MAX_REQUEST_DEPTH - 1), nested(MAX_REQUEST_DEPTH)];
  const frames = params.map((each, id) => encodeFrame({ id, method: 'setClientData', params: each }));
  const refusals = (await read(Buffer.concat(frames), [64])).map(({ refusal }) => refusal);
  expect(refusals).toEqual([undefined, undefined, 'The request is nested over 256 deep.']);
});

test('an oversized request is refused by its id, and the next one is read', async () => {
  const frames = [
    encodeFrame({ id: 1, method: 'send', params: 'x'.repeat(5000) }),
    encodeFrame({ id: 2, method: 'ping' }),
  ];
  expect(await read(Buffer.concat(frames), [100], 1000)).toEqual([
    { id: 1, refusal: expect.stringContaining('The request is over') },
    { id: 2, method: 'ping' },
  ]);
});
