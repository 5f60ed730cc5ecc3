export interface Run {
  readonly status: 'running' | 'completed' | 'failed' | 'stopped' | 'paused';
}
export type RunChange = Run;
export interface Task {
  readonly kind: 'agent' | 'command';
  readonly status: 'running' | 'completed' | 'failed' | 'stopped';
}
export type TaskChange = Task;
export interface Pill {
  readonly id: string;
  readonly page: number;
}
