// The machine's processes: from /proc on Linux, and from `ps` on a Mac.

import { execFile, execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { logFailure } from './log.ts';
import type { Environment } from './paths.ts';

/** A pid with its start time, so that it can't be mistaken for a later process that took the same number. */
export interface ProcessId {
  readonly pid: number;
  readonly startTime: string;
}

export interface ProcessInfo extends ProcessId {
  readonly parent: number;
  /** Its Unix session, or on a Mac, whose `ps` shows none, its process group. `setsid` starts a new one of each. */
  readonly group: number;
  readonly isSessionLeader: boolean;
  /** In ms since the epoch, to within a second. */
  startedAt(): number;
  program(): string;
  /** The `NAME=value` entries that it was started with. A Mac hides those of its system programs. */
  environment(): readonly string[];
}

/** The living processes, without zombies. */
export interface ProcessTable {
  get(pid: number): ProcessInfo | undefined;
  all(): ProcessInfo[];
}

/** A folder of stand-ins for a Mac's `ps` and `caffeinate`, with which tests run that platform's code on Linux. */
const MAC_PROGRAMS = process.env.MULLION_TEST_MAC;
export const IS_MAC = process.platform === 'darwin' || MAC_PROGRAMS !== undefined;
export const macProgram = (path: string): string => (MAC_PROGRAMS ? join(MAC_PROGRAMS, basename(path)) : path);

const HAS_PROC = process.platform === 'linux' && !IS_MAC;
const GRACE_MS = 3000;
const POLL_MS = 15;

export async function processTable(): Promise<ProcessTable> {
  if (HAS_PROC) return procTable();
  return psTable((await promisify(execFile)(PS, PS_ALL, PS_OPTIONS)).stdout);
}

/** The blocking form, for a command. It would hold up all of a server's sessions. */
export const processTableSync = (): ProcessTable =>
  HAS_PROC ? procTable() : psTable(execFileSync(PS, PS_ALL, PS_OPTIONS));

export function identify(pid: number): ProcessId | undefined {
  const info = infoOf(pid);
  return info && { pid, startTime: info.startTime };
}

export const isAlive = ({ pid, startTime }: ProcessId): boolean => infoOf(pid)?.startTime === startTime;

export const descendsFrom = (pid: number, ancestor: number): boolean =>
  ancestry({ get: infoOf }, pid).some(({ parent }) => parent === ancestor);

/** A process, its parent, and so on up. */
export function ancestry(table: Pick<ProcessTable, 'get'>, pid: number): ProcessInfo[] {
  const seen = new Map<number, ProcessInfo>();
  // An id that is reused while the table is read could close a loop.
  for (let next = table.get(pid); next && !seen.has(next.pid); next = table.get(next.parent)) seen.set(next.pid, next);
  return [...seen.values()];
}

export const variableOf = (info: ProcessInfo, name: string): string | undefined =>
  info
    .environment()
    .findLast((entry) => entry.startsWith(`${name}=`))
    ?.slice(name.length + 1);

/** The variables that a process was started with, or none if it has gone. */
export function environmentOf({ pid, startTime }: ProcessId): Environment {
  const info = infoOf(pid);
  const entries = info?.startTime === startTime ? info.environment() : [];
  return Object.fromEntries(entries.map((entry) => entry.split(/=(.*)/s, 2)));
}

/** The processes started with one of these `NAME=value` entries, which marks them even after their parent has gone. */
export const markedProcesses = (marks: readonly string[]): ProcessId[] =>
  processTableSync()
    .all()
    .filter((info) => info.environment().some((entry) => marks.includes(entry)));

export function signal(target: ProcessId, name: NodeJS.Signals): void {
  if (isAlive(target)) unlessGone(() => process.kill(target.pid, name));
}

/** Ends a process, and then its descendants, which are listed first because nothing ties them to it afterwards. */
export async function terminate(target: ProcessId): Promise<void> {
  if (!exists(target.pid)) return;
  const table = await processTable().catch(logFailure('warn', `The descendants of ${target.pid} were not listed`));
  if (!isAlive(target)) return;
  const isDescendant = ({ pid }: ProcessId): boolean => {
    const line = table ? ancestry(table, pid) : [];
    const depth = line.findIndex((each) => each.pid === target.pid);
    return depth > 0 && !line.slice(0, depth).some((each) => each.pid === process.pid);
  };
  const descendants = table?.all().filter(isDescendant) ?? [];
  await terminateEach([target]);
  await terminateEach(descendants);
}

/** Asks these processes to end, and kills those that have not after a grace period. */
export async function terminateEach(targets: readonly ProcessId[]): Promise<void> {
  for (const name of ['SIGTERM', 'SIGKILL'] as const) {
    for (const target of targets) signal(target, name);
    const deadline = performance.now() + GRACE_MS;
    while (targets.some(isAlive) && performance.now() < deadline) await sleep(POLL_MS);
  }
}

const infoOf = (pid: number): ProcessInfo | undefined => (HAS_PROC ? readProc(pid) : readPs(pid));

function exists(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Linux's unit for a start time, whatever the kernel's own tick. */
const TICK_MS = 10;

/** Reads each process when it is first asked for. */
function procTable(): ProcessTable {
  const read = new Map<number, ProcessInfo | undefined>();
  const get = (pid: number): ProcessInfo | undefined => {
    if (!read.has(pid)) read.set(pid, readProc(pid));
    return read.get(pid);
  };
  return { get, all: () => readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) && get(Number(name))) || []) };
}

