import { test } from 'vitest';
import { reportRows } from '../../../src/components/thread/report-card.ts';
import type { ReportEntry } from '../../../src/thread/types.ts';
import { expectSnapshot, rowsText } from '../../support/component.tsx';

const from = (name: string) => ({ id: name, name });
const long = Array.from({ length: 40 }, (_, index) => `- Page ${index + 1} is up to date`).join('\n');

const entries: ReportEntry[] = [
  {
    from: from('api'),
    outcome: 'finished',
    text: 'The **refund** endpoint is in, with tests for partial refunds.\n\n● docs  finished',
  },
  {
    from: from('docs'),
    outcome: 'finished',
    text: long,
    cut: { fullLength: 48_000, id: 'cut', path: '/results/cut.txt' },
  },
  { from: from('tests'), outcome: 'failed', text: 'API Error: 529 Overloaded' },
  { from: from('a-sub-thread-with-a-name-that-goes-on-and-on'), outcome: 'stopped', text: '' },
  { from: from('deploy'), outcome: 'closed', text: 'The user closed it before it had replied.' },
];

test.each([80, 40])('a report at %i columns', (width) =>
  expectSnapshot(`thread/report-${width}`, rowsText(reportRows(entries, width, {}))),
);
