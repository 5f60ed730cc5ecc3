// `mullion wait`, and the waiting that `mullion send --wait` shares with it.

import { TooOld } from '../../link/errors.ts';
import type { Link } from '../../link/link.ts';
import { type Carried, canRestart, carried, restart } from '../../link/restart.ts';
import type { Status, Summary } from '../../session/summary.ts';
import { logFailure } from '../../system/log.ts';
import { Refusal } from '../../system/refusal.ts';
import { type CliCommand, type GlobalArguments, withWaitingLink } from '../command.ts';
import { EXIT_CODES, EXIT_CODES_HELP, printResult, printStderr } from '../print.ts';
import { sessionJson } from './ls.ts';

/** The exit code for each status. Of several sessions, the highest wins. */
const STATUS_EXIT_CODES: Readonly<Record<Status, number>> = {
  idle: EXIT_CODES.finished,
  failed: EXIT_CODES.failed,
  waiting: EXIT_CODES.waiting,
  working: EXIT_CODES.timedOut,
};

/** The longest that a timer can run. */
const MAX_TIMEOUT_SECONDS = Math.floor(2 ** 31 / 1000);

export const TIMEOUT_OPTION = {
  type: 'string',
  requiresArg: true,
  describe: 'Give up after this many seconds',
  coerce(text: string): number {
    const seconds = Number(text);
    if (text !== '' && seconds >= 0 && seconds <= MAX_TIMEOUT_SECONDS) return seconds;
    throw new Refusal(`--timeout expected a number of seconds from 0 to ${MAX_TIMEOUT_SECONDS}, found "${text}".`);
  },
} as const;

export const waitCommand: CliCommand<{ sessions: string[]; timeout: number | undefined }> = {
  command: 'wait <sessions..>',
  describe: 'Wait until none of these is working',
  builder: (yargs) =>
    yargs
      .positional('sessions', { type: 'string', array: true, demandOption: true, describe: 'Names or ids' })
      .option('timeout', TIMEOUT_OPTION)
      .epilogue(EXIT_CODES_HELP),
  handler: (args) =>
    waitWith(args, async (link, waiting) => {
      const named = carried?.sessions ?? (await Promise.all(args.sessions.map((name) => findSession(link, name))));
      waiting.carry({ sessions: named });
      const { sessions, until } = await subscribeToSessions(link);
      const noneWorks = (): boolean => named.every(({ id }) => sessions.get(id)?.status !== 'working');
      await Promise.race([until(noneWorks), waiting.timeout()]);

      const open = named.flatMap(({ id }) => sessions.get(id) ?? []);
      const closed = named.filter(({ id }) => !sessions.has(id));
      printResult(args, open.map(sessionJson));
      for (const summary of open) if (summary.status !== 'idle') printStderr(describeStatus(summary));
      for (const { name } of closed) printStderr(`${name} was closed.`);
      process.exitCode = Math.max(
        ...open.map(({ status }) => STATUS_EXIT_CODES[status]),
        ...closed.map(() => EXIT_CODES.failed),
      );
    }),
};

export interface NamedSession {
  readonly id: string;
  readonly name: string;
}

export async function findSession(link: Link, nameOrId: string): Promise<NamedSession> {
  const { id, name } = (await link.call('find', { name: nameOrId })).info;
  return { id, name };
}

export interface Waiting {
  /** Notes what the command would have to know after a restart. */
  carry(more: Carried): void;
  /** Resolves when `--timeout` runs out, and never without one. It does not keep the command running. */
  timeout(): Promise<void>;
}

/** Runs a command that waits. If an upgrade leaves it too old for the server, the newer program waits in its place. */
export async function waitWith(
  args: GlobalArguments & { readonly timeout: number | undefined },
  run: (link: Link, waiting: Waiting) => Promise<void>,
): Promise<void> {
  let carry = carried;
  const waiting: Waiting = {
    carry(more) {
      carry = { ...carry, ...more };
    },
    timeout() {
      if (args.timeout === undefined) return new Promise(() => {});
      const deadline = carry?.deadline ?? Date.now() + args.timeout * 1000;
      waiting.carry({ deadline });
      return new Promise((resolve) => setTimeout(resolve, Math.max(0, deadline - Date.now())).unref());
    },
  };
  try {
    await withWaitingLink(args, (link, lost) => Promise.race([run(link, waiting), lost]));
  } catch (error) {
    if (error instanceof TooOld && carry && canRestart()) restart(process.argv.slice(2), carry);
    throw error;
  }
}

interface Subscription {
  /** The open sessions by id, kept current. */
  readonly sessions: ReadonlyMap<string, Summary>;
  /** Resolves once the condition holds. */
  until(condition: () => boolean): Promise<void>;
}

export async function subscribeToSessions(link: Link): Promise<Subscription> {
  const sessions = new Map<string, Summary>();
  const checks: (() => void)[] = [];
  let isEnding = false;
  link.onUpdate(({ summaries, ending = false }) => {
    // Sessions go idle as their server ends, which is not the same as finishing.
    isEnding ||= ending;
    if (isEnding) return;
    for (const [id, patch] of Object.entries(summaries)) {
      if (patch === null) sessions.delete(id);
      else sessions.set(id, { ...sessions.get(id), ...patch } as Summary);
    }
    for (const check of checks) check();
  });
  const subscribe = async (): Promise<void> => {
    const summaries = await link.call('subscribe', {});
    sessions.clear();
    for (const summary of summaries) sessions.set(summary.info.id, summary);
    for (const check of checks) check();
  };
  await subscribe();
  link.onStatus(({ state }) => state === 'up' && subscribe().catch(logFailure('debug', 'Could not subscribe again.')));

  const until = (condition: () => boolean): Promise<void> =>
    new Promise((resolve) => {
      if (condition()) resolve();
      checks.push(() => condition() && resolve());
    });
  return { sessions, until };
}

/** Says why a session is not idle. */
export function describeStatus({ info, status, failure, questions }: Summary): string {
  if (status === 'waiting')
    return `${info.name} ${questions[0]?.summary}\nRead it with mullion show, and reply with mullion answer.`;
  return status === 'failed' ? `${info.name} failed: ${failure}` : `${info.name} is still working.`;
}
