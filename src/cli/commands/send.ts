// `mullion send`, and reading a message from an argument or from standard input.

import { randomUUID } from 'node:crypto';
import type { Link } from '../../link/link.ts';
import { carried } from '../../link/restart.ts';
import type { Params } from '../../server/contract.ts';
import type { Reply } from '../../session/message.ts';
import { logFailure } from '../../system/log.ts';
import { Refusal } from '../../system/refusal.ts';
import { type CliCommand, type GlobalArguments, SESSION, withSession } from '../command.ts';
import { EXIT_CODES, EXIT_CODES_HELP, printResult, printStderr } from '../print.ts';
import {
  describeStatus,
  findSession,
  type NamedSession,
  subscribeToSessions,
  TIMEOUT_OPTION,
  waitWith,
} from './wait.ts';

interface Arguments {
  session: string;
  text: string[];
  wait: boolean | undefined;
  timeout: number | undefined;
}

/** How a `send --wait` ended. */
interface WaitResult {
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
      .option('timeout', TIMEOUT_OPTION)
      .epilogue(EXIT_CODES_HELP),
  handler: async (args) => {
    if (args.timeout !== undefined && !args.wait) throw new Refusal('--timeout goes with --wait.');
    if (args.wait) return sendAndWait(args);
    const message = await readMessage(args.text.join(' '));
    await withSession(args, async (link, { info }) => {
      await link.call('send', { ...message, session: info.id });
      printResult(args, { session: info.id, id: message.id });
    });
  },
};

async function sendAndWait(args: GlobalArguments & Arguments): Promise<void> {
  // A command that has restarted itself has sent its message, and used up its input.
  const message = carried?.message ? { id: carried.message } : await readMessage(args.text.join(' '));
  await waitWith(args, async (link, waiting) => {
    const session = carried?.sessions?.[0] ?? (await findSession(link, args.session));
    if ('text' in message) await link.call('send', { ...message, session: session.id, needsOwnTurn: true });
    waiting.carry({ sessions: [session], message: message.id });

    const result = await waitForReply(link, session, message.id, waiting.timeout);
    printResult(args, { session: session.id, id: message.id, ...result }, result.reply ?? '');
    if (result.reason) printStderr(result.reason);
    process.exitCode = { ...EXIT_CODES, stopped: EXIT_CODES.failed, closed: EXIT_CODES.failed }[result.outcome];
  });
}

/** Waits for the reply to a message, or until a question or the timeout comes first. */
export async function waitForReply(
  link: Link,
  { id: session, name }: NamedSession,
  id: string,
  timeout: () => Promise<void>,
): Promise<WaitResult> {
  const { sessions, until } = await subscribeToSessions(link);
  // A gate blocks nothing, since it comes with the reply.
  const isBlocked = (): boolean => sessions.get(session)?.questions.some(({ kind }) => kind !== 'gate') ?? false;
  const reply = await Promise.race([fetchReply(link, session, id), until(isBlocked), timeout()]);

  const current = sessions.get(session);
  if (!reply && current && isBlocked()) return { outcome: 'waiting', reply: null, reason: describeStatus(current) };
  if (!reply) return { outcome: 'timedOut', reply: null, reason: `${name} has not replied yet. It goes on working.` };
  if (reply.outcome === 'failed') return { outcome: 'failed', reply: null, reason: `${name} failed: ${reply.text}` };
  if (reply.outcome !== 'finished')
    return { outcome: reply.outcome, reply: null, reason: `${name} was ${reply.outcome} before it had replied.` };
  const after = (await link.call('list', {})).find(({ info }) => info.id === session);
  return after?.status === 'waiting'
    ? { outcome: 'waiting', reply: reply.text, reason: describeStatus(after) }
    : { outcome: 'finished', reply: reply.text, reason: null };
}

/** The reply, even from a session that was closed just after the send, which the server refuses to wait on. */
async function fetchReply(link: Link, session: string, id: string): Promise<Reply> {
  try {
    return await link.call('reply', { session, id });
  } catch (error) {
    const open = await link.call('list', {}).catch(logFailure('debug', 'Could not tell whether a session is open.'));
    if (!open || open.some(({ info }) => info.id === session)) throw error;
    return { outcome: 'closed', text: '' };
  }
}

/** A limit that keeps an endless pipe from filling the memory. The server has a lower one of its own. */
const MAX_STDIN_MEGABYTES = 16;

/** The message that an argument stands for: its text, or for `-` standard input, which Claude takes literally. */
export async function readMessage(argument: string): Promise<Omit<Params<'send'>, 'session'>> {
  const literal = argument === '-';
  const text = literal ? await readStdin() : argument;
  if (text.trim() === '') throw new Refusal('The message is empty.');
  return { id: randomUUID(), text, literal };
}

async function readStdin(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_STDIN_MEGABYTES * 2 ** 20)
      throw new Refusal(`Standard input is over ${MAX_STDIN_MEGABYTES} MB. Save it to a file and name that instead.`);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
