// Runs macOS's `caffeinate` while there is work.
import { type ChildProcess, spawn } from 'node:child_process';
import { logFailure } from '../../system/log.ts';
import { IS_MAC, macProgram } from '../../system/processes.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/registry.ts';

/** Keeps a Mac from idle sleep while any session works. The display still sleeps, and so does a closed laptop. */
export function preventSystemSleep(sessions: Sessions): void {
  if (!IS_MAC) return;
  const working = new Set<string>();
  let caffeinate: ChildProcess | undefined;
  sessions.listeners.add((session, event) => {
    if (event?.type === 'delta') return;
    if (isWorking(session)) working.add(session.id);
    else working.delete(session.id);

    if (working.size === 0) {
      caffeinate?.kill();
      caffeinate = undefined;
    } else {
      // With `-w` it ends with the server, however that ends.
      const args = ['-i', '-w', String(process.pid)];
      caffeinate ??= spawn(macProgram('/usr/bin/caffeinate'), args, { stdio: 'ignore' }).on(
        'error',
        logFailure('warn', 'caffeinate failed'),
      );
    }
  });
}

/** Whether a session works or has a run in flight, whose other agents go on while one waits for the user. */
const isWorking = ({ summary: { info, status, pills } }: HostedSession): boolean =>
  !info.closed && (status === 'working' || pills.length > 0);
