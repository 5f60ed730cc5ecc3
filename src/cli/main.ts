// The entry point of the UI and of every command.
import { ServerFault } from '../rpc/messages.ts';
import { log, setLogOutput } from '../system/log.ts';
import { Refusal } from '../system/refusal.ts';
import { errorText } from '../text/format.ts';
import { clientLogOutput } from './client-log.ts';
import { openUi, parseWithoutYargs } from './commands/open.ts';
import { EXIT_CODES, printWarning } from './print.ts';

setLogOutput(clientLogOutput(process.env));

// A reader that has had enough, as in `mullion show api | head`, is no error, and nor is a terminal that has closed.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE' && error.code !== 'EIO') fail(error);
});

try {
  // yargs reads the current folder as it loads, and Node's own error for that says little.
  checkCurrentFolder();
  const argv = process.argv.slice(2);
  const target = parseWithoutYargs(argv);
  if (target) await openUi({}, target);
  else await (await import('./program.ts')).runProgram(argv);
} catch (error) {
  fail(error);
}

function fail(error: unknown): void {
  if (!(error instanceof Refusal || error instanceof ServerFault)) log.error('The command failed.', error);
  printWarning(errorText(error));
  process.exitCode = EXIT_CODES.error;
}

function checkCurrentFolder(): void {
  try {
    process.cwd();
  } catch {
    throw new Refusal('The current folder has been deleted. Change to another one first.');
  }
}
