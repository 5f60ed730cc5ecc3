import type { ReactElement } from 'react';
import { forWords } from '../../screen/text/spans.ts';
import { oneLine } from '../../text/format.ts';
import { cellsOf } from '../../workflow/labels.ts';
import type { Run, WorkflowAgent } from '../../workflow/types.ts';
import { Spans } from '../rows.tsx';
import { AGENT_STYLES, agentMark, BOLD, dim, dotted } from './look.ts';

interface AgentHeadProps {
  readonly run: Run;
  readonly agent: WorkflowAgent;
  readonly now: number;
}

/** All that is known of an agent, on as many lines as that takes. */
export function AgentHead({ run, agent, now }: AgentHeadProps): ReactElement {
  const { label, model, tokens, tools, time, badges } = cellsOf(agent, run, now);
  const phase = oneLine(run.phases.find(({ index }) => index === agent.phase)?.title ?? '');
  const facts = [phase, model, tokens && `${tokens} tokens`, tools, time, badges, oneLine(agent.retryReason ?? '')];
  const state = { text: agent.state, style: forWords(AGENT_STYLES[agent.state]) };
  const title = [agentMark(agent.state), { text: `${label}  `, style: BOLD }];
  return <Spans wrap="wrap" spans={[...title, ...dotted([state, ...facts.map(dim)])]} />;
}
