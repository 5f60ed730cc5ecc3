// `mullion demo`. The demo itself is in src/demo.
import { Refusal } from '../../system/refusal.ts';
import type { CliCommand } from '../command.ts';
import { refuseInsideSession } from '../command.ts';

export const demoCommand: CliCommand = {
  command: 'demo [command..]',
  describe: 'Take a tour with a scripted model: no account, no network',
  builder: (yargs) =>
    yargs
      .strict(false)
      .positional('command', { describe: 'Any other command, to run in the demo; or "end"' })
      .example('$0 demo', 'Start the demo, or come back to it')
      .example('$0 demo ls', 'List its sessions')
      .example('$0 demo end', 'End it and remove its files'),
  async handler({ host }) {
    refuseInsideSession('run the demo');
    if (host) throw new Refusal('The demo runs on this machine only. Leave out --host.');
    // The words as they were typed, because the command that they name parses them itself.
    const words = process.argv.slice(2);
    const [{ runDemo }, { runProgram }] = await Promise.all([import('../../demo/run.ts'), import('../program.ts')]);
    await runDemo(words.slice(words.indexOf('demo') + 1), runProgram);
  },
};
