// `mullion restart-server`, which replaces the server while its sessions go on.
import { LOCAL_HOST } from '../../link/link.ts';
import { restartServer } from '../../link/local.ts';
import { SESSION_VARIABLE } from '../../server/contract.ts';
import { Refusal } from '../../system/refusal.ts';
import { type CliCommand, runOnHost } from '../command.ts';
import { printResult } from '../print.ts';

export const restartServerCommand: CliCommand = {
  command: 'restart-server',
  describe: 'Replace the server. All work goes on',
  handler: async (args) => {
    // A daemon counts too, which only this machine can tell.
    if (process.env[SESSION_VARIABLE])
      throw new Refusal('Can’t replace the server from inside a Mullion session or its daemons. Use another terminal.');
    const { host = LOCAL_HOST } = args;
    const { version, pid }: { version: string; pid: number } =
      host === LOCAL_HOST
        ? await restartServer(process.env)
        : JSON.parse(await runOnHost(host, 'restart-server --json'));
    printResult(args, { version, pid }, `The server is now Mullion ${version}, process ${pid}.`);
  },
};
