import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { LAST_PACKET, PacketReader, toPackets } from '../../src/link/ssh/packets.ts';
import { encodeFrame } from '../../src/rpc/framing.ts';
import { SEED } from '../drills/support/seed.ts';

const bytes = (maxLength) => fc.uint8Array({ maxLength, size: 'max' }).map((array) => Buffer.from(array));
const words = fc
  .constantFrom('', 'hi', 'hi\n', 'Mullion-Packet: 1', 'Content-Length: 7\r\n\r\n')
  .map((text) => Buffer.from(text));
const noises = fc.array(fc.oneof(words, bytes(100)), { minLength: 1 });
const cuts = fc.array(fc.integer({ min: 1, max: 6000 }), { minLength: 1 });

test('the stream comes out whole, whatever falls between its packets and however it is cut', async () => {
  const property = fc.property(bytes(20_000), noises, cuts, (sent, noise, sizes) => {
    const packets = [...toPackets(sent), LAST_PACKET];
    const wire = Buffer.concat(packets.flatMap((packet, index) => [noise[index % noise.length], packet]));
    const [reader, received] = [new PacketReader(), []];
    for (let at = 0; at < wire.length; ) {
      const end = at + sizes[received.length % sizes.length];
      received.push(reader.read(wire.subarray(at, end)));
      at = end;
    }
    expect([Buffer.concat(received).equals(sent), reader.hasEnded]).toEqual([true, true]);
  });
  await fc.assert(property, { seed: SEED });
});

test('to a client from before packets, the packet of a short response is one more header of its frame', () => {
  const packets = [...toPackets(encodeFrame({ id: 1, result: { protocol: 2 } }))];
  expect(packets.map(String)).toEqual([
    'Mullion-Packet: 70\r\nContent-Length: 48\r\n\r\n{"jsonrpc":"2.0","id":1,"result":{"protocol":2}}',
  ]);
});
