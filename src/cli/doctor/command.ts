import type { CliCommand } from '../client.ts';
import { EXIT_CODES, printTable } from '../print.ts';

const MARKS = { ok: '✓', warning: '!', problem: '✕' } as const;

export const doctorCommand: CliCommand = {
  command: 'doctor',
  describe: 'Check the setup, and say what to do about any problem',
  handler: async (args) => {
    const { examine } = await import('./checks.ts');
    const findings = await examine(process.env, args.host);
    const rows = findings.flatMap(({ check, status, text }) =>
      text.split('\n').map((line, index) => [index === 0 ? `${MARKS[status]} ${check}` : '', line]),
    );
    await printTable(args, findings, rows);
    if (findings.some(({ status }) => status === 'problem')) process.exitCode = EXIT_CODES.error;
  },
};
