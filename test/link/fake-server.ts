import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createMessageConnection } from 'vscode-jsonrpc/node';
import { PROTOCOL } from '../../src/server/contract.ts';
import { SOCKET_NAME } from '../../src/system/paths.ts';
import { VERSION } from '../../src/system/version.ts';

/** Stands in for a server of another version, or one that misbehaves. It notes the methods that were called. */
export async function startFakeServer(state, { greeting, ...handlers } = {}) {
  const called = [];
  const sockets = new Set();
  const stop = () => {
    listener.close();
    for (const socket of sockets) socket.end();
  };
  const listener = createServer((socket) => {
    sockets.add(socket.on('error', () => {}));
    const rpc = createMessageConnection(socket, socket);
    const methods = {
      hello: () => ({ protocol: PROTOCOL, version: VERSION, working: 0, now: Date.now(), notices: [], ...greeting }),
      list: () => [],
      shutdown: () => rpc.sendNotification('update', { summaries: {}, ending: true }).then(stop),
      ...handlers,
    };
    rpc.onRequest((method, envelope) => {
      called.push(method);
      return methods[method](envelope, { rpc, socket });
    });
    rpc.listen();
  });
  mkdirSync(state, { recursive: true });
  await once(listener.listen(join(state, SOCKET_NAME)), 'listening');
  onTestFinished(stop);
  return { called };
}
