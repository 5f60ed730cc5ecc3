import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { encodeFrame, readFrames } from '../../src/rpc/framing.ts';
import { encodeError } from '../../src/rpc/messages.ts';
import { PROTOCOL } from '../../src/server/contract.ts';
import { LOG_NAME, SOCKET_NAME } from '../../src/system/paths.ts';
import { VERSION } from '../../src/system/version.ts';

/** Stands in for a server of another version, or one that misbehaves. It notes the methods that were called. */
export async function startFakeServer(state, { greeting, ...handlers } = {}) {
  const called = [];
  const sockets = new Set();
  const stop = () => {
    listener.close();
    for (const socket of sockets) socket.end();
  };
  const serve = async (socket) => {
    const send = (message) => socket.write(encodeFrame(message));
    const methods = {
      hello: () => ({ protocol: PROTOCOL, version: VERSION, working: 0, now: Date.now(), notices: [], ...greeting }),
      list: () => [],
      shutdown: () => {
        send({ method: 'update', params: { summaries: {}, ending: true } });
        stop();
      },
      ...handlers,
    };
    for await (const { body } of readFrames(socket)) {
      const { id, method, params } = JSON.parse(body.toString());
      if (id === undefined) continue;
      called.push(method);
      void Promise.try(() => methods[method](params, { socket }))
        .then(
          (result = null) => ({ id, result }),
          (error) => ({ id, error: encodeError(error, LOG_NAME) }),
        )
        .then((response) => socket.writable && send(response));
    }
  };
  const listener = createServer((socket) => {
    sockets.add(socket.on('error', () => {}));
    serve(socket).catch(() => socket.destroy());
  });
  mkdirSync(state, { recursive: true });
  await once(listener.listen(join(state, SOCKET_NAME)), 'listening');
  onTestFinished(stop);
  return { called };
}