function readProc(pid: number): ProcessInfo | undefined {
  const read = (file: string): string => unlessGone(() => readFileSync(`/proc/${pid}/${file}`, 'utf8')) ?? '';
  const stat = read('stat');
  // The command name, in brackets, may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (!stat || fields[0] === 'Z') return undefined;
  const [group, ticks] = [Number(fields[3]), Number(fields[19])];
  let environment: string[] | undefined;
  return {
    pid,
    startTime: `${ticks}_${bootId()}`,
    parent: Number(fields[1]),
    group,
    isSessionLeader: group === pid,
    startedAt: () => Date.now() - uptime() * 1000 + ticks * TICK_MS,
    program: () => programIn(read('cmdline')),
    environment: () => (environment ??= read('environ').split('\0')),
  };
}

let knownBootId: string | undefined;

/** Identifies this boot. Linux counts a start time from the boot, so the time alone repeats after a reboot. */
export function bootId(): string {
  knownBootId ??= readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').slice(0, 8);
  return knownBootId;
}

const PS = macProgram('/bin/ps');
const PS_COLUMNS = ['-ww', '-o', 'pid=,ppid=,pgid=,stat=,lstart=,command='];
const PS_ALL = ['-A', '-E', ...PS_COLUMNS];
const PS_OPTIONS = { encoding: 'utf8', env: { LC_ALL: 'C', TZ: 'UTC' }, maxBuffer: 2 ** 28 } as const;
const PS_LINE = /^ *(\d+) +(\d+) +(\d+) +(\S+) +(\w{3} \w{3} +\d+ [\d:]{8} \d{4}) *(.*)$/gm;
/** Too short for an id to be freed and given out again. */
const PS_CACHE_MS = 2000;

/** What `ps` last said of each process, since a call for one blocks the event loop. */
const psCache = new Map<number, { readonly info: ProcessInfo; readonly at: number }>();

function readPs(pid: number): ProcessInfo | undefined {
  if (!exists(pid)) return undefined;
  const cached = psCache.get(pid);
  if (cached && Date.now() - cached.at < PS_CACHE_MS) return cached.info;
  return parsePs(unlessGone(() => execFileSync(PS, [...PS_COLUMNS, '-p', String(pid)], PS_OPTIONS)) ?? '')[0];
}

function psTable(output: string): ProcessTable {
  psCache.clear();
  const byPid = new Map(parsePs(output).map((info) => [info.pid, info]));
  return { get: (pid) => byPid.get(pid), all: () => [...byPid.values()] };
}

function parsePs(output: string): ProcessInfo[] {
  return [...output.matchAll(PS_LINE)].flatMap(([, pid, parent, group, state = '', start = '', command = '']) => {
    if (state.startsWith('Z')) return [];
    let words: string[] | undefined;
    const info: ProcessInfo = {
      pid: Number(pid),
      startTime: start.replace(/ +/g, '_'),
      parent: Number(parent),
      group: Number(group),
      isSessionLeader: state.includes('s'),
      startedAt: () => Date.parse(`${start} UTC`),
      program: () => programIn(command),
      // `ps` prints it after the arguments, with nothing between.
      environment: () => (words ??= command.split(' ')),
    };
    psCache.set(info.pid, { info, at: Date.now() });
    return [info];
  });
}

/** The first word alone, since the rest may hold a secret. */
const programIn = (command: string): string => basename(command.split(/[\0 :=]/, 1)[0] ?? '');

/** The result, or nothing: a process can end, or belong to someone else, between any two calls. */
function unlessGone<Value>(action: () => Value): Value | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
