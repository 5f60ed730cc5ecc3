// `mullion stop` and `mullion close`.
import { type CliCommand, SESSION, withSession } from '../command.ts';
import { printResult } from '../print.ts';

export const stopCommand: CliCommand<{ session: string }> = {
  command: 'stop <session>',
  describe: 'Interrupt a session, as Esc does',
  builder: (yargs) => yargs.positional('session', SESSION),
  handler: (args) =>
    withSession(args, async (link, { info }) => {
      await link.call('interrupt', { session: info.id });
      printResult(args, { session: info.id });
    }),
};

export const closeCommand: CliCommand<{ session: string }> = {
  command: 'close <session>',
  describe: 'Close a session and end its work',
  builder: (yargs) => yargs.positional('session', SESSION),
  handler: (args) =>
    withSession(args, async (link, { info }) => {
      const { notes } = await link.call('close', { session: info.id });
      printResult(args, { session: info.id, notes }, notes.join('\n'));
    }),
};
