import { expect, test } from 'vitest';
import { Card } from '../../../src/components/workflow/card.tsx';
import { progressBarSpans } from '../../../src/components/workflow/header.tsx';
import { PillBar } from '../../../src/components/workflow/pill-bar.tsx';
import { TaskStatus } from '../../../src/components/workflow/task.tsx';
import { Timeline } from '../../../src/components/workflow/timeline.tsx';
import { textWidth } from '../../../src/screen/measure.ts';
import { fullOutline } from '../../../src/workflow/outline.ts';
import { cutOffRun } from '../../../src/workflow/run.ts';
import { drawComponent, expectSnapshot } from '../../support/component.tsx';
import { START } from '../../support/session.ts';
import { bigRun, phases, recording, replay, runWith } from '../../workflow/runs.ts';

const NOW = START + 72_000;
const opus = { phase: 1, model: 'claude-opus-5-6', queuedAt: START, startedAt: START };
const live = runWith(
  [
    { ...opus, label: 'bugs', state: 'done', tokens: 12_000, toolCalls: 4, durationMs: 31_000, cached: true },
    {
      ...{ ...opus, label: 'style', state: 'running', model: 'haiku', startedAt: NOW - 47_000, isolation: 'worktree' },
      ...{ tokens: 8000, toolCalls: 2, lastTool: 'Bash', lastToolSummary: 'npm run lint' },
    },
    {
      ...{ ...opus, label: 'speed', state: 'failed', tokens: 3000, toolCalls: 0, durationMs: 9000, attempt: 2 },
      error: 'API Error: 529 Overloaded',
    },
    { label: 'judge', model: 'opus', phase: 2, queuedAt: START + 40_000 },
  ],
  { phases: phases('Scan', 'Judge', 'Report'), tokens: 48_000, script: '…', runId: 'wf_1', scriptPath: '/s.js' },
);

const card = (run, width = 80, props = {}) =>
  drawComponent(<Card {...{ run, width }} now={NOW} openHint="^B R" {...props} />, width);

test.each([
  ['running', () => [80, 44, 36, 24].map((width) => card(live, width)).join('\n\n')],
  ['collapsed', () => card(live, 80, { collapsed: true })],
  ['stopped', () => card(cutOffRun(live, NOW))],
  ['paused', () => card({ ...live, status: 'paused', haltedAt: NOW })],
  ['completed', () => card(replay(recording('review')).runs[0])],
  ['script-failed', () => card(replay(recording('agent-asks')).runs[0])],
  ['no-phases', () => card(replay(recording('rate-limited')).runs[0])],
  ['3000-agents', () => card(bigRun(3000), 80, { now: START + 2_105_000 })],
])('a card: %s', (name, draw) => expectSnapshot(`workflow/card-${name}`, draw()));

test('a card keeps its lines and fits at any width, whatever its labels hold', { tags: 'slow' }, () => {
  const odd = runWith([{ label: '界'.repeat(60), model: 'm'.repeat(90) }, { label: 'two\nlines' }], { name: 'a\nb' });
  for (const run of [live, odd]) {
    const height = card(run).split('\n').length;
    for (const width of [5, 12, 20, 40, 200]) {
      const lines = card(run, width).split('\n');
      expect(lines).toHaveLength(height);
      expect(Math.max(...lines.map(textWidth))).toBeLessThanOrEqual(width);
    }
  }
});

test('the progress bar ends green, or red with a failure, and a stopped one is neither', () => {
  const rail = (status, state) => progressBarSpans(runWith([{ state }], { status }), 2)[0];
  expect(rail('completed', 'done')).toEqual({ text: '━━', style: { color: 'green' } });
  expect(rail('completed', 'failed')).toEqual({ text: '━━', style: { color: 'red' } });
  expect(rail('stopped', 'done')).toEqual({ text: '╍╍', style: { color: 'yellow' } });
});

test('a timeline shows waiting and working', async () => {
  const timeline = (
    <Timeline run={live} lines={fullOutline(live, undefined, false)} now={NOW} width={80} selected={2} />
  );
  await expectSnapshot('workflow/timeline', drawComponent(timeline));
});

test('pills that do not fit are counted', async () => {
  const pill = { phase: 'Scan', finished: 2, total: 4, failed: 0, paused: false };
  const pills = [
    { ...pill, name: 'review' },
    { ...pill, name: 'migrate', phase: 'Apply', finished: 14, total: 40, failed: 1 },
    { ...pill, name: 'audit', paused: true },
  ];
  const bars = [100, 70, 40, 25, 12].map((width) => drawComponent(<PillBar {...{ pills, width }} />, width));
  await expectSnapshot('workflow/pills', bars.join('\n'));
});

test('a subagent and a command under their calls', async () => {
  const [finished] = replay(recording('subagent')).tasks;
  const running = { ...finished, status: 'running', startedAt: START, haltedAt: undefined };
  const command = { kind: 'command', status: 'running', startedAt: START, recent: [] };
  const draw = (task, output) => drawComponent(<TaskStatus {...{ task, output }} now={NOW} onOpen={() => {}} />);
  await expectSnapshot('workflow/tasks', [draw(running), draw(finished), draw(command, 'Listening')].join('\n\n'));
});
