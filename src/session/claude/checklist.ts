import * as z from 'zod';
import type { SessionEvent } from '../events.ts';
import type { ChecklistEntry } from '../state.ts';

const status = z.enum(['pending', 'in_progress', 'completed']);

/** The results of TaskList, TodoWrite, TaskUpdate and TaskCreate. */
const checklistResult = z.union([
  z.object({ tasks: z.array(z.object({ id: z.string(), subject: z.string(), status })) }),
  z.object({ newTodos: z.array(z.object({ content: z.string(), status })) }),
  z.object({ taskId: z.string(), statusChange: z.object({ to: z.union([status, z.literal('deleted')]) }) }),
  z.object({ task: z.object({ id: z.string(), subject: z.string(), status: status.default('pending') }) }),
]);

export function checklistEvents(toolResult: unknown, checklist: readonly ChecklistEntry[]): SessionEvent[] {
  const result = checklistResult.safeParse(toolResult).data;
  return result ? [{ type: 'checklist', entries: nextChecklist(result, checklist) }] : [];
}

function nextChecklist(
  result: z.infer<typeof checklistResult>,
  checklist: readonly ChecklistEntry[],
): readonly ChecklistEntry[] {
  if ('tasks' in result) return result.tasks;
  if ('newTodos' in result)
    return result.newTodos.map((todo, index) => ({ id: String(index), subject: todo.content, status: todo.status }));
  if ('task' in result) {
    const index = checklist.findIndex(({ id }) => id === result.task.id);
    return index === -1 ? [...checklist, result.task] : checklist.with(index, result.task);
  }
  const { to } = result.statusChange;
  if (to === 'deleted') return checklist.filter(({ id }) => id !== result.taskId);
  return checklist.map((entry) => (entry.id === result.taskId ? { ...entry, status: to } : entry));
}
