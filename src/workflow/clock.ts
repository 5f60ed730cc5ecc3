import type { Agent, Run } from './types.ts';

type Timed = Pick<Run, 'startedAt' | 'haltedAt'>;

/** How long a run or a task has taken. `now` is by the server's clock, as all their times are. */
export const elapsed = ({ startedAt, haltedAt }: Timed, now: number): number =>
  Math.max(0, (haltedAt ?? now) - startedAt);

/** An agent's own duration once it has one, and until then the time since it started. */
export function agentElapsed(agent: Agent, { haltedAt }: Timed, now: number): number | undefined {
  if (agent.durationMs !== undefined) return agent.durationMs;
  const isTimedByRun = agent.state === 'running' || agent.state === 'stopped';
  if (!isTimedByRun || agent.startedAt === undefined) return undefined;
  return elapsed({ startedAt: agent.startedAt, haltedAt }, now);
}
