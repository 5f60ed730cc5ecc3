import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { announce, dial } from '../../../src/link/socket.ts';
import { encodeFrame } from '../../../src/rpc/framing.ts';

/** A socket to the world's server that reads nothing, as a client that has stalled. */
export async function stalledSocket(world) {
  const socket = await dial(world.state);
  announce(socket, { env: world.env, cwd: world.project, pid: process.pid });
  onTestFinished(() => socket.destroy());
  return socket;
}

export const requestFrame = (id, method, params = {}) =>
  encodeFrame({ id, method, params: { commandId: `${id}`, params } });

/** Sends JSON that no client would make, and resolves to the start of the answer. */
export async function exchange(world, json) {
  const socket = await stalledSocket(world);
  socket.write(`Content-Length: ${Buffer.byteLength(json)}\r\n\r\n${json}`);
  return String(await once(socket, 'data'));
}
