// The askpass helper, which ssh runs for each question. It passes the question to the UI over a private socket.

import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { CLI_BUNDLE } from '../../bundles.ts';
import { log } from '../../system/log.ts';
import type { Environment } from '../../system/paths.ts';
import { printable } from '../../text/printable.ts';
import type { AskUser } from '../link.ts';
import { withAddress } from '../socket.ts';

const SOCKET = 'mullion-askpass.sock';
const HELPER = '#!/bin/sh\nexec "$MULLION_ASKPASS_NODE" "$MULLION_ASKPASS_CLI" askpass -- "$1"\n';
/** A host-key question, whose answer may be echoed. ssh itself does not say which answers are secret. */
const YES_NO_QUESTION = /\(yes\/no[^)]*\)\S*\s*$|^Please type 'yes'/;

export interface Askpass {
  /** Added to ssh's environment. */
  readonly env: Environment;
  close(): void;
}

export async function serveAskpass(ask: AskUser): Promise<Askpass> {
  const folder = mkdtempSync(join(tmpdir(), 'mullion-'));
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  process.once('exit', remove);
  const helper = join(folder, 'askpass');
  writeFileSync(helper, HELPER, { mode: 0o700 });
  const helpers = new Set<Socket>();
  const server = createServer((socket) => {
    helpers.add(socket);
    relay(socket, ask);
  });
  withAddress(folder, SOCKET, (address) => server.listen(address));
  await once(server, 'listening');
  return {
    env: {
      SSH_ASKPASS: helper,
      SSH_ASKPASS_REQUIRE: 'force',
      MULLION_ASKPASS_NODE: process.execPath,
      MULLION_ASKPASS_CLI: CLI_BUNDLE,
      MULLION_ASKPASS_FOLDER: folder,
    },
    close: () => {
      server.close();
      for (const socket of helpers) socket.destroy();
      process.off('exit', remove);
      remove();
    },
  };
}

function relay(socket: Socket, ask: AskUser): void {
  const withdrawn = new AbortController();
  socket.on('close', () => withdrawn.abort());
  createInterface({ input: socket })
    .on('error', (error) => {
      log.debug('The askpass socket failed.', error);
      socket.destroy();
    })
    .once('line', async (line) => {
      const prompt = printable(decodeURIComponent(line));
      const answer = await ask(prompt.trim(), { secret: !YES_NO_QUESTION.test(prompt), signal: withdrawn.signal });
      socket.end(answer === undefined ? '' : `${answer}\n`);
    });
}

/** The helper's side. It gives the line for ssh to read, or nothing if the user gave no answer. */
export async function askThroughUi(prompt: string, env: Environment): Promise<string> {
  // A notice such as "Confirm user presence" takes no answer.
  if (env.SSH_ASKPASS_PROMPT === 'none') return '';
  const socket = withAddress(env.MULLION_ASKPASS_FOLDER ?? '', SOCKET, (address) => connect(address));
  socket.write(`${encodeURIComponent(env.SSH_ASKPASS_PROMPT === 'confirm' ? `${prompt} (yes/no)` : prompt)}\n`);
  return Buffer.concat(await socket.toArray()).toString();
}
