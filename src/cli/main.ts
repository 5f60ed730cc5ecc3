import { errorText } from '../text/format.ts';
import { EXIT_CODES } from './exit-codes.ts';
import { tell } from './print.ts';
import { runProgram } from './program.ts';

// A reader that has had enough, as in `mullion show api | head`, is no error.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') process.exitCode = EXIT_CODES.error;
});

try {
  await runProgram(process.argv.slice(2));
} catch (error) {
  tell(`mullion: ${errorText(error)}`);
  process.exitCode = EXIT_CODES.error;
}
