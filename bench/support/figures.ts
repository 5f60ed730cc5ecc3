export const percentile = (samples: readonly number[], share: number): number =>
  samples.toSorted((a, b) => a - b)[Math.round((samples.length - 1) * share)];

export const median = (samples: readonly number[]): number => percentile(samples, 0.5);

/** Three significant digits are more than any figure here can bear. */
export const rounded = (value: number): string =>
  Math.abs(value) >= 20 ? value.toFixed(0) : value.toFixed(Math.abs(value) >= 1 ? 1 : 2);

/** The median, with the least and the greatest. */
export const withSpread = (samples: readonly number[] | undefined): string =>
  samples ? `${rounded(median(samples))} (${rounded(Math.min(...samples))}–${rounded(Math.max(...samples))})` : '';

export const delays = (samples: readonly number[]): string =>
  [0.5, 0.95, 1].map((share) => rounded(percentile(samples, share))).join(' / ');

/** Samples by the name of what they measure, in the order that the names came. */
export class Samples extends Map<string, number[]> {
  add(name: string, value: number): void {
    this.set(name, [...(this.get(name) ?? []), value]);
  }

  async time(name: string, work: () => Promise<unknown>): Promise<void> {
    const start = performance.now();
    await work();
    this.add(name, performance.now() - start);
  }
}

/** Prints a Markdown table. */
export function printTable(head: readonly string[], rows: readonly (readonly (string | number)[])[]): void {
  const lines = [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`\n${lines.join('\n')}\n`);
}

/** A column of medians for each set of samples. */
export function printMedians(title: string, columns: Readonly<Record<string, Samples>>): void {
  const sets = Object.values(columns);
  const cells = (name: string): string[] => sets.map((samples) => rounded(median(samples.get(name) ?? [Number.NaN])));
  printTable(
    [title, ...Object.keys(columns)],
    [...sets[0].keys()].map((name) => [name, ...cells(name)]),
  );
}
