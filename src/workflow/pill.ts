import { finishedOf } from './agents.ts';
import type { Phase, Pill, Run } from './types.ts';

export const pillOf = (id: string, page: number, run: Run): Pill => ({
  id,
  page,
  name: run.name,
  phase: currentPhase(run)?.title ?? null,
  finished: finishedOf(run.counts),
  total: run.agents.length,
  failed: run.counts.failed,
  paused: run.status === 'paused',
});

/** That of the newest running agent, or between agents that of the newest one. */
function currentPhase({ agents, phases }: Run): Phase | undefined {
  const agent = agents.findLast(({ state }) => state === 'running') ?? agents.at(-1);
  return agent ? phases.find(({ index }) => index === agent.phase) : phases[0];
}
