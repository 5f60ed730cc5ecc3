import type { Run, RunChange, Task, TaskChange } from './types.ts';

export const foldRun = (run: Run | undefined, change: RunChange, _at: number): Run | undefined => ({
  ...run,
  ...change,
});
export const foldTask = (task: Task | undefined, change: TaskChange, _at: number): Task | undefined => ({
  ...task,
  ...change,
});
export const cutOffRun = (run: Run, _at: number): Run => ({ ...run, status: 'stopped' });
export const cutOffTask = (task: Task, _at: number): Task => ({ ...task, status: 'stopped' });
