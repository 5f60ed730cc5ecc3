// Claude's checklist, kept up to date from the results of its task tools.
import * as z from 'zod';
import type { SessionEvent } from '../../events.ts';
import { findTool } from '../../items.ts';
import type { ChecklistEntry, SessionState } from '../../state.ts';

const status = z.enum(['pending', 'in_progress', 'completed']);

/** The results of TaskList, TodoWrite, TaskUpdate and TaskCreate. */
const checklistResult = z.union([
  z.object({ tasks: z.array(z.object({ id: z.string(), subject: z.string(), status })) }),
  z.object({ newTodos: z.array(z.object({ content: z.string(), status })) }),
  z.object({
    taskId: z.string(),
    updatedFields: z.array(z.string()),
    statusChange: z.object({ to: z.union([status, z.literal('deleted')]) }).optional(),
  }),
  z.object({ task: z.object({ id: z.string(), subject: z.string(), status: status.default('pending') }) }),
]);

export function checklistEvents(
  toolResult: unknown,
  callId: string,
  { checklist, items }: SessionState,
): SessionEvent[] {
  const result = checklistResult.safeParse(toolResult).data;
  if (!result) return [];
  return [{ type: 'checklist', entries: nextChecklist(result, checklist, findTool(items, callId)?.call.subject) }];
}

function nextChecklist(
  result: z.infer<typeof checklistResult>,
  checklist: readonly ChecklistEntry[],
  subjectOfCall: string | undefined,
): readonly ChecklistEntry[] {
  if ('tasks' in result) return result.tasks;
  if ('newTodos' in result)
    return result.newTodos.map((todo, index) => ({ id: String(index), subject: todo.content, status: todo.status }));
  if ('task' in result) {
    const index = checklist.findIndex(({ id }) => id === result.task.id);
    return index === -1 ? [...checklist, result.task] : checklist.with(index, result.task);
  }
  const to = result.statusChange?.to;
  if (to === 'deleted') return checklist.filter(({ id }) => id !== result.taskId);
  // The result says that the subject changed, and only the call says to what.
  const subject = result.updatedFields.includes('subject') ? subjectOfCall : undefined;
  return checklist.map((entry) =>
    entry.id === result.taskId ? { ...entry, subject: subject ?? entry.subject, status: to ?? entry.status } : entry,
  );
}
