import type { Link } from '../link/link.ts';
import type { Reply } from '../session/message.ts';
import type { Summary } from '../session/summary.ts';
import { Refusal } from '../system/refusal.ts';
import { type CliCommand, SESSION, withSession } from './client.ts';
import { messageFrom } from './message.ts';
import { EXIT_CODES, EXIT_CODES_HELP, printResult, tell } from './print.ts';
import { afterSeconds, followSessions, haltText, TIMEOUT } from './waiting.ts';

interface Arguments {
  session: string;
  text: string[];
  wait: boolean | undefined;
  timeout: number | undefined;
}

interface Ending {
  readonly outcome: Reply['outcome'] | 'waiting' | 'timedOut';
  readonly reply: string | null;
  /** Why it is not simply finished. */
  readonly reason: string | null;
}

export const sendCommand: CliCommand<Arguments> = {
  command: 'send <session> <text..>',
  describe: 'Send a message',
  builder: (yargs) =>
    yargs
      .positional('session', SESSION)
      .positional('text', {
        type: 'string',
        array: true,
        demandOption: true,
        describe: 'Or - to read plain text from stdin, in which @ and / mean nothing',
      })
      .option('wait', { type: 'boolean', describe: 'Print the reply to this message' })
      .option('timeout', TIMEOUT)
      .epilogue(EXIT_CODES_HELP),
  handler: async (args) => {
    if (args.timeout !== undefined && !args.wait) throw new Refusal('--timeout goes with --wait.');
    const message = await messageFrom(args.text.join(' '));
    await withSession(args, async (link, summary) => {
      const sent = { session: summary.info.id, id: message.id };
      await link.call('send', { ...message, ...sent, needsOwnTurn: args.wait });
      if (!args.wait) return printResult(args, sent);

      const ending = await awaitEnding(link, summary, message.id, args.timeout);
      printResult(args, { ...sent, ...ending }, ending.reply ?? '');
      if (ending.reason) tell(ending.reason);
      process.exitCode = { ...EXIT_CODES, stopped: EXIT_CODES.failed, closed: EXIT_CODES.failed }[ending.outcome];
    });
  },
};

export async function awaitEnding(
  link: Link,
  summary: Summary,
  id: string,
  timeout: number | undefined,
): Promise<Ending> {
  const { id: session, name } = summary.info;
  const { sessions, until } = await followSessions(link);
  const current = (): Summary => sessions.get(session) ?? summary;
  // A gate holds nothing up: it comes with the reply.
  const isHeldUp = (): boolean => current().questions.some(({ kind }) => kind !== 'gate');
  const reply = await Promise.race([replyTo(link, session, id), until(isHeldUp), afterSeconds(timeout)]);

  if (!reply && isHeldUp()) return { outcome: 'waiting', reply: null, reason: haltText(current()) };
  if (!reply) return { outcome: 'timedOut', reply: null, reason: `${name} has not replied yet. It goes on working.` };
  if (reply.outcome === 'failed') return { outcome: 'failed', reply: null, reason: `${name} failed: ${reply.text}` };
  if (reply.outcome !== 'finished')
    return { outcome: reply.outcome, reply: null, reason: `${name} was ${reply.outcome} before it had replied.` };
  const after = await findOpen(link, session);
  return after?.status === 'waiting'
    ? { outcome: 'waiting', reply: reply.text, reason: haltText(after) }
    : { outcome: 'finished', reply: reply.text, reason: null };
}

/** The server refuses to wait on a session that was closed just after the message was sent. */
async function replyTo(link: Link, session: string, id: string): Promise<Reply> {
  try {
    return await link.call('reply', { session, id });
  } catch (error) {
    if (await findOpen(link, session).catch(() => true)) throw error;
    return { outcome: 'closed', text: '' };
  }
}

const findOpen = async (link: Link, session: string): Promise<Summary | undefined> =>
  (await link.call('list', {})).find(({ info }) => info.id === session);
