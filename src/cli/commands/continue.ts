// `mullion continue`, which picks up the work that a reboot or `kill-server` cut off.
import type { Result } from '../../server/contract.ts';
import { Refusal } from '../../system/refusal.ts';
import { type CliCommand, withLink } from '../command.ts';
import { EXIT_CODES, printResult, printWarning } from '../print.ts';

export const continueCommand: CliCommand<{ sessions: string[] | undefined; all: boolean | undefined }> = {
  command: 'continue [sessions..]',
  describe: 'Pick up work that a reboot cut off',
  builder: (yargs) =>
    yargs
      .positional('sessions', { type: 'string', array: true, describe: 'Names or ids' })
      .option('all', { type: 'boolean', describe: 'Every session that was cut off' }),
  async handler(args) {
    const { sessions = [], all = false } = args;
    if (all && sessions.length > 0) throw new Refusal('Name sessions or give --all, but not both.');
    if (!all && sessions.length === 0)
      throw new Refusal('Name the sessions to continue, or give --all. `mullion ls` shows which were cut off.');
    const results = await withLink(args, (link) => link.call('continue', { sessions: all ? 'all' : sessions }));
    printResult(args, results, results.length > 0 ? results.flatMap(describe).join('\n') : 'No session is cut off.');
    for (const result of results) {
      if (result.outcome !== 'refused') continue;
      printWarning(`${result.name} was not continued. ${result.reason}`);
      process.exitCode = EXIT_CODES.error;
    }
  },
};

function describe(result: Result<'continue'>[number]): string[] {
  switch (result.outcome) {
    case 'continued':
      return [`Continued ${result.name}: ${result.doing}`];
    case 'waiting':
      return [`${result.name} waits at a gate, which continuing never answers. Reply with mullion answer.`];
    case 'not-cut-off':
      return [`${result.name} is not cut off, so there is nothing to continue.`];
    case 'refused':
      return [];
  }
}
