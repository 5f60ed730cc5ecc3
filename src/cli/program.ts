// The command line: the table of commands, the global options, and the wording of yargs' errors.
import yargs from 'yargs';
import { Refusal } from '../system/refusal.ts';
import { VERSION } from '../system/version.ts';
import { answerCommand } from './commands/answer.ts';
import { continueCommand } from './commands/continue.ts';
import { demoCommand } from './commands/demo.ts';
import { doctorCommand } from './commands/doctor.ts';
import { handoffCommand } from './commands/handoff.ts';
import { killServerCommand } from './commands/kill-server.ts';
import { listCommand } from './commands/ls.ts';
import { newCommand } from './commands/new.ts';
import { attachCommand, openCommand } from './commands/open.ts';
import { restartServerCommand } from './commands/restart-server.ts';
import { runsCommand } from './commands/runs.ts';
import { sendCommand } from './commands/send.ts';
import { showCommand } from './commands/show.ts';
import { askpassCommand, bridgeCommand } from './commands/ssh.ts';
import { closeCommand, stopCommand } from './commands/stop.ts';
import { threadCommand } from './commands/thread.ts';
import { waitCommand } from './commands/wait.ts';
import { complete } from './completion.ts';
import { escapeArguments, unescapeArguments } from './escape-arguments.ts';

declare module 'yargs' {
  // Missing from the published types.
  interface Argv<T> {
    usageConfiguration(configuration: { 'hide-types': boolean }): Argv<T>;
    updateStrings(strings: Record<string, string | { one: string; other: string }>): Argv<T>;
  }
}

const HELP_WIDTH = 100;
const MISSING_ARGUMENT = 'An argument is missing: the command got %s, and needs %s.';
const YARGS_STRINGS = {
  'Not enough arguments following: %s': '--%s needs a value.',
  'Not enough non-option arguments: got %s, need at least %s': {
    one: MISSING_ARGUMENT,
    other: MISSING_ARGUMENT,
  },
  'Positionals:': 'Arguments:',
};

export async function runProgram(argv: readonly string[]): Promise<void> {
  const { forYargs, afterDashes } = escapeArguments(argv[0] === 'help' ? [...argv.slice(1), '--help'] : argv);
  await yargs(forYargs)
    .scriptName('mullion')
    .locale('en')
    .updateStrings(YARGS_STRINGS)
    .usageConfiguration({ 'hide-types': true })
    .parserConfiguration({ 'parse-numbers': false, 'parse-positional-numbers': false, 'dot-notation': false })
    .middleware(unescapeArguments, true)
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
    .command(continueCommand)
    .command(closeCommand)
    .command(restartServerCommand)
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
    .fail((usageError, error) => {
      throw usageError ? new Refusal(`${usageError.trimEnd()}\n${hintFor(usageError)}`) : error;
    })
    .parseAsync();
}

const hintFor = (usageError: string): string =>
  `See mullion --help.${usageError.startsWith('Unknown argument') ? ' Text that looks like an option goes after --.' : ''}`;

/** Refuses a repeated, negated or empty value. With a script's variable unset, `--host ""` must not mean this machine. */
function checkValues(args: Record<string, unknown>, declared: Record<string, unknown>): true {
  const { string: texts, array: lists } = declared as Record<'string' | 'array', string[]>;
  for (const name of texts.filter((each) => !lists.includes(each))) {
    if (Array.isArray(args[name])) throw new Refusal(`The ${name} is given more than once.`);
    if (args[name] === false) throw new Refusal(`--no-${name} is not an option.`);
    if (args[name] === '') throw new Refusal(`The ${name} is empty.`);
  }
  return true;
}
