// The commands' output and exit codes. All text goes through here, so that no control code reaches the terminal.
import { printable, printableDeep } from '../text/printable.ts';

interface Format {
  readonly json?: boolean | undefined;
}

export function print(text: string): void {
  if (text !== '') process.stdout.write(`${printable(text)}\n`);
}

/** Prints what is meant for the person at the terminal, and not for a script. */
export function printStderr(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export const printWarning = (text: string): void => printStderr(`mullion: ${text}`);

/** Prints `value` under `--json`, and `text` otherwise. */
export function printResult({ json }: Format, value: unknown, text = ''): void {
  print(json ? JSON.stringify(printableDeep(value), null, 2) : text);
}

/** Prints `value` under `--json`, and otherwise left-aligned columns, two spaces apart. */
export async function printTable(format: Format, value: unknown, rows: readonly (readonly string[])[]): Promise<void> {
  if (format.json) return printResult(format, value);
  // Its Unicode tables are slow to load, so the other commands do without.
  const { textWidth } = await import('../screen/measure.ts');
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, textWidth(cell));
  const pad = (cell: string, column: number): string => cell + ' '.repeat((widths[column] ?? 0) - textWidth(cell));
  print(rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n'));
}

export const EXIT_CODES = { finished: 0, error: 1, failed: 2, waiting: 3, timedOut: 4 } as const;

export const EXIT_CODES_HELP =
  'Exit codes: 0 finished, 1 the command itself went wrong, 2 failed or stopped, 3 waiting for you, 4 timed out.';
