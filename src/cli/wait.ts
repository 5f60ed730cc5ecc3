import type { Status } from '../session/summary.ts';
import { type CliCommand, withLink } from './client.ts';
import { sessionJson } from './list.ts';
import { EXIT_CODES, EXIT_CODES_HELP, printResult, tell } from './print.ts';
import { afterSeconds, followSessions, haltText, TIMEOUT } from './waiting.ts';

/** Of several sessions, the highest code wins. */
const CODES: Readonly<Record<Status, number>> = {
  idle: EXIT_CODES.finished,
  failed: EXIT_CODES.failed,
  waiting: EXIT_CODES.waiting,
  working: EXIT_CODES.timedOut,
};

export const waitCommand: CliCommand<{ sessions: string[]; timeout: number | undefined }> = {
  command: 'wait <sessions..>',
  describe: 'Wait until none of these is working',
  builder: (yargs) =>
    yargs
      .positional('sessions', { type: 'string', array: true, demandOption: true, describe: 'Names or ids' })
      .option('timeout', TIMEOUT)
      .epilogue(EXIT_CODES_HELP),
  handler: (args) =>
    withLink(args, async (link) => {
      const named = await Promise.all(args.sessions.map((name) => link.call('find', { name })));
      const { sessions, until } = await followSessions(link);
      const noneWorks = (): boolean => named.every(({ info }) => sessions.get(info.id)?.status !== 'working');
      await Promise.race([until(noneWorks), afterSeconds(args.timeout)]);

      const open = named.flatMap(({ info }) => sessions.get(info.id) ?? []);
      const closed = named.filter(({ info }) => !sessions.has(info.id));
      printResult(args, open.map(sessionJson));
      for (const summary of open) if (summary.status !== 'idle') tell(haltText(summary));
      for (const { info } of closed) tell(`${info.name} was closed.`);
      process.exitCode = Math.max(...open.map(({ status }) => CODES[status]), ...closed.map(() => EXIT_CODES.failed));
    }),
};
