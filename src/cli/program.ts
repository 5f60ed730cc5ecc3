import yargs from 'yargs';
import { Refusal } from '../system/refusal.ts';
import { VERSION } from '../system/version.ts';
import { answerCommand } from './answer.ts';
import { complete } from './completion.ts';
import { demoCommand } from './demo.ts';
import { doctorCommand } from './doctor/command.ts';
import { closeCommand, stopCommand } from './end.ts';
import { shield, unshield } from './escape-arguments.ts';
import { handoffCommand } from './handoff.ts';
import { killServerCommand } from './kill-server.ts';
import { listCommand } from './list.ts';
import { newCommand } from './new.ts';
import { attachCommand, openCommand } from './open.ts';
import { runsCommand } from './runs.ts';
import { sendCommand } from './send.ts';
import { showCommand } from './show.ts';
import { askpassCommand, bridgeCommand } from './ssh.ts';
import { threadCommand } from './thread.ts';
import { waitCommand } from './wait.ts';

declare module 'yargs' {
  // Missing from the published types.
  interface Argv<T> {
    usageConfiguration(configuration: { 'hide-types': boolean }): Argv<T>;
    updateStrings(strings: Record<string, string | { one: string; other: string }>): Argv<T>;
  }
}

const HELP_WIDTH = 100;
const TOO_FEW = 'An argument is missing: the command got %s, and needs %s.';
const PLAINER_WORDS = {
  'Not enough arguments following: %s': '--%s needs a value.',
  'Not enough non-option arguments: got %s, need at least %s': {
    one: TOO_FEW,
    other: TOO_FEW,
  },
  'Positionals:': 'Arguments:',
};

export async function runProgram(argv: readonly string[]): Promise<void> {
  const { forYargs, afterDashes } = shield(argv[0] === 'help' ? [...argv.slice(1), '--help'] : argv);
  await yargs(forYargs)
    .scriptName('mullion')
    .locale('en')
    .updateStrings(PLAINER_WORDS)
    .usageConfiguration({ 'hide-types': true })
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
    .command(runsCommand)
    .command(stopCommand)
    .command(closeCommand)
    .command(killServerCommand)
    .command(demoCommand)
    .command(doctorCommand)
    .command(handoffCommand)
    .command(bridgeCommand)
    .command(askpassCommand)
    .completion('completion', 'Print a completion script for bash or zsh', complete)
    .strict()
    .check(checkValues)
    .version(VERSION)
    .alias('help', 'h')
    .alias('version', 'v')
    .wrap(Math.min(HELP_WIDTH, process.stdout.columns || HELP_WIDTH))
    .fail((mistake, error) => {
      throw mistake ? new Refusal(`${mistake.trimEnd()}\n${hintFor(mistake)}`) : error;
    })
    .parseAsync();
}

const hintFor = (mistake: string): string =>
  `See mullion --help.${mistake.startsWith('Unknown argument') ? ' Text that looks like an option goes after --.' : ''}`;

/** An empty value is usually a script's unset variable, and `--host ""` must not mean this machine. */
function checkValues(args: Record<string, unknown>, declared: Record<string, unknown>): true {
  const { string: texts, array: lists } = declared as Record<'string' | 'array', string[]>;
  for (const name of texts.filter((each) => !lists.includes(each))) {
    if (Array.isArray(args[name])) throw new Refusal(`The ${name} is given more than once.`);
    if (args[name] === false) throw new Refusal(`--no-${name} is not an option.`);
    if (args[name] === '') throw new Refusal(`The ${name} is empty.`);
  }
  return true;
}
