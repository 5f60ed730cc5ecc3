// `mullion doctor`. Its checks are loaded only when it runs.
import type { CliCommand } from '../command.ts';
import { EXIT_CODES, printTable } from '../print.ts';

const MARKS = { ok: '✓', warning: '!', problem: '✕' } as const;

export const doctorCommand: CliCommand = {
  command: 'doctor',
  describe: 'Check the setup, and say what to do about any problem',
  handler: async (args) => {
    const { runChecks } = await import('./doctor-checks.ts');
    const results = await runChecks(process.env, args.host);
    const rows = results.flatMap(({ check, status, text }) =>
      text.split('\n').map((line, index) => [index === 0 ? `${MARKS[status]} ${check}` : '', line]),
    );
    await printTable(args, results, rows);
    if (results.some(({ status }) => status === 'problem')) process.exitCode = EXIT_CODES.error;
  },
};
