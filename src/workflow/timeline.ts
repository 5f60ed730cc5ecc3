import { agentElapsed, elapsed } from './clock.ts';
import type { Agent, Run } from './types.ts';

/** When something was queued, began and ended, in milliseconds from the start of its run. */
export interface Stretch {
  readonly queued: number;
  readonly from: number;
  readonly to: number;
}

/** A stretch in cells: blank, then waiting, then working. */
export interface Bar {
  readonly before: number;
  readonly waiting: number;
  readonly working: number;
}

export function agentStretch(agent: Agent, run: Run, now: number): Stretch {
  const from = agent.startedAt === undefined ? elapsed(run, now) : agent.startedAt - run.startedAt;
  const queued = agent.queuedAt === undefined ? from : agent.queuedAt - run.startedAt;
  return { queued, from, to: from + (agentElapsed(agent, run, now) ?? 0) };
}

/** From the first agent's start to the last one's end, or nothing before any has started. */
export function groupStretch(agents: readonly Agent[], run: Run, now: number): Stretch | undefined {
  let [from, to] = [Infinity, -Infinity];
  for (const agent of agents) {
    if (agent.startedAt === undefined) continue;
    const stretch = agentStretch(agent, run, now);
    [from, to] = [Math.min(from, stretch.from), Math.max(to, stretch.to)];
  }
  return from <= to ? { queued: from, from, to } : undefined;
}

/** Work takes at least one cell, however short it was. */
export function barOf({ queued, from, to }: Stretch, total: number, cells: number): Bar {
  const cellAt = (time: number, last: number): number =>
    Math.max(0, Math.min(last, Math.round((time / Math.max(1, total)) * cells)));
  const least = to > from ? Math.min(1, cells) : 0;
  const start = cellAt(from, cells - least);
  const before = cellAt(queued, start);
  return { before, waiting: start - before, working: Math.max(least, cellAt(to, cells) - start) };
}
