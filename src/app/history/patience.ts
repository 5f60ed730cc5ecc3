import type { Ui } from '../ui.ts';

const SILENT_MS = 400;

/** Work on a long conversation can take seconds, and then the user is told what is going on. */
export function saying<Value>(ui: Ui, doing: string, work: Promise<Value>): Promise<Value> {
  const timer = setTimeout(() => ui.toast(doing), SILENT_MS);
  return work.finally(() => clearTimeout(timer));
}
