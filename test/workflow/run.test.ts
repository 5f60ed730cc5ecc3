import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { agentChanges, mergeAgents } from '../../src/workflow/agents.ts';
import { pillOf } from '../../src/workflow/labels.ts';
import { canResume, cutOffRun, cutOffTask, foldRun, foldTask, resumeRequest } from '../../src/workflow/run.ts';
import { agentElapsed, elapsed } from '../../src/workflow/timeline.ts';
import { START } from '../support/session.ts';
import { phases, runWith, statesOf } from './runs.ts';

const MIXED = [
  { label: 'a', state: 'done', startedAt: START, durationMs: 4000, phase: 1 },
  { label: 'b', state: 'running', startedAt: START + 10_000, phase: 2 },
  { label: 'c', state: 'queued', phase: 3 },
];
const update = (run, change, at = START) => foldRun(run, { kind: 'updated', ...change }, at);

test('a change leaves the old run alone, and shares the agents that it does not name', () => {
  const before = runWith(MIXED);
  const copy = structuredClone(before);
  const after = update(before, { agents: [{ index: 2, tokens: 5, phase: null }] });
  expect(before).toEqual(copy);
  expect(after.agents[0]).toBe(before.agents[0]);
  expect(after.agents[1]).toEqual({ index: 2, label: 'b', state: 'running', startedAt: START + 10_000, tokens: 5 });
});

test('the changes of any reports give the same agents as the reports, in order of index', async () => {
  const change = fc.record({ index: fc.nat(9), tokens: fc.option(fc.nat(2)) }, { requiredKeys: ['index'] });
  const report = fc.uniqueArray(change, { selector: ({ index }) => index });
  await fc.assert(
    fc.property(fc.array(report), (reports) => {
      const whole = reports.reduce(mergeAgents, []);
      expect(reports.reduce((agents, next) => mergeAgents(agents, agentChanges(agents, next)), [])).toEqual(whole);
      expect(whole).toEqual(whole.toSorted((a, b) => a.index - b.index));
    }),
  );
});

test('the end replaces the agents that the reader had', () => {
  const agents = [{ index: 7, label: 'z', state: 'done' }];
  expect(foldRun(runWith(MIXED), { kind: 'ended', status: 'completed', agents }, START).agents).toEqual(agents);
});

test('cutting off stops what was under way, and leaves what has ended alone', () => {
  const stopped = cutOffRun(runWith(MIXED), START + 30_000);
  expect([stopped.status, ...statesOf(stopped)]).toEqual(['stopped', 'a done', 'b stopped', 'c stopped']);
  expect(cutOffRun(stopped, START + 99_000)).toBe(stopped);
  expect(cutOffRun(runWith(MIXED, { status: 'paused' }), START).status).toBe('stopped');

  const task = foldTask(undefined, { kind: 'launched', facts: { kind: 'agent', taskId: 't' } }, START);
  const completed = foldTask(task, { kind: 'updated', status: 'completed' }, START);
  expect(cutOffTask(task, START).status).toBe('stopped');
  expect(cutOffTask(completed, START)).toBe(completed);
});

test("clocks run between updates, stop at an agent's own duration, and stop with the run", () => {
  const times = (run, now) => [elapsed(run, now), ...run.agents.map((agent) => agentElapsed(agent, run, now))];
  const run = runWith(MIXED);
  expect(times(run, START + 25_000)).toEqual([25_000, 4000, 15_000, undefined]);
  expect(times(run, START - 500)).toEqual([0, 4000, 0, undefined]);
  expect(times(cutOffRun(run, START + 30_000), START + 99_000)).toEqual([30_000, 4000, 20_000, undefined]);
});

test('a pill has the phase at work, and changes only with what it shows', () => {
  const run = runWith(MIXED, { phases: phases('One', 'Two', 'Three') });
  const pill = pillOf('call', 0, run);
  expect(pill).toMatchObject({ name: 'review', phase: 'Two', finished: 1, total: 3 });
  expect(pillOf('call', 0, update(run, { facts: { tokens: 9 }, agents: [{ index: 2, toolCalls: 3 }] }))).toEqual(pill);
});

test('a run that left work undone can be resumed, with its script, args and runId', () => {
  const facts = { runId: 'wf_1', scriptPath: '/s.js', args: { target: '@src' } };
  const statuses = ['running', 'paused', 'completed', 'failed', 'stopped'];
  expect(statuses.filter((status) => canResume(runWith([], { status, ...facts })))).toEqual([
    'paused',
    'failed',
    'stopped',
  ]);
  expect(canResume(runWith([{ state: 'failed' }], { status: 'completed', ...facts }))).toBe(true);
  expect(canResume(runWith([], { status: 'stopped' }))).toBe(false);
  expect(resumeRequest(runWith([], facts))).toContain(
    '{"scriptPath":"/s.js","resumeFromRunId":"wf_1","args":{"target":"@src"}}',
  );
});
