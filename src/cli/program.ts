import yargs from 'yargs';
import { currentFolder } from '../link/socket.ts';
import { Refusal } from '../system/refusal.ts';
import { VERSION } from '../system/version.ts';
import { answerCommand } from './answer.ts';
import { complete } from './completion.ts';
import { demoCommand } from './demo.ts';
import { doctorCommand } from './doctor/command.ts';
import { closeCommand, stopCommand } from './end.ts';
import { killServerCommand } from './kill-server.ts';
import { listCommand } from './list.ts';
import { newCommand } from './new.ts';
import { attachCommand, openCommand } from './open.ts';
import { sendCommand } from './send.ts';
import { showCommand } from './show.ts';
import { askpassCommand, bridgeCommand } from './ssh.ts';
import { threadCommand } from './thread.ts';
import { waitCommand } from './wait.ts';
import { shield, unshield } from './words.ts';

const HELP_WIDTH = 100;

export async function runProgram(argv: readonly string[]): Promise<void> {
  const { forYargs, afterDashes } = shield(argv);
  await yargs(forYargs, currentFolder(process.env))
    .scriptName('mullion')
    .locale('en')
    .parserConfiguration({ 'parse-numbers': false, 'parse-positional-numbers': false, 'dot-notation': false })
    .middleware(unshield, true)
    .option('host', { type: 'string', requiresArg: true, describe: 'Use the server on this SSH destination' })
    .option('json', { type: 'boolean', describe: 'Print JSON' })
    .command(openCommand)
    .command(attachCommand)
    .command(newCommand(afterDashes))
    .command(sendCommand)
    .command(waitCommand)
    .command(answerCommand)
    .command(threadCommand)
    .command(listCommand)
    .command(showCommand)
    .command(stopCommand)
    .command(closeCommand)
    .command(killServerCommand)
    .command(demoCommand)
    .command(doctorCommand)
    .command(bridgeCommand)
    .command(askpassCommand)
    .completion('completion', 'Print a completion script for bash or zsh', complete)
    .strict()
    .version(VERSION)
    .alias('help', 'h')
    .wrap(Math.min(HELP_WIDTH, process.stdout.columns || HELP_WIDTH))
    .exitProcess(false)
    .fail((mistake, error) => {
      throw mistake
        ? new Refusal(`${mistake}\nSee mullion --help. Text that looks like an option goes after --.`)
        : error;
    })
    .parseAsync();
}
