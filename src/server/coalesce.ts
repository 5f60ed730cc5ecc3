import { setTimeout as sleep } from 'node:timers/promises';

/** Runs a job a moment after it is asked for, once at a time for each subject, and again if it was asked for meanwhile. */
export function coalesce<Subject extends object>(
  delayMs: number,
  job: (subject: Subject) => Promise<void>,
): (subject: Subject) => void {
  const wanted = new WeakSet<Subject>();
  const running = new WeakSet<Subject>();

  async function run(subject: Subject): Promise<void> {
    running.add(subject);
    while (wanted.has(subject)) {
      await sleep(delayMs);
      wanted.delete(subject);
      await job(subject).catch(console.error);
    }
    running.delete(subject);
  }

  return (subject) => {
    wanted.add(subject);
    if (!running.has(subject)) void run(subject);
  };
}
