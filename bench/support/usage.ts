// What processes cost, from Linux's /proc.
import { readFileSync } from 'node:fs';
import { familyOf } from '../../test/support/index.ts';

const TICK_MS = 10;

export const withDescendants = (pids: readonly number[]): number[] => familyOf(pids).map(({ pid }) => pid);

/** Proportional memory in MB, so that pages which many Claude Codes share count once. */
export const memoryOf = (pids: readonly number[]): number =>
  sum(pids, (pid) => Number(/^Pss:\s+(\d+)/m.exec(read(pid, 'smaps_rollup'))?.[1] ?? 0) / 1024);

/** Starts counting. The function gives the share of one core used since, in percent, with children that have ended. */
export function countCpu(pids: readonly number[]): () => number {
  const [before, start] = [sum(pids, ticksOf), performance.now()];
  return () => (100 * TICK_MS * (sum(pids, ticksOf) - before)) / (performance.now() - start);
}

function ticksOf(pid: number): number {
  const fields = read(pid, 'stat')
    .replace(/^.*\) /s, '')
    .split(' ');
  return sum(fields.slice(11, 15), Number);
}

function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    // It has ended since it was listed.
    return '';
  }
}

const sum = <Each>(list: readonly Each[], value: (each: Each) => number): number =>
  list.reduce((total, each) => total + value(each), 0);
