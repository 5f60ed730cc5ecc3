// What `wait` and `send --wait` share.
import type { Link } from '../link/link.ts';
import type { Summary } from '../session/summary.ts';
import { Refusal } from '../system/refusal.ts';

/** The longest that a timer can run. */
const MAX_TIMEOUT_SECONDS = Math.floor(2 ** 31 / 1000);

export const TIMEOUT = {
  type: 'string',
  requiresArg: true,
  describe: 'Give up after this many seconds',
  coerce(text: string): number {
    const seconds = Number(text);
    if (text !== '' && seconds >= 0 && seconds <= MAX_TIMEOUT_SECONDS) return seconds;
    throw new Refusal(`--timeout expected a number of seconds from 0 to ${MAX_TIMEOUT_SECONDS}, found "${text}".`);
  },
} as const;

/** Never settles without a limit, and never keeps the command running. */
export function afterSeconds(seconds: number | undefined): Promise<void> {
  return new Promise((resolve) => {
    if (seconds !== undefined) setTimeout(resolve, seconds * 1000).unref();
  });
}

export interface Following {
  /** The open sessions by id, kept current. */
  readonly sessions: ReadonlyMap<string, Summary>;
  until(condition: () => boolean): Promise<void>;
}

export async function followSessions(link: Link): Promise<Following> {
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

/** Why a session that is not idle has come to a halt. */
export function haltText({ info, status, failure, questions }: Summary): string {
  if (status === 'waiting')
    return `${info.name} ${questions[0]?.summary}\nRead it with mullion show, and reply with mullion answer.`;
  return status === 'failed' ? `${info.name} failed: ${failure}` : `${info.name} is still working.`;
}
