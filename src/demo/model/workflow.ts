// Builds a Workflow tool call from a plan, and scripts each of its agents.
import { inspect } from 'node:util';
import type { ScriptedModel } from './model.ts';
import type { Steps } from './scripts.ts';
import { type ToolUse, tool } from './scripts.ts';

const META_WIDTH = 60;

export interface AgentPlan {
  readonly label: string;
  /** What the agent is told. It picks the agent's script, so no two agents may share one. */
  readonly prompt?: string;
  readonly steps?: Steps;
  readonly model?: string;
  readonly isolation?: 'worktree';
}

export interface WorkflowPlan {
  readonly name: string;
  readonly description?: string;
  /** By title. Phases run one after another, and the agents of each side by side. */
  readonly phases: Readonly<Record<string, readonly AgentPlan[]>>;
}

/** Scripts each agent of the plan, and returns the call that launches it. */
export function workflow(model: ScriptedModel, plan: WorkflowPlan): ToolUse {
  for (const agent of Object.values(plan.phases).flat()) {
    model.on(promptOf(plan, agent), agent.steps ?? [`${agent.label} is done.`]);
  }
  return tool('Workflow', { script: workflowScript(plan) });
}

/** `count` agents, labelled from `agent-1` on, that all play the same steps. */
export const agents = (count: number, steps?: Steps, name = 'agent'): AgentPlan[] =>
  Array.from({ length: count }, (_, index) => ({ label: `${name}-${index + 1}`, steps }));

export function workflowScript(plan: WorkflowPlan): string {
  const { name, description = `Run ${name}`, phases } = plan;
  const meta = { name, description, phases: Object.keys(phases).map((title) => ({ title })) };
  return [
    `export const meta = ${literal(meta, META_WIDTH)}`,
    'const results = []',
    ...Object.entries(phases).flatMap(([title, members]) => [
      `phase(${literal(title)})`,
      'results.push(await parallel([',
      ...members.map((agent) => `  () => ${agentCall(plan, agent)},`),
      ']))',
    ]),
    'return results',
  ].join('\n');
}

function agentCall(plan: WorkflowPlan, agent: AgentPlan): string {
  const { label, model, isolation } = agent;
  const options = { label, ...(model && { model }), ...(isolation && { isolation }) };
  return `agent(${literal(promptOf(plan, agent))}, ${literal(options)})`;
}

/** JavaScript as a person would write it, because the user is shown the script. */
const literal = (value: unknown, breakLength = Number.POSITIVE_INFINITY): string =>
  inspect(value, { breakLength, maxArrayLength: null, maxStringLength: null });

const promptOf = (plan: WorkflowPlan, agent: AgentPlan): string =>
  agent.prompt ?? `Do the ${agent.label} part of ${plan.name}.`;
