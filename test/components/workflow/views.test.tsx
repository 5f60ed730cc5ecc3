import { test } from 'vitest';
import { RunList } from '../../../src/components/workflow/run-list.tsx';
import { AgentHead, RunHead } from '../../../src/components/workflow/view-head.tsx';
import { drawComponent, expectSnapshot } from '../../support/component.tsx';
import { START } from '../../support/session.ts';
import { bigRun } from '../../workflow/runs.ts';

const run = bigRun(300);
const now = START + 213_000;
const wideAndNarrow = (element) => [80, 40].map((width) => drawComponent(element(width), width)).join('\n\n');

test('the top of the run view', async () => {
  const waiting = 'migrate › file-211 wants to run npm test';
  const head = (width) => <RunHead {...{ run, now, width, waiting }} tab="Timeline" only="failed" />;
  await expectSnapshot('workflow/run-head', wideAndNarrow(head));
});

test('the top of the agent view', async () => {
  const agent = { ...run.agents[16], attempt: 3, retryReason: 'stalled' };
  await expectSnapshot(
    'workflow/agent-head',
    wideAndNarrow(() => <AgentHead {...{ run, agent, now }} />),
  );
});

test('the list of runs', async () => {
  const lines = [
    { key: 'a', name: 'migrate', where: 'api', status: 'running', finished: 14, total: 40, failed: 1, elapsed: 72_000 },
    {
      key: 'b',
      name: 'audit',
      where: 'box:infra',
      status: 'completed',
      finished: 4,
      total: 4,
      failed: 0,
      elapsed: 9000,
    },
  ];
  await expectSnapshot(
    'workflow/run-list',
    wideAndNarrow((width) => <RunList {...{ lines, width }} selected="a" />),
  );
});
