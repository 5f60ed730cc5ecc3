import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { DEMO_BUNDLE } from '../bundles.ts';
import { dial } from '../link/socket.ts';
import { Refusal } from '../system/refusal.ts';
import type { Sandbox } from './sandbox.ts';
import { sweep } from './sweep.ts';

/** The first line that the demo says to a visitor. A second one means that it is ending. */
export interface Welcome {
  readonly sandbox: Sandbox;
  /** The sessions that the tour opens with. */
  readonly opening: readonly string[];
}

/** A connection that keeps the demo alive for as long as this process lives. */
export interface Visit extends Welcome {
  readonly over: Promise<void>;
  isEnding(): boolean;
  end(): Promise<void>;
}

/** What a starting demo tells its parent over the IPC channel. */
export interface Readiness {
  readonly failure?: string;
}

/** Nothing, if no demo is running. One that is just ending is waited out. */
export async function visitDemo(folder: string): Promise<Visit | undefined> {
  const socket = await dial(folder);
  if (!socket) return undefined;
  const over = new Promise<void>((resolve) => socket.once('close', () => resolve()));
  const lines = createInterface(socket).on('error', () => socket.destroy());
  const heard: string[] = [];
  lines.on('line', (line) => heard.push(line));
  await Promise.race([new Promise((resolve) => lines.once('line', resolve)), over]);
  const [line] = heard;
  if (!line) return undefined;

  socket.unref();
  const end = (): Promise<void> => {
    socket.ref().write('end\n');
    return over;
  };
  return { ...(JSON.parse(line) as Welcome), over, end, isEnding: () => heard.length > 1 || socket.destroyed };
}

export async function startDemo(folder: string): Promise<Visit> {
  // Only a folder that is there and does not answer is stale. One that appears later is another terminal's new demo.
  if (existsSync(folder)) {
    const running = await visitDemo(folder);
    if (running) return running;
    sweep(folder);
  }
  const demo = spawn(process.execPath, [DEMO_BUNDLE, folder], {
    cwd: dirname(folder),
    detached: true,
    env: { PATH: process.env.PATH, MULLION_CLAUDE: process.env.MULLION_CLAUDE },
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const [readiness]: (Readiness | undefined)[] = await Promise.race([once(demo, 'message'), once(demo, 'disconnect')]);
  if (demo.connected) demo.disconnect();
  demo.unref();

  const visit = await visitDemo(folder);
  if (!visit) throw new Refusal(`The demo could not start: ${readiness?.failure ?? 'it ended at once'}`);
  return visit;
}
