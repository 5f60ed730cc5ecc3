// Coalescing: many requests for a job become one run of it.
import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { logFailure } from '../system/log.ts';

/** Returns a function that has the job run a moment later, and once more if it is called during the run. */
export function coalesce(name: string, delayMs: number, job: () => Promise<void>): () => void {
  const runs = new PQueue({ concurrency: 1 });
  let isDue = false;
  async function run(): Promise<void> {
    await sleep(delayMs);
    isDue = false;
    await job();
  }
  return () => {
    if (isDue) return;
    isDue = true;
    runs.add(run).catch(logFailure('warn', `${name} failed`));
  };
}
