// Hidden commands, which ssh runs.
import { NoServer } from '../link/channel.ts';
import { askThroughUi } from '../link/ssh/askpass.ts';
import { NO_SERVER_EXIT_CODE, runBridge } from '../link/ssh/bridge.ts';
import type { CliCommand } from './client.ts';
import { EXIT_CODES } from './exit-codes.ts';
import { refuseInsideSession } from './inside-session.ts';

export const bridgeCommand: CliCommand<{ start: boolean }> = {
  command: 'bridge',
  describe: false,
  builder: (yargs) => yargs.option('start', { type: 'boolean', default: true }),
  handler: async ({ start }) => {
    refuseInsideSession('open a bridge');
    await runBridge(process.env, start).catch((error) => {
      if (!(error instanceof NoServer)) throw error;
      process.exitCode = NO_SERVER_EXIT_CODE;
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
