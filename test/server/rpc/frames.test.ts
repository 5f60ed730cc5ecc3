import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { frameOf, readFrames } from '../../../src/server/rpc/frames.ts';
import { parseRequest, REQUEST_DEPTH } from '../../../src/server/rpc/request.ts';
import { SEED } from '../../drills/support/seed.ts';

async function read(bytes, sizes) {
  async function* chunks() {
    for (let [at, turn] = [0, 0]; at < bytes.length; at += sizes[turn++ % sizes.length])
      yield bytes.subarray(at, at + sizes[turn % sizes.length]);
  }
  const requests = [];
  for await (const frame of readFrames(chunks())) requests.push(parseRequest(frame));
  return requests;
}

const requests = fc.array(fc.record({ id: fc.nat(), method: fc.string({ unit: 'binary' }), params: fc.jsonValue() }));
const sizes = fc.array(fc.integer({ min: 1, max: 2000 }), { minLength: 1 });

test('requests come out as they went in, however the stream is cut', async () => {
  const property = fc.asyncProperty(requests, sizes, async (sent, cuts) => {
    expect(JSON.stringify(await read(Buffer.concat(sent.map(frameOf)), cuts))).toBe(JSON.stringify(sent));
  });
  await fc.assert(property, { seed: SEED, numRuns: 300 });
});

test('a damaged stream ends, in an error or with no more requests than were sent', async () => {
  const property = fc.asyncProperty(requests, sizes, fc.nat(), fc.uint8Array(), async (sent, cuts, at, noise) => {
    const bytes = Buffer.concat(sent.map(frameOf));
    const [before, after] = [bytes.subarray(0, at % bytes.length), bytes.subarray(at % bytes.length)];
    const received = await read(Buffer.concat([before, noise, after]), cuts).catch(() => []);
    expect(received.length).toBeLessThanOrEqual(sent.length);
  });
  await fc.assert(property, { seed: SEED, numRuns: 300 });
});

test('only real nesting counts towards the limit, and not brackets in a string', async () => {
  const nested = (depth) => JSON.parse('['.repeat(depth) + ']'.repeat(depth));
  const params = [`\\"${'['.repeat(1000)}`, nested(REQUEST_DEPTH - 1), nested(REQUEST_DEPTH)];
  const frames = params.map((each, id) => frameOf({ id, method: 'setClientData', params: each }));
  const refusals = (await read(Buffer.concat(frames), [64])).map(({ refusal }) => refusal);
  expect(refusals).toEqual([undefined, undefined, 'The request is nested over 256 deep.']);
});
