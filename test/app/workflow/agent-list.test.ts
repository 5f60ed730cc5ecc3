import { afterEach, expect, test, vi } from 'vitest';
import { AgentList } from '../../../src/app/workflow/agent-list.ts';
import { ThrottledRun } from '../../../src/app/workflow/item-ref.ts';
import { cutOffRun } from '../../../src/workflow/run.ts';
import { bigRun } from '../../workflow/runs.ts';

const labels = (lines) => lines.flatMap((line) => (line.kind === 'agent' ? line.agent.label : []));

afterEach(() => vi.useRealTimers());

test('the cursor follows the newest running agent until the user moves it', () => {
  const list = new AgentList();
  expect(labels(list.show(bigRun(300), 19, true))).toContain('file-213');
  expect(labels(list.show(bigRun(400), 19, true))).toContain('file-283');
  list.move(-Infinity);
  expect(labels(list.show(bigRun(500), 19, true))[0]).toBe('file-1');
  list.follow();
  list.show(bigRun(500), 19, true);
  expect(list.selected.label).toBe('file-353');
});

test('one key finds the failure, with its error in view, through any filter', () => {
  const [list, run] = [new AgentList(), bigRun(300)];
  list.nextFilter(run);
  expect(labels(list.show(run, 19, true))).toEqual(['file-211', 'file-212', 'file-213']);
  list.toNextFailure(run);
  expect(list.show(run, 19, true)).toContainEqual(expect.objectContaining({ text: 'API Error: 529 Overloaded' }));
  expect(list.selected.label).toBe('file-17');
});

test('a long phase keeps its heading in view, over an agent and never over its second line', () => {
  const [list, run] = [new AgentList(), bigRun(300)];
  list.show(run, 19, true);
  list.move(-Infinity);
  for (let step = 0; step < 299; step++) {
    const lines = list.show(run, 19, true);
    expect([lines[0].group.title, lines[1].kind]).toEqual(['Apply', 'agent']);
    expect(labels(lines)).toContain(list.selected.label);
    list.move(1);
  }
});

test('a busy run is redrawn at a bounded rate, but its end shows at once', () => {
  vi.useFakeTimers();
  const redraw = vi.fn();
  const throttled = new ThrottledRun({ redraw });
  const [first, second, third] = [bigRun(20), bigRun(21), bigRun(22)];
  expect([first, second, third].map((run) => throttled.take(run).agents.length)).toEqual([20, 20, 20]);
  vi.runAllTimers();
  expect(redraw).toHaveBeenCalledOnce();
  expect(throttled.take(third)).toBe(third);
  expect(throttled.take(cutOffRun(third, 0)).status).toBe('stopped');
});
