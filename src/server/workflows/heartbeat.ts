// The heartbeat: a file that says when a session's work was last known to be running. A quiet run records nothing, so
// its journal can't say how far its clocks had got when the server died.
import { constants } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Item, isWork } from '../../session/items.ts';
import { PRIVATE_FILE, readText } from '../../store/files.ts';
import { logFailure } from '../../system/log.ts';
import type { Monitor } from '../monitors/index.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';

const BEAT_MS = 1000;
/** Clocks go on after the last beat, until a client notices that the server has gone. */
const LEAD_MS = 3000;
/** Written over in place, so that a crash never finds the file emptied. */
const WRITING = { flag: constants.O_WRONLY | constants.O_CREAT, mode: PRIVATE_FILE };

/** The name is part of the store's format. */
const pathOf = ({ journal }: HostedSession): string => join(journal.folder, 'pulse');

const hasClock = (item: Item): boolean => isWork(item) || (item.kind === 'tool' && item.task?.status === 'running');

/** Notes the time, for as long as the session has a workflow, a subagent or a background command running. */
export function heartbeatMonitor(session: HostedSession): Monitor {
  let isBeating = false;
  async function beat(): Promise<void> {
    isBeating = true;
    while (session.state.items.some(hasClock)) {
      // The journal says so when the disk takes nothing.
      await writeFile(pathOf(session), String(Date.now()), WRITING).catch(logFailure('debug', 'A heartbeat failed'));
      await sleep(BEAT_MS, undefined, { ref: false });
    }
    isBeating = false;
  }
  return ({ type }) => void (!isBeating && ['run-changed', 'task-changed', 'process-adopted'].includes(type) && beat());
}

/** When the work that a dead server left in a session stopped. `lastAt` is the time of its last event. */
export function cutOffAt(session: HostedSession, lastAt: number): number {
  const lastBeat = session.state.items.some(hasClock) && Number(readText(pathOf(session)));
  return lastBeat ? Math.max(lastAt, Math.min(lastBeat + LEAD_MS, Date.now())) : lastAt;
}
