import { execaSync } from 'execa';

/** Every living process, as `{ pid, parent, started, command }`. */
function listProcesses() {
  const { stdout } = execaSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,stat=,lstart=,args='], { env: { LC_ALL: 'C' } });
  return stdout.split('\n').flatMap((line) => {
    const [, pid, parent, state, started, command] = line.match(/^\s*(\d+)\s+(\d+)\s+(\S+)\s+(.{24})\s*(.*)$/);
    return state.startsWith('Z') ? [] : [{ pid: Number(pid), parent: Number(parent), started, command }];
  });
}

/** The living processes among `pids`, and all that descend from them. */
export function familyOf(pids) {
  const all = listProcesses();
  const family = new Set(all.filter(({ pid }) => pids.includes(pid)));
  for (const member of family) for (const other of all) if (other.parent === member.pid) family.add(other);
  return [...family];
}

/** Those of an earlier `familyOf` that still run. The start time tells a process from a later one with its id. */
export function survivorsOf(family) {
  return listProcesses().filter((now) => family.some(({ pid, started }) => pid === now.pid && started === now.started));
}

export const isAlive = (pid) => listProcesses().some((candidate) => candidate.pid === pid);

export function kill(pid, signal = 'SIGKILL') {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

/** Options that let root run a program as another user. */
export const NOBODY = { uid: 65534, gid: 65534 };
