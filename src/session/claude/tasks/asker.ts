import { oneLine } from '../../../text/format.ts';
import type { Item } from '../../items.ts';
import type { SessionState } from '../../state.ts';

/** Names the agent behind a permission prompt: `review › style` for a workflow's, its description for a subagent. */
export function askerOf(agentId: string, { items }: SessionState): string | undefined {
  const name = items.map((item) => nameIn(item, agentId)).findLast((found) => found !== undefined);
  return name && oneLine(name);
}

function nameIn(item: Item, agentId: string): string | undefined {
  if (item.kind !== 'tool') return undefined;
  if (item.task?.taskId === agentId) return item.task.description;
  const agent = item.run?.agents.find((candidate) => candidate.agentId === agentId);
  return agent && `${item.run?.name} › ${agent.label}`;
}
