// `mullion wait`, and the waiting that `mullion send --wait` shares with it.

import type { Link } from '../../link/link.ts';
import type { Status, Summary } from '../../session/summary.ts';
import { Refusal } from '../../system/refusal.ts';
import { type CliCommand, withLink } from '../command.ts';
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
    withLink(args, async (link) => {
      const named = await Promise.all(args.sessions.map((name) => link.call('find', { name })));
      const { sessions, until } = await subscribeToSessions(link);
      const noneWorks = (): boolean => named.every(({ info }) => sessions.get(info.id)?.status !== 'working');
      await Promise.race([until(noneWorks), afterSeconds(args.timeout)]);

      const open = named.flatMap(({ info }) => sessions.get(info.id) ?? []);
      const closed = named.filter(({ info }) => !sessions.has(info.id));
      printResult(args, open.map(sessionJson));
      for (const summary of open) if (summary.status !== 'idle') printStderr(describeStatus(summary));
      for (const { info } of closed) printStderr(`${info.name} was closed.`);
      process.exitCode = Math.max(
        ...open.map(({ status }) => STATUS_EXIT_CODES[status]),
        ...closed.map(() => EXIT_CODES.failed),
      );
    }),
};

/** A timer that does not keep the command running. Without a limit it never resolves. */
export function afterSeconds(seconds: number | undefined): Promise<void> {
  return new Promise((resolve) => {
    if (seconds !== undefined) setTimeout(resolve, seconds * 1000).unref();
  });
}

interface Subscription {
  /** The open sessions by id, kept current. */
  readonly sessions: ReadonlyMap<string, Summary>;
  /** Resolves once the condition holds, and rejects if the link is lost first. */
  until(condition: () => boolean): Promise<void>;
}

export async function subscribeToSessions(link: Link): Promise<Subscription> {
  const sessions = new Map<string, Summary>();
  let isEnding = false;
  link.onUpdate(({ summaries, ending = false }) => {
    // Sessions go idle as their server ends, which is not the same as finishing.
    isEnding ||= ending;
    if (isEnding) return;
    for (const [id, patch] of Object.entries(summaries)) {
      if (patch === null) sessions.delete(id);
      else sessions.set(id, { ...sessions.get(id), ...patch } as Summary);
    }
  });
  for (const summary of await link.call('subscribe', {})) sessions.set(summary.info.id, summary);

  const until = (condition: () => boolean): Promise<void> =>
    new Promise((resolve, reject) => {
      if (condition()) resolve();
      link.onUpdate(() => condition() && resolve());
      link.onStatus((status) => reject(new Refusal(status.state === 'down' ? status.reason : 'The server was ended.')));
    });
  return { sessions, until };
}

/** Says why a session is not idle. */
export function describeStatus({ info, status, failure, questions }: Summary): string {
  if (status === 'waiting')
    return `${info.name} ${questions[0]?.summary}\nRead it with mullion show, and reply with mullion answer.`;
  return status === 'failed' ? `${info.name} failed: ${failure}` : `${info.name} is still working.`;
}
