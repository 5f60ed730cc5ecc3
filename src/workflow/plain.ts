// A run as plain text, for the command line and for export.
import { formatClock, oneLine } from '../text/format.ts';
import { AGENT_MARKS, agentColumns, agentDetail, progressText, tokensText } from './labels.ts';
import { groupsOf } from './outline.ts';
import { elapsed } from './timeline.ts';
import type { Run, WorkflowAgent } from './types.ts';

/** The whole of a run as plain text, with every agent. */
export function runText(run: Run, now: number): string {
  const failures = run.counts.failed > 0 ? [`${run.counts.failed} failed`] : [];
  const facts = [run.status, progressText(run.counts), tokensText(run.tokens), formatClock(elapsed(run, now))];
  return [
    `Workflow ${oneLine(run.name)}  ${[...facts, ...failures].join(' · ')}`,
    ...groupsOf(run).flatMap(({ title, agents }) => [
      ...(title === undefined ? [] : [`  ${oneLine(title)}`]),
      ...agents.flatMap((agent) => agentLines(agent, run, now)),
    ]),
    ...(run.error ? [`  ${oneLine(run.error)}`] : []),
  ].join('\n');
}

function agentLines(agent: WorkflowAgent, run: Run, now: number): string[] {
  const { label, ...cells } = agentColumns(agent, run, now);
  const facts = [agent.state, ...Object.values(cells)].filter(Boolean).join(' · ');
  const note = agentDetail(agent);
  return [`  ${AGENT_MARKS[agent.state]} ${label}  ${facts}`, ...(note ? [`    ${note}`] : [])];
}
