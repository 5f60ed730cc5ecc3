import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** With its start time, an id can't be mistaken for a later process that took the same number. */
export interface ProcessId {
  readonly pid: number;
  readonly startTime: string;
}

interface ProcessFacts {
  readonly parent: number;
  readonly startTime: string;
}

const HAS_PROC = process.platform === 'linux';
const GRACE_MS = 3000;
const POLL_MS = 15;

export function identify(pid: number): ProcessId | undefined {
  const facts = factsOf(pid);
  return facts && { pid, startTime: facts.startTime };
}

export const isAlive = ({ pid, startTime }: ProcessId): boolean => factsOf(pid)?.startTime === startTime;

export function descendsFrom(pid: number, ancestor: number): boolean {
  const parent = factsOf(pid)?.parent;
  return parent !== undefined && parent > 0 && (parent === ancestor || descendsFrom(parent, ancestor));
}

export function signal(target: ProcessId, name: NodeJS.Signals): void {
  if (isAlive(target)) orNothing(() => process.kill(target.pid, name));
}

/** Asks a process to end, and kills it if it has not after a grace period. */
export async function terminate(target: ProcessId): Promise<void> {
  for (const name of ['SIGTERM', 'SIGKILL'] as const) {
    signal(target, name);
    const deadline = performance.now() + GRACE_MS;
    while (isAlive(target) && performance.now() < deadline) await sleep(POLL_MS);
  }
}

/** The processes started with one of these `NAME=value` entries, which marks them even after their parent has gone. */
export function markedProcesses(marks: readonly string[]): ProcessId[] {
  const wanted = new Set(marks);
  return environments()
    .filter(({ entries }) => entries.some((entry) => wanted.has(entry)))
    .flatMap(({ pid }) => identify(pid) ?? []);
}

function environments(): { pid: number; entries: string[] }[] {
  if (!HAS_PROC) {
    const lines = ps(['-xEww', '-o', 'pid=,command=']).split('\n');
    return lines.map((line) => ({ pid: Number.parseInt(line, 10), entries: line.split(' ') }));
  }
  const pids = readdirSync('/proc').map(Number).filter(Number.isInteger);
  return pids.map((pid) => ({
    pid,
    entries: orNothing(() => readFileSync(`/proc/${pid}/environ`, 'utf8'))?.split('\0') ?? [],
  }));
}

/** Nothing for a process that is gone, or a zombie. */
function factsOf(pid: number): ProcessFacts | undefined {
  if (!HAS_PROC) {
    const [state, parent, ...start] =
      orNothing(() => ps(['-o', 'state=,ppid=,lstart=', '-p', String(pid)]))?.split(/\s+/) ?? [];
    return state && !state.startsWith('Z') ? { parent: Number(parent), startTime: start.join('_') } : undefined;
  }
  const stat = orNothing(() => readFileSync(`/proc/${pid}/stat`, 'utf8'));
  // The command name, in brackets, may itself hold spaces and brackets.
  const fields = stat?.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (!fields || fields[0] === 'Z') return undefined;
  return { parent: Number(fields[1]), startTime: `${fields[19]}_${bootId()}` };
}

let knownBootId: string | undefined;

/** Linux counts a start time from the boot, so it repeats after a reboot. */
function bootId(): string {
  knownBootId ??= readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').slice(0, 8);
  return knownBootId;
}

const ps = (args: string[]): string =>
  execFileSync('/bin/ps', args, { encoding: 'utf8', env: { LC_ALL: 'C', TZ: 'UTC' }, maxBuffer: 2 ** 28 }).trim();

/** A process can end, or belong to someone else, between any two calls. */
function orNothing<Value>(look: () => Value): Value | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}
