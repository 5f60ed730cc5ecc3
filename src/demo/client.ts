// Connecting to the demo's background process, and starting one.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { DEMO_BUNDLE } from '../bundles.ts';
import { dial } from '../link/socket.ts';
import { log } from '../system/log.ts';
import { Refusal } from '../system/refusal.ts';
import { removeDemo } from './folder.ts';
import type { Sandbox } from './sandbox.ts';

/** The first line that the demo sends to a client. A second one means that it is ending. */
export interface DemoInfo {
  readonly sandbox: Sandbox;
  /** The sessions that the tour opens with. */
  readonly opening: readonly string[];
}

/** A connection that keeps the demo alive for as long as this process lives. */
export interface DemoConnection extends DemoInfo {
  readonly over: Promise<void>;
  isEnding(): boolean;
  end(): Promise<void>;
}

/** What a starting demo tells its parent over the IPC channel. */
export interface StartResult {
  readonly failure?: string;
}

/** Connects to the running demo. Nothing, if no demo is running. One that is just ending is waited out. */
export async function connectToDemo(folder: string): Promise<DemoConnection | undefined> {
  const socket = await dial(folder);
  if (!socket) return undefined;
  const over = new Promise<void>((resolve) => socket.once('close', () => resolve()));
  const lines = createInterface(socket).on('error', (error) => {
    log.debug('The connection to the demo was lost', error);
    socket.destroy();
  });
  const received: string[] = [];
  lines.on('line', (line) => received.push(line));
  await Promise.race([new Promise((resolve) => lines.once('line', resolve)), over]);
  const [line] = received;
  if (!line) return undefined;

  socket.unref();
  const end = (): Promise<void> => {
    socket.ref().write('end\n');
    return over;
  };
  return { ...(JSON.parse(line) as DemoInfo), over, end, isEnding: () => received.length > 1 || socket.destroyed };
}

export async function startDemo(folder: string): Promise<DemoConnection> {
  // Only a folder that is there and does not answer is stale. One that appears later is another terminal's new demo.
  if (existsSync(folder)) {
    const running = await connectToDemo(folder);
    if (running) return running;
    removeDemo(folder);
  }
  const demo = spawn(process.execPath, [DEMO_BUNDLE, folder], {
    cwd: dirname(folder),
    detached: true,
    env: { PATH: process.env.PATH, MULLION_CLAUDE: process.env.MULLION_CLAUDE },
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const [result]: (StartResult | undefined)[] = await Promise.race([once(demo, 'message'), once(demo, 'disconnect')]);
  if (demo.connected) demo.disconnect();
  demo.unref();

  const connection = await connectToDemo(folder);
  if (!connection) throw new Refusal(`The demo could not start: ${result?.failure ?? 'it ended at once'}`);
  return connection;
}
