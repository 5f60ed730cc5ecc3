// `mullion bridge` and `mullion askpass`: hidden commands, which ssh runs.
import { NoServer } from '../../link/errors.ts';
import { findLeftovers } from '../../link/leftovers.ts';
import { askThroughUi } from '../../link/ssh/askpass.ts';
import { CRASHED_EXIT_CODE, NO_SERVER_EXIT_CODE, runBridge } from '../../link/ssh/bridge.ts';
import { SESSION_VARIABLE } from '../../server/contract.ts';
import { REMOTE_DAEMON } from '../../system/daemons.ts';
import type { CliCommand } from '../command.ts';
import { refuseInsideSession } from '../command.ts';
import { EXIT_CODES } from '../print.ts';

export const bridgeCommand: CliCommand<{ start: boolean; daemon: boolean }> = {
  command: 'bridge',
  describe: false,
  builder: (yargs) =>
    yargs.option('start', { type: 'boolean', default: true }).option('daemon', { type: 'boolean', default: false }),
  handler: async ({ start, daemon }) => {
    refuseInsideSession('open a bridge');
    const env = daemon ? { ...process.env, [SESSION_VARIABLE]: REMOTE_DAEMON } : process.env;
    await runBridge(env, start).catch((error) => {
      if (!(error instanceof NoServer)) throw error;
      process.exitCode = findLeftovers(env).length > 0 ? CRASHED_EXIT_CODE : NO_SERVER_EXIT_CODE;
    });
  },
};

export const askpassCommand: CliCommand<{ prompt: string }> = {
  command: 'askpass <prompt>',
  describe: false,
  builder: (yargs) => yargs.positional('prompt', { type: 'string', demandOption: true }),
  handler: async ({ prompt }) => {
    const line = await askThroughUi(prompt, process.env);
    if (line === '') process.exitCode = EXIT_CODES.error;
    else process.stdout.write(line);
  },
};
