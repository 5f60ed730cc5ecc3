// `mullion thread`.
import type { Summary } from '../../session/summary.ts';
import { asksFirst, isThread, threadIdOf } from '../../thread/membership.ts';
import { type CliCommand, SESSION, withSession } from '../command.ts';
import { printResult } from '../print.ts';

interface Arguments {
  readonly session: string;
  readonly ask: boolean | undefined;
  readonly add: readonly string[] | undefined;
  readonly remove: readonly string[] | undefined;
  readonly end: boolean | undefined;
}

/** An option that takes one session each time it is given, so that it never swallows the thread's own name. */
const SESSIONS = { type: 'string', array: true, nargs: 1 } as const;

export const threadCommand: CliCommand<Arguments> = {
  command: 'thread <session>',
  describe: 'Make a session a thread, which hands work to its sub-threads',
  builder: (yargs) =>
    yargs
      .positional('session', SESSION)
      .option('ask', {
        type: 'boolean',
        describe: 'Ask before each send, as a new thread does; --no-ask sends at once',
      })
      .option('add', { ...SESSIONS, describe: 'Make this session a sub-thread' })
      .option('remove', { ...SESSIONS, describe: 'Make this sub-thread an ordinary session' })
      .option('end', { type: 'boolean', describe: 'Stop being a thread', conflicts: ['ask', 'add', 'remove'] }),
  handler: (args) =>
    withSession(args, async (link, { info: { id: session } }) => {
      const { add, remove } = args;
      const thread = await (args.end
        ? link.call('endThread', { session })
        : link.call('setThread', { session, ask: args.ask, add, remove }));
      const subThreads = (await link.call('list', {})).filter(({ info }) => threadIdOf(info) === session);
      const { name } = thread.info;
      const ask = isThread(thread.info) ? asksFirst(thread.info) : null;
      const result = { id: session, name, ask, subThreads: subThreads.map(({ info }) => info.id) };
      printResult(args, result, describe(thread, subThreads));
    }),
};

function describe({ info }: Summary, subThreads: readonly Summary[]): string {
  if (!isThread(info)) return `${info.name} is no longer a thread.`;
  const mode = asksFirst(info) ? 'asks before sending' : 'sends without asking';
  const names = subThreads.map((subThread) => subThread.info.name).join(', ');
  return `${info.name} is a thread that ${mode}. Sub-threads: ${names || 'none yet'}.`;
}
