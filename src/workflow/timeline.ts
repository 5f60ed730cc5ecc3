// A run's timeline: elapsed times, and the bars that draw them.
import type { Run, WorkflowAgent } from './types.ts';

type Timed = Pick<Run, 'startedAt' | 'haltedAt'>;

/** How long a run or a task has taken. `now` is by the server's clock, as all their times are. */
export const elapsed = ({ startedAt, haltedAt }: Timed, now: number): number =>
  Math.max(0, (haltedAt ?? now) - startedAt);

/** An agent's own duration once it has one, and until then the time since it started. */
export function agentElapsed(agent: WorkflowAgent, { haltedAt }: Timed, now: number): number | undefined {
  if (agent.durationMs !== undefined) return agent.durationMs;
  const isTimedByRun = agent.state === 'running' || agent.state === 'stopped';
  if (!isTimedByRun || agent.startedAt === undefined) return undefined;
  return elapsed({ startedAt: agent.startedAt, haltedAt }, now);
}

/** When something was queued, began and ended, in milliseconds from the start of its run. */
export interface Interval {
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

export function agentInterval(agent: WorkflowAgent, run: Run, now: number): Interval {
  const from = agent.startedAt === undefined ? elapsed(run, now) : agent.startedAt - run.startedAt;
  const queued = agent.queuedAt === undefined ? from : agent.queuedAt - run.startedAt;
  return { queued, from, to: from + (agentElapsed(agent, run, now) ?? 0) };
}

/** From the first agent's start to the last one's end, or nothing before any has started. */
export function groupInterval(agents: readonly WorkflowAgent[], run: Run, now: number): Interval | undefined {
  let [from, to] = [Infinity, -Infinity];
  for (const agent of agents) {
    if (agent.startedAt === undefined) continue;
    const interval = agentInterval(agent, run, now);
    [from, to] = [Math.min(from, interval.from), Math.max(to, interval.to)];
  }
  return from <= to ? { queued: from, from, to } : undefined;
}

/** An interval scaled to cells. Work takes at least one cell, however short it was. */
export function barOf({ queued, from, to }: Interval, total: number, cells: number): Bar {
  const cellAt = (time: number, last: number): number =>
    Math.max(0, Math.min(last, Math.round((time / Math.max(1, total)) * cells)));
  const least = to > from ? Math.min(1, cells) : 0;
  const start = cellAt(from, cells - least);
  const before = cellAt(queued, start);
  return { before, waiting: start - before, working: Math.max(least, cellAt(to, cells) - start) };
}
