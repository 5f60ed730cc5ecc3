import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { cardOutline, fullOutline, slowestOutline } from '../../src/workflow/outline.ts';
import { runText } from '../../src/workflow/plain.ts';
import { barOf } from '../../src/workflow/timeline.ts';
import { expectSnapshot } from '../support/component.tsx';
import { START } from '../support/session.ts';
import { bigRun, phases, recording, replay, runWith } from './runs.ts';

const names = (lines) =>
  lines.map((line) => (line.kind === 'agent' ? line.agent.label : (line.group?.title ?? line.kind)));

test('agents stand under their phases in declared order, and those with none come last', () => {
  const agents = [{ label: 'late', phase: 2 }, { label: 'loose' }, { label: 'early', phase: 1 }];
  const run = runWith(agents, { phases: phases('One', 'Two', 'Unreached') });
  expect(names(cardOutline(run))).toEqual(['One', 'early', 'Two', 'late', 'Unreached', 'Other', 'loose']);
});

test('a card is as long at 3,000 agents as at 30', () => {
  expect(cardOutline(bigRun(3000))).toHaveLength(cardOutline(bigRun(30)).length);
});

test('a card stays short when everything runs or fails, each agent in a phase of its own', () => {
  const agents = Array.from({ length: 500 }, (_, at) => ({
    state: at % 2 ? 'failed' : 'running',
    error: 'No',
    phase: at + 1,
  }));
  const lines = cardOutline(runWith(agents, { phases: phases(...agents.map((_, at) => `Phase ${at}`)) }));
  expect(lines.length).toBeLessThan(35);
  expect(lines.at(-1)).toEqual({ kind: 'more', phases: 481 });
});

test('the whole outline can be narrowed to one state', () => {
  expect(names(fullOutline(bigRun(300), 'failed', true))).toEqual(['Apply', 'file-17', 'note', 'Verify']);
});

test('a short timeline keeps the slowest agents', () => {
  expect(names(slowestOutline(bigRun(300), START + 213_000, 4))).toEqual(['Apply', 'file-17', 'Verify']);
});

test('a bar never leaves its track, and any work at all shows', async () => {
  const time = fc.integer({ min: -50, max: 1200 });
  await fc.assert(
    fc.property(time, time, time, fc.nat(1000), fc.nat(80), (queued, from, to, total, cells) => {
      const { before, waiting, working } = barOf({ queued, from, to }, total, cells);
      expect(Math.min(before, waiting, working)).toBeGreaterThanOrEqual(0);
      expect(before + waiting + working).toBeLessThanOrEqual(cells);
      if (to > from && cells > 0) expect(working).toBeGreaterThan(0);
    }),
  );
});

test('as plain text a run has every agent', async () => {
  await expectSnapshot('workflow/plain', runText(replay(recording('review')).runs[0], 0));
});
