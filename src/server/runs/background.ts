import { setTimeout as sleep } from 'node:timers/promises';
import { findTool } from '../../session/find-tool.ts';
import { Refusal } from '../../system/refusal.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';

/** Claude Code can move a command only once it has run for a moment. */
const PATIENCE_MS = 5000;
const RETRY_MS = 250;

/** Moves what the turn waits for now, and nothing that it starts afterwards. */
export async function moveToBackground(session: HostedSession): Promise<void> {
  const isRunning = (id: string): boolean => findTool(session.state.items, id)?.result === undefined;
  const calls = session.state.items.flatMap((item) => (item.kind === 'tool' && !item.result ? [item.id] : []));
  const deadline = Date.now() + PATIENCE_MS;
  while (calls.some(isRunning) && Date.now() < deadline) {
    const moved = await Promise.all(calls.filter(isRunning).map((id) => session.claude?.moveToBackground(id)));
    if (moved.includes(true)) return;
    await sleep(RETRY_MS);
  }
  throw new Refusal('No command or subagent is running in the foreground.');
}
